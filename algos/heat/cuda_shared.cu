// Each block copies its patch and a rim of one pixel into shared memory, and finds the neighbours there. On
// recent GPUs the L1 cache already does as much for naive, which is the lesson.
#include "heat.h"
#include "speedlab_cuda.h"

static __global__ void step(const sl_real *__restrict__ from, sl_real *__restrict__ to, int64_t columns,
                            int64_t rows, int gap, sl_real rate) {
    SL_DYNAMIC_SHARED(sl_real, patch);
    const int wide = blockDim.x, high = blockDim.y, across = threadIdx.x, down = threadIdx.y;
    const int pitch = wide + 2 * gap;
    sl_real *mine = patch + (down + 1) * pitch + gap + across;
    // All threads of a block go round these loops together, so all of them reach the barriers.
    for (int64_t top = (int64_t)blockIdx.y * high; top < rows; top += (int64_t)gridDim.y * high)
        for (int64_t left = (int64_t)blockIdx.x * wide; left < columns; left += (int64_t)gridDim.x * wide) {
            int64_t x = left + across, y = top + down, i = y * columns + x;
            bool inside = x < columns && y < rows;
            if (inside) {
                *mine = from[i];
                if (across < gap)
                    mine[-gap] = from[x >= gap ? i - gap : i];
                if (across + gap >= wide || x + gap >= columns)
                    mine[gap] = from[x + gap < columns ? i + gap : i];
                if (down == 0)
                    mine[-pitch] = from[y > 0 ? i - columns : i];
                if (down + 1 == high || y + 1 == rows)
                    mine[pitch] = from[y + 1 < rows ? i + columns : i];
            }
            __syncthreads();
            if (inside)
                to[i] = heat_update(*mine, mine[-gap], mine[gap], mine[-pitch], mine[pitch], rate);
            __syncthreads();
        }
}

static void run(sl_call *call) {
    const heat_settings *heat = heat_of(call);
    dim3 block = sl_block(call);
    size_t shared_bytes = (block.x + 2 * heat->channels) * (block.y + 2) * sizeof(sl_real);
    const sl_real *from = (const sl_real *)call->data[START];
    for (int64_t after = heat->steps - 1; after >= 0 && !sl_failed(call); after--) {
        sl_real *to = heat_target(call, after);
        SL_LAUNCH(call, step, sl_grid_2d(call, heat->columns, call->rows), block, shared_bytes, from, to,
                  heat->columns, call->rows, heat->channels, (sl_real)heat->rate);
        from = to;
    }
}

SL_VARIANT(.summary = "neighbours from shared memory", .order = 10, .traits = SL_USES_GRID, .block = {32, 8},
           .unsupported = heat_explicit_only, .workspace = heat_spare_image, .run = run);
