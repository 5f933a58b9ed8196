// Eight rows at a time: they share each load of x, and give the prefetchers eight streams to run ahead on.
// The limit is memory bandwidth, for one pass over A.
#include "matvec.h"
#include "speedlab_vector.h"

enum { GROUP = 8, RUN_BYTES = 2000000 };

__attribute__((always_inline)) static inline void multiply_rows(const sl_real *a, const sl_real *x,
                                                                sl_real *y, int64_t columns, int rows) {
    sl_vector sums[GROUP] = {0};
    int64_t whole = columns - columns % SL_LANES;
    for (int64_t column = 0; column < whole; column += SL_LANES)
        for (int row = 0; row < rows; row++)
            sums[row] += sl_load_vector(a + row * columns + column) * sl_load_vector(x + column);
    for (int row = 0; row < rows; row++) {
        sl_real sum = whole ? sl_sum_lanes(sums[row]) : 0;
        for (int64_t column = whole; column < columns; column++)
            sum += a[row * columns + column] * x[column];
        y[row] = sum;
    }
}

static void multiply(const sl_call *call, int64_t row, int64_t end, bool past_cache) {
    (void)past_cache;
    const sl_real *a = call->data[A], *x = call->data[X];
    sl_real *y = call->data[Y];
    for (; row + GROUP <= end; row += GROUP)
        multiply_rows(a + row * call->width, x, y + row, call->width, GROUP);
    for (; row < end; row++)
        multiply_rows(a + row * call->width, x, y + row, call->width, 1);
}

static void run(sl_call *call) {
    int64_t row_bytes = (int64_t)sizeof(sl_real) * call->width;
    sl_share_pass(call, call->rows, (double)(call->rows * row_bytes), GROUP,
                  GROUP * sl_divide_up(RUN_BYTES, GROUP * row_bytes), multiply);
}

SL_VARIANT(.summary = "vectors, over eight rows at a time", .run = run);
