// The first rung: the CPU's loop in one GPU thread, which waits out the whole latency of every load.
#include "speedlab_cuda.h"
#include "sumsq.h"

// A display's watchdog ends a launch that takes seconds.
enum { LONGEST_LAUNCH = 1 << 21 };

static __global__ void add_squares(const int32_t *values, int64_t count, uint64_t *total) {
    uint64_t sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += square(values[i]);
    *total += sum;
}

static void run(sl_call *call) {
    uint64_t *total = sl_cleared_total(call, SUM);
    for (int64_t at = 0; at < call->rows; at += LONGEST_LAUNCH)
        SL_LAUNCH(call, add_squares, 1, 1, 0, (const int32_t *)call->data[VALUES] + at,
                  sl_min(LONGEST_LAUNCH, call->rows - at), total);
}

SL_VARIANT(.summary = "one thread", .order = 10, .run = run);
