// Eight rows at a time: they share each load of x, and give the prefetchers eight streams to run ahead on.
// The limit is memory bandwidth, for one pass over A.
#include "matvec.h"
#include "speedlab_vector.h"

#include <omp.h>

enum { GROUP = 8 };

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

static void multiply_group(const sl_call *call, int64_t first) {
    const sl_real *a = call->data[A], *x = call->data[X];
    sl_real *y = call->data[Y];
    if (first + GROUP <= call->rows)
        multiply_rows(a + first * call->width, x, y + first, call->width, GROUP);
    else
        for (int64_t row = first; row < call->rows; row++)
            multiply_rows(a + row * call->width, x, y + row, call->width, 1);
}

static void run(sl_call *call) {
    double bytes = (double)sizeof(sl_real) * (double)(call->rows * call->width);
    if (!sl_worth_threads(call, bytes)) {
        for (int64_t first = 0; first < call->rows; first += GROUP)
            multiply_group(call, first);
        return;
    }
    // Beyond the cache, no thread has data of its own, and short runs let the others make up for a slow core.
    int64_t groups = sl_divide_up(call->rows, GROUP);
    if (sl_outgrows_cache(call, bytes))
        omp_set_schedule(omp_sched_dynamic, (int)ceil(2e6 * (double)groups / bytes));
    else
        omp_set_schedule(omp_sched_static, 0);
#pragma omp parallel for schedule(runtime)
    for (int64_t first = 0; first < call->rows; first += GROUP)
        multiply_group(call, first);
}

SL_VARIANT(.summary = "vectors, over eight rows at a time", .run = run);
