// A work-item for each element. With a smaller grid, each strides on.
#include "saxpy.h"
#include "speedlab_opencl.h"

// clang-format off
static const char *const UPDATE = SL_OPENCL_SOURCE(
    kernel void update(sl_real a, global const sl_real *x, global sl_real *y, long count) {
        SL_GRID_STRIDE (i, count)
            y[i] += a * x[i];
    });
// clang-format on

static void run(sl_call *call) {
    SL_OPENCL_LAUNCH(call, UPDATE, call->rows, 1, SL_ARGUMENT(sl_real, saxpy_factor(call)),
                     SL_BUFFER_ARGUMENT(call->data[X]), SL_BUFFER_ARGUMENT(call->data[Y]),
                     SL_ARGUMENT(cl_long, call->rows));
}

SL_VARIANT(.summary = "a work-item for each element", .traits = SL_USES_GRID, .block = {256}, .run = run);
