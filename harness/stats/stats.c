// Medians and their intervals.
#include "stats/stats.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double sl_mean(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return count ? sum / (double)count : NAN;
}

// The most values that can be dropped from each end. The number of values below the true median is
// binomial(count, 1/2), and each tail may hold 2.5%.
static size_t droppable(size_t count) {
    double n = (double)count, log_chance = -n * M_LN2, tail = exp(log_chance);
    for (size_t dropped = 0;; dropped++) {
        log_chance += log((n - (double)dropped) / (double)(dropped + 1));
        tail += exp(log_chance);
        if (tail > 0.025)
            return dropped;
    }
}

sl_estimate sl_median_estimate(const double *values, size_t count) {
    sl_estimate estimate = {NAN, NAN, NAN};
    if (count == 0)
        return estimate;
    SL_AUTO double *sorted = sl_allocate(count, sizeof *sorted);
    memcpy(sorted, values, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    estimate.value = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    if (count >= SL_FEWEST_FOR_INTERVAL) {
        size_t dropped = droppable(count);
        estimate.lo = sorted[dropped];
        estimate.hi = sorted[count - 1 - dropped];
    }
    return estimate;
}

double sl_median(const double *values, size_t count) {
    return sl_median_estimate(values, count).value;
}

sl_estimate sl_rounds_estimate(const double *samples, const size_t *round_sizes, size_t rounds) {
    SL_AUTO double *medians = sl_allocate(rounds, sizeof *medians);
    size_t sample_count = 0, median_count = 0;
    for (size_t round = 0; round < rounds; round++) {
        if (round_sizes[round])
            medians[median_count++] = sl_median(samples + sample_count, round_sizes[round]);
        sample_count += round_sizes[round];
    }
    sl_estimate estimate = sl_median_estimate(medians, median_count);
    if (median_count < SL_FEWEST_FOR_INTERVAL && sample_count >= SL_FEWEST_FOR_INTERVAL) {
        // Rounds of unequal size can put the median of medians outside the samples' own interval.
        sl_estimate pooled = sl_median_estimate(samples, sample_count);
        estimate.lo = fmin(pooled.lo, estimate.value);
        estimate.hi = fmax(pooled.hi, estimate.value);
    }
    return estimate;
}
