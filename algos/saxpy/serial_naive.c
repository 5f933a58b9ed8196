// The plain loop.
#include "saxpy.h"

static void run(sl_call *call) {
    const sl_real a = saxpy_factor(call), *x = call->data[X];
    sl_real *y = call->data[Y];
    for (int64_t i = 0; i < call->rows; i++)
        y[i] += a * x[i];
}

SL_VARIANT(.summary = "one loop over the elements", .run = run);
