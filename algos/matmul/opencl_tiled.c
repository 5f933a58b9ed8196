// A work-group for each square tile of C. Its items copy a tile of A and one of B into local memory, an
// element each, and then all use them: global memory is read `side` times less often than in opencl_naive.c.
#include "matmul.h"
#include "speedlab_opencl.h"

// Beyond the edge a tile holds zeros, which add nothing.
// clang-format off
static const char *const MULTIPLY = SL_OPENCL_SOURCE(
    kernel void multiply(global const sl_real *a, global const sl_real *b, global sl_real *c, long m, long n,
                         long k, local sl_real *a_tile, local sl_real *b_tile) {
        const int side = get_local_size(0), x = get_local_id(0), y = get_local_id(1);
        for (long top = get_group_id(1) * side; top < m; top += get_global_size(1))
            for (long left = get_group_id(0) * side; left < n; left += get_global_size(0)) {
                long row = top + y, column = left + x;
                sl_real sum = 0;
                for (long start = 0; start < k; start += side) {
                    a_tile[y * side + x] = row < m && start + x < k ? a[row * k + start + x] : 0;
                    b_tile[y * side + x] = start + y < k && column < n ? b[(start + y) * n + column] : 0;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    for (int i = 0; i < side; i++)
                        sum += a_tile[y * side + i] * b_tile[i * side + x];
                    barrier(CLK_LOCAL_MEM_FENCE);
                }
                if (row < m && column < n)
                    c[row * n + column] = sum;
            }
    });
// clang-format on

static const char *unsupported(const sl_call *call) {
    return call->block.x != call->block.y ? "the tiles are square; use a block such as 16x16" : NULL;
}

static void run(sl_call *call) {
    product p = product_of(call);
    size_t tile_bytes = sizeof(sl_real) * call->block.x * call->block.y;
    SL_OPENCL_LAUNCH(call, MULTIPLY, p.n, p.m, SL_BUFFER_ARGUMENT(call->data[A]),
                     SL_BUFFER_ARGUMENT(call->data[B]), SL_BUFFER_ARGUMENT(call->data[C]),
                     SL_ARGUMENT(cl_long, p.m), SL_ARGUMENT(cl_long, p.n), SL_ARGUMENT(cl_long, p.k),
                     SL_LOCAL_ARGUMENT(tile_bytes), SL_LOCAL_ARGUMENT(tile_bytes));
}

SL_VARIANT(.summary = "square tiles in local memory", .traits = SL_USES_GRID, .block = {16, 16},
           .unsupported = unsupported, .run = run);
