// The plain loop.
#include "sumsq.h"

static void run(sl_call *call) {
    const int32_t *values = call->data[VALUES];
    uint64_t sum = 0;
    for (int64_t i = 0; i < call->rows; i++)
        sum += square(values[i]);
    *(uint64_t *)call->data[SUM] = sum;
}

SL_VARIANT(.summary = "one loop over the values", .run = run);
