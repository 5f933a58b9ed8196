// Each thread reads eight stretches of its share at once, which gives the prefetchers eight streams to run
// ahead on. The limit is memory bandwidth, for one pass over the values.
#include "speedlab_vector.h"
#include "sumsq.h"

#include <omp.h>

enum { STREAMS = 8, LINE = 64 / sizeof(int32_t) };

static uint64_t add_squares(const int32_t *values, int64_t count) {
    // An odd number of lines, so that the streams do not compete for one set of the cache.
    int64_t lines = count / STREAMS / LINE,
            stretch = LINE * (lines > 0 && lines % 2 == 0 ? lines - 1 : lines);
    uint64_t sum = 0;
    for (int64_t i = 0; i < stretch; i++)
        for (int stream = 0; stream < STREAMS; stream++)
            sum += square(values[stream * stretch + i]);
    for (int64_t i = STREAMS * stretch; i < count; i++)
        sum += square(values[i]);
    return sum;
}

static void run(sl_call *call) {
    const int32_t *values = call->data[VALUES];
    uint64_t sum = 0;
    if (sl_worth_threads(call, sizeof *values * (double)call->rows)) {
#pragma omp parallel reduction(+ : sum)
        {
            int64_t begin = sl_share(call->rows, omp_get_thread_num(), omp_get_num_threads());
            int64_t end = sl_share(call->rows, omp_get_thread_num() + 1, omp_get_num_threads());
            sum += add_squares(values + begin, end - begin);
        }
    } else {
        sum = add_squares(values, call->rows);
    }
    *(uint64_t *)call->data[SUM] = sum;
}

SL_VARIANT(.summary = "vectors, in eight streams for each thread", .run = run);
