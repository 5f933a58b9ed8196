// The values' magnitudes are squared by the unsigned widening multiplication, which costs a third of a 64-bit
// one. Each thread reads several stretches of its share at once, which gives the prefetchers more streams to
// run ahead on. The limit is memory bandwidth, for one pass over the values.
#include "../common/prefetch.h"
#include "../common/wide_products.h"
#include "speedlab_vector.h"
#include "sumsq.h"

#include <omp.h>

enum {
    STREAMS = 4,
    LANES = SL_VECTOR_BYTES / sizeof(int32_t),
    LINE = 64 / sizeof(int32_t),
    AHEAD = 16 * LINE
};

static inline word_lanes squares(const int32_t *values) {
    uint32_t magnitudes[LANES];
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++)
        magnitudes[lane] = values[lane] < 0 ? -(uint32_t)values[lane] : (uint32_t)values[lane];
    word_lanes pairs;
    memcpy(&pairs, magnitudes, sizeof pairs);
    return multiply(pairs, pairs) + multiply(pairs >> 32, pairs >> 32);
}

static uint64_t add_squares(const int32_t *values, int64_t count) {
    int64_t stretch = sl_max(count - AHEAD, 0) / STREAMS / LINE * LINE;
    word_lanes sums = {0};
    for (int64_t step = 0; step < stretch; step += LINE)
        for (int stream = 0; stream < STREAMS; stream++) {
            const int32_t *line = values + stream * stretch + step;
            prefetch_early(line + AHEAD);
            for (int i = 0; i < LINE; i += LANES)
                sums += squares(line + i);
        }
    uint64_t sum = 0;
    for (int lane = 0; lane < LANES / 2; lane++)
        sum += sums[lane];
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

SL_VARIANT(.summary = "widening multiplications, in several prefetched streams for each thread", .run = run);
