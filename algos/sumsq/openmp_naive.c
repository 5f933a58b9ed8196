// The plain loop, with a sum for each thread that OpenMP adds up at the end.
#include "sumsq.h"

static void run(sl_call *call) {
    const int32_t *values = call->data[VALUES];
    uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int64_t i = 0; i < call->rows; i++)
        sum += square(values[i]);
    *(uint64_t *)call->data[SUM] = sum;
}

SL_VARIANT(.summary = "the loop, as a reduction over threads", .run = run);
