// The plain loop, shared out among threads.
#include "matadd.h"

static void run(sl_call *call) {
    const sl_real *a = call->data[A], *b = call->data[B];
    sl_real *c = call->data[C];
    int64_t count = call->rows * call->width;
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        c[i] = a[i] + b[i];
}

SL_VARIANT(.summary = "the loop, split among threads", .run = run);
