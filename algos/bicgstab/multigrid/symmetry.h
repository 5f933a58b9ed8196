// How far a matrix is from symmetric, judged by a sample of its rows. Multigrid's usual choices assume that
// it is not far, and make the cycle diverge under strong convection or with rows on unlike scales.
#ifndef BICGSTAB_SYMMETRY_H
#define BICGSTAB_SYMMETRY_H

#include "aggregates.h"

typedef struct {
    double skew;     // the mean over the rows of sum |a_ij - a_ji| / sum (|a_ij| + |a_ji|), from 0 to 1
    bool is_weighed; // it is that of the rows times the smoother's weights, which was far less
} asymmetry;

static const double HARMLESS_SKEW = 0.1, HARMFUL_SKEW = 0.3;

// Sums are of integers, in this unit, so that their order makes no difference.
enum { SKEW_UNIT = 1 << 20, SAMPLED_ROWS = 512, LONGEST_SAMPLED = 128 };
enum { PLAIN_SKEW, WEIGHED_SKEW, ROWS_JUDGED, SKEW_SUMS };

STEP_CODE bool is_short(sparse_matrix a, int64_t row) {
    return a.offsets[row + 1] - a.offsets[row] <= LONGEST_SAMPLED;
}

STEP_CODE double entry_at(sparse_matrix a, int64_t row, int64_t column) {
    double entry = 0;
    for (int64_t at = a.offsets[row]; at < a.offsets[row + 1]; at++)
        entry = a.columns[at] == column ? a.values[at] : entry;
    return entry;
}

// What an equation is multiplied by before it is added to others.
STEP_CODE double factor_of_row(double weight, bool is_weighed) {
    if (is_weighed)
        return weight;
    return weight < 0 ? -1 : 1;
}

STEP_CODE void sample_skew(int64_t sample, int64_t samples, sparse_matrix a, const double *weights,
                           int64_t *sums) {
    int64_t first = sl_share(a.rows, sample, samples), end = sl_share(a.rows, sample + 1, samples);
    int64_t row = first + priority_of(sample) % (end - first);
    double differences[2] = {0, 0}, sizes[2] = {0, 0};
    for (int64_t at = a.offsets[row]; at < a.offsets[row + 1] && is_short(a, row); at++) {
        int32_t column = a.columns[at];
        if (column == row || !is_short(a, column))
            continue;
        double mirrored = entry_at(a, column, row);
        for (int kind = PLAIN_SKEW; kind <= WEIGHED_SKEW; kind++) {
            double ours = factor_of_row(weights[row], kind == WEIGHED_SKEW) * a.values[at];
            double theirs = factor_of_row(weights[column], kind == WEIGHED_SKEW) * mirrored;
            differences[kind] += fabs(ours - theirs);
            sizes[kind] += fabs(ours) + fabs(theirs);
        }
    }
    if (!(sizes[PLAIN_SKEW] > 0 && sizes[PLAIN_SKEW] <= DBL_MAX && sizes[WEIGHED_SKEW] > 0 &&
          sizes[WEIGHED_SKEW] <= DBL_MAX))
        return;
    for (int kind = PLAIN_SKEW; kind <= WEIGHED_SKEW; kind++)
        add_atomically(&sums[kind], (int64_t)(differences[kind] / sizes[kind] * SKEW_UNIT));
    add_atomically(&sums[ROWS_JUDGED], 1);
}

static inline asymmetry measure_asymmetry(machine *on, sparse_matrix a, const double *weights) {
    int64_t *sums = new_counters(on, SKEW_SUMS), samples = sl_min(a.rows, SAMPLED_ROWS);
    FOR_EACH(on, samples, sample_skew, samples, a, weights, sums);
    int64_t plain = fetch(on, sums + PLAIN_SKEW);
    asymmetry found = {0, false};
    if (plain > 0) {
        int64_t weighed = fetch(on, sums + WEIGHED_SKEW);
        found.is_weighed = 2 * weighed < plain;
        found.skew = (double)(found.is_weighed ? weighed : plain) / SKEW_UNIT /
                     (double)sl_max(fetch(on, sums + ROWS_JUDGED), 1);
    }
    return found;
}

#endif
