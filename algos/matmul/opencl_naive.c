// A work-item for each element of C, reading its row of A and its column of B straight from global memory.
#include "matmul.h"
#include "speedlab_opencl.h"

// clang-format off
static const char *const MULTIPLY = SL_OPENCL_SOURCE(
    kernel void multiply(global const sl_real *a, global const sl_real *b, global sl_real *c, long m, long n,
                         long k) {
        SL_GRID_STRIDE_Y (row, m)
            SL_GRID_STRIDE (column, n) {
                sl_real sum = 0;
                for (long i = 0; i < k; i++)
                    sum += a[row * k + i] * b[i * n + column];
                c[row * n + column] = sum;
            }
    });
// clang-format on

static void run(sl_call *call) {
    product p = product_of(call);
    SL_OPENCL_LAUNCH(call, MULTIPLY, p.n, p.m, SL_BUFFER_ARGUMENT(call->data[A]),
                     SL_BUFFER_ARGUMENT(call->data[B]), SL_BUFFER_ARGUMENT(call->data[C]),
                     SL_ARGUMENT(cl_long, p.m), SL_ARGUMENT(cl_long, p.n), SL_ARGUMENT(cl_long, p.k));
}

SL_VARIANT(.summary = "a work-item for each element", .traits = SL_USES_GRID, .block = {16, 16}, .run = run);
