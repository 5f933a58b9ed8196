// The plain loop, shared out among threads.
#include "saxpy.h"

static void run(sl_call *call) {
    const sl_real a = saxpy_factor(call), *x = call->data[X];
    sl_real *y = call->data[Y];
#pragma omp parallel for
    for (int64_t i = 0; i < call->rows; i++)
        y[i] += a * x[i];
}

SL_VARIANT(.summary = "the loop, split among threads", .run = run);
