// A running sum.
#include "scan.h"

static void run(sl_call *call) {
    const int32_t *values = call->data[VALUES];
    int64_t *sums = call->data[SUMS], count = call->width, sum = 0;
    for (int64_t i = 0; i < count; i++)
        sums[i] = sum += values[i];
}

SL_VARIANT(.summary = "a running sum", .run = run);
