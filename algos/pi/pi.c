// Monte Carlo pi: the share of random darts in the unit square that hit the quarter circle. The count is
// exact.
#include "pi.h"

#include <inttypes.h>

static bool declare(sl_problem *problem) {
    int64_t batches = sl_divide_up(problem->width, PI_BATCH);
    problem->buffers[HITS] = (sl_buffer){"hits", SL_OUTPUT, SL_UINT64, 1, 1, SL_SUMMED};
    // There is no input to split, so this buffer alone gives ranks and streams their rows.
    problem->buffers[EXPECTED] =
        (sl_buffer){"hits by batch", SL_REFERENCE, SL_UINT32, batches, 1, SL_BY_ROWS};
    problem->flops = 3 * (double)problem->width;
    problem->bytes = sizeof(uint64_t);
    return true;
}

// The 53 top bits of two words.
static double coordinate(uint32_t high, uint32_t low) {
    return 0x1p-32 * high + 0x1p-53 * (low >> 11);
}

static void count_batches(const sl_problem *problem, int64_t begin, int64_t end) {
    for (int64_t batch = begin; batch < end; batch++) {
        uint32_t hits = 0;
        for (int64_t dart = batch * PI_BATCH; dart < sl_min((batch + 1) * PI_BATCH, problem->width); dart++) {
            philox4x32_ctr_t words = sl_philox(problem->seed, PI_STREAM, (uint64_t)dart);
            double x = coordinate(words.v[0], words.v[1]), y = coordinate(words.v[2], words.v[3]);
            hits += fma(x, x, y * y) < 1;
        }
        ((uint32_t *)problem->buffers[EXPECTED].data)[batch] = hits;
    }
}

static bool check(sl_problem *problem) {
    const uint32_t *by_batch = problem->buffers[EXPECTED].data;
    uint64_t hits = *(const uint64_t *)problem->buffers[HITS].data, expected = 0;
    for (int64_t batch = 0; batch < problem->buffers[EXPECTED].rows; batch++)
        expected += by_batch[batch];
    double darts = (double)problem->width, estimate = 4 * (double)hits / darts;
    sl_set_outcome(problem, "estimate", estimate);
    sl_set_outcome(problem, "sigmas", (estimate - M_PI) / sqrt(M_PI * (4 - M_PI) / darts));
    sl_set_error(problem, fabs((double)hits - (double)expected) / fmax((double)expected, 1));
    return hits == expected ||
           sl_wrong(problem, "counted %" PRIu64 " hits, and there are %" PRIu64, hits, expected);
}

static const sl_outcome outcomes[] = {{"estimate", "four times the share of hits"},
                                      {"sigmas", "how far that is from pi, in standard deviations"},
                                      {0}};

SL_ALGORITHM(.summary = "Monte Carlo estimate of pi", .size_help = "the number of darts", .dimensions = 1,
             .sizes = "1e4,1e6,1e7",
             .awkward = "sizes=1,2,3,257,4096,4097,200003,600011; sizes=9001,600011 seed=5000000000",
             .outcomes = outcomes, .single_pass = true, .declare = declare, .reference_rows = count_batches,
             .check = check, .needs_all_flops = true);
