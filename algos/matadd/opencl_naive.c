// A work-item for each element. With a smaller grid, each strides on.
#include "matadd.h"
#include "speedlab_opencl.h"

// clang-format off
static const char *const ADD = SL_OPENCL_SOURCE(
    kernel void add(global const sl_real *a, global const sl_real *b, global sl_real *c, long count) {
        SL_GRID_STRIDE (i, count)
            c[i] = a[i] + b[i];
    });
// clang-format on

static void run(sl_call *call) {
    int64_t count = call->rows * call->width;
    SL_OPENCL_LAUNCH(call, ADD, count, 1, SL_BUFFER_ARGUMENT(call->data[A]),
                     SL_BUFFER_ARGUMENT(call->data[B]), SL_BUFFER_ARGUMENT(call->data[C]),
                     SL_ARGUMENT(cl_long, count));
}

SL_VARIANT(.summary = "a work-item for each element", .traits = SL_USES_GRID, .block = {256}, .run = run);
