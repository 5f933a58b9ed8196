// Each thread takes as many rows as the next, however many entries they have.
#include "spmv.h"

static void run(sl_call *call) {
    csr_rows a = csr_of(call);
    const sl_real *x = call->data[X];
    sl_real *y = call->data[Y];
#pragma omp parallel for
    for (int64_t row = 0; row < call->rows; row++)
        y[row] = csr_row_times(a, row, x);
}

SL_VARIANT(.summary = "the rows, split among threads", .run = run);
