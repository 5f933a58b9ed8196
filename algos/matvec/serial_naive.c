// The plain loops.
#include "matvec.h"

static void run(sl_call *call) {
    const sl_real *a = call->data[A], *x = call->data[X];
    sl_real *y = call->data[Y];
    int64_t rows = call->rows, columns = call->width;
    for (int64_t row = 0; row < rows; row++) {
        sl_real sum = 0;
        for (int64_t column = 0; column < columns; column++)
            sum += a[row * columns + column] * x[column];
        y[row] = sum;
    }
}

SL_VARIANT(.summary = "a dot product for each row", .run = run);
