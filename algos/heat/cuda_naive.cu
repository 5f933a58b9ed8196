// A thread for each value and a launch for each step. The image stays on the GPU in between.
#include "implicit.cuh"

static __global__ void step(const sl_real *__restrict__ from, sl_real *__restrict__ to, int64_t columns,
                            int64_t rows, int gap, sl_real rate) {
    SL_GRID_STRIDE_Y (y, rows)
        SL_GRID_STRIDE (x, columns) {
            const sl_real *self = from + y * columns + x;
            to[y * columns + x] =
                heat_update(*self, self[x >= gap ? -gap : 0], self[x + gap < columns ? gap : 0],
                            self[y > 0 ? -columns : 0], self[y + 1 < rows ? columns : 0], rate);
        }
}

static void run(sl_call *call) {
    const heat_settings *heat = heat_of(call);
    if (heat->implicit) {
        implicit_steps(call);
        return;
    }
    const sl_real *from = (const sl_real *)call->data[START];
    for (int64_t after = heat->steps - 1; after >= 0 && !sl_failed(call); after--) {
        sl_real *to = heat_target(call, after);
        SL_LAUNCH(call, step, sl_grid_2d(call, heat->columns, call->rows), sl_block(call), 0, from, to,
                  heat->columns, call->rows, heat->channels, (sl_real)heat->rate);
        from = to;
    }
}

SL_VARIANT(.summary = "a thread for each pixel, a launch for each step", .traits = SL_USES_GRID,
           .block = {32, 8}, .workspace = heat_either_workspace, .run = run);
