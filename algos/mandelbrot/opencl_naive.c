// A work-item for each pixel, with the fused multiply-adds of mandelbrot.h, so that the counts agree exactly.
#include "mandelbrot.h"
#include "speedlab_opencl.h"

// clang-format off
static const char *const DRAW = SL_OPENCL_SOURCE(
    kernel void draw(global int *counts, long rows, long columns, sl_real left, sl_real top, sl_real x_step,
                     sl_real y_step, int max_iterations) {
        SL_GRID_STRIDE_Y (row, rows)
            SL_GRID_STRIDE (column, columns) {
                sl_real cx = fma((sl_real)column, x_step, left), cy = fma((sl_real)row, y_step, top);
                sl_real x = 0, y = 0;
                int count = 0;
                for (; count < max_iterations && fma(x, x, y * y) <= 4; count++) {
                    sl_real next_x = fma(x, x, fma(-y, y, cx));
                    y = fma(x + x, y, cy);
                    x = next_x;
                }
                counts[row * columns + column] = count;
            }
    });
// clang-format on

static void run(sl_call *call) {
    const mandelbrot_view *view = call->settings;
    SL_OPENCL_LAUNCH(call, DRAW, call->width, call->rows, SL_BUFFER_ARGUMENT(call->data[COUNTS]),
                     SL_ARGUMENT(cl_long, call->rows), SL_ARGUMENT(cl_long, call->width),
                     SL_ARGUMENT(sl_real, MANDELBROT_LEFT), SL_ARGUMENT(sl_real, MANDELBROT_TOP),
                     SL_ARGUMENT(sl_real, view->x_step), SL_ARGUMENT(sl_real, view->y_step),
                     SL_ARGUMENT(cl_int, view->max_iterations));
}

SL_VARIANT(.summary = "a work-item for each pixel", .traits = SL_USES_GRID, .block = {16, 16}, .run = run);
