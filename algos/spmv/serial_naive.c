// A sparse dot product for each row. Every entry costs a load of its column, and then one from anywhere in x.
#include "spmv.h"

static void run(sl_call *call) {
    csr_rows a = csr_of(call);
    sl_real *y = call->data[Y];
    for (int64_t row = 0; row < call->rows; row++)
        y[row] = csr_row_times(a, row, call->data[X]);
}

SL_VARIANT(.summary = "a sparse dot product for each row", .run = run);
