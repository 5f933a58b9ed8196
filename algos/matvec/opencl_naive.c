// A work-item for each row. Neighbours read a row apart, which a GPU's memory serves badly.
#include "matvec.h"
#include "speedlab_opencl.h"

// clang-format off
static const char *const MULTIPLY = SL_OPENCL_SOURCE(
    kernel void multiply(global const sl_real *a, global const sl_real *x, global sl_real *y, long rows,
                         long columns) {
        SL_GRID_STRIDE (row, rows) {
            sl_real sum = 0;
            for (long column = 0; column < columns; column++)
                sum += a[row * columns + column] * x[column];
            y[row] = sum;
        }
    });
// clang-format on

static void run(sl_call *call) {
    SL_OPENCL_LAUNCH(call, MULTIPLY, call->rows, 1, SL_BUFFER_ARGUMENT(call->data[A]),
                     SL_BUFFER_ARGUMENT(call->data[X]), SL_BUFFER_ARGUMENT(call->data[Y]),
                     SL_ARGUMENT(cl_long, call->rows), SL_ARGUMENT(cl_long, call->width));
}

SL_VARIANT(.summary = "a work-item for each row", .traits = SL_USES_GRID, .block = {256}, .run = run);
