// The plain loop.
#include "matadd.h"

static void run(sl_call *call) {
    const sl_real *a = call->data[A], *b = call->data[B];
    sl_real *c = call->data[C];
    int64_t count = call->rows * call->width;
    for (int64_t i = 0; i < count; i++)
        c[i] = a[i] + b[i];
}

SL_VARIANT(.summary = "one loop over the elements", .run = run);
