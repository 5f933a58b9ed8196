// Dynamic parallelism: a kernel that launches kernels. A block takes the first few steps for a tile of the
// picture, in which most pixels escape. For the box around those that remain it launches a grid of its own,
// whose size the host never learns. No pixel is guessed from its neighbours, so the counts stay exact.
// needs: rdc
#include "mandelbrot.h"
#include "speedlab_cuda.h"

// The GPU has room for 2048 launches that wait, so there are at most 32 x 32 tiles.
enum { FIRST_STEPS = 16, MOST_TILES = 32, SHORTEST_SIDE = 64, TALLEST_GRID = 65535 };

typedef struct {
    mandelbrot_view view;
    int32_t *counts;
    int64_t first_row, rows, columns;
} picture;

typedef struct {
    long long left, top, right, bottom; // the last two lie just outside
} box;

static __global__ void finish(picture whole, box rest) {
    SL_GRID_STRIDE_Y (down, rest.bottom - rest.top)
        SL_GRID_STRIDE (across, rest.right - rest.left) {
            int64_t row = rest.top + down, column = rest.left + across;
            int32_t *count = &whole.counts[row * whole.columns + column];
            if (*count == FIRST_STEPS)
                *count = mandelbrot_count(whole.view, column, whole.first_row + row);
        }
}

// Returns the box around this thread's pixels that took all the first steps.
static __device__ box take_first_steps(picture whole, box tile) {
    mandelbrot_view brief = whole.view;
    brief.max_iterations = min(brief.max_iterations, FIRST_STEPS);
    box rest = {tile.right, tile.bottom, tile.left, tile.top};
    for (long long row = tile.top + threadIdx.y; row < tile.bottom; row += blockDim.y)
        for (long long column = tile.left + threadIdx.x; column < tile.right; column += blockDim.x) {
            int32_t count = mandelbrot_count(brief, column, whole.first_row + row);
            whole.counts[row * whole.columns + column] = count;
            if (count == FIRST_STEPS)
                rest = {min(rest.left, column), min(rest.top, row), max(rest.right, column + 1), row + 1};
        }
    return rest;
}

static __global__ void survey(picture whole) {
    __shared__ box rest;
    const bool leads = threadIdx.x == 0 && threadIdx.y == 0;
    const box tile = {
        sl_share(whole.columns, blockIdx.x, gridDim.x), sl_share(whole.rows, blockIdx.y, gridDim.y),
        sl_share(whole.columns, blockIdx.x + 1, gridDim.x), sl_share(whole.rows, blockIdx.y + 1, gridDim.y)};
    if (leads)
        rest = {tile.right, tile.bottom, tile.left, tile.top};
    __syncthreads();
    box own = take_first_steps(whole, tile);
    if (own.left < own.right) {
        atomicMin(&rest.left, own.left);
        atomicMin(&rest.top, own.top);
        atomicMax(&rest.right, own.right);
        atomicMax(&rest.bottom, own.bottom);
    }
    // After this barrier, the new grid sees what all the block's threads have written.
    __syncthreads();
    if (!leads || rest.left >= rest.right || whole.view.max_iterations <= FIRST_STEPS)
        return;
    dim3 grid(sl_min(sl_divide_up(rest.right - rest.left, blockDim.x), INT32_MAX),
              sl_min(sl_divide_up(rest.bottom - rest.top, blockDim.y), TALLEST_GRID));
    finish<<<grid, blockDim, 0, cudaStreamFireAndForget>>>(whole, rest);
    if (cudaGetLastError() != cudaSuccess)
        __trap(); // which the host hears of, as it would not of the error
}

static unsigned tiles_along(int64_t pixels) {
    return (unsigned)sl_min(sl_max(pixels / SHORTEST_SIDE, 1), MOST_TILES);
}

static void run(sl_call *call) {
    picture whole = {*(const mandelbrot_view *)call->settings, (int32_t *)call->data[COUNTS], call->first_row,
                     call->rows, call->width};
    SL_LAUNCH(call, survey, dim3(tiles_along(call->width), tiles_along(call->rows)), sl_block(call), 0,
              whole);
}

SL_VARIANT(.summary = "dynamic parallelism: each tile launches a kernel for its slow pixels", .order = 20,
           .block = {16, 16}, .run = run);
