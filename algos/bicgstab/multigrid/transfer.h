// The matrices between two levels: interpolation P from the aggregates, and restriction R to them.
#ifndef BICGSTAB_TRANSFER_H
#define BICGSTAB_TRANSFER_H

#include "aggregates.h"
#include "symmetry.h"

// A row of P keeps its largest weights, which bounds the cost of all that follows.
enum { MOST_WEIGHTS = 3, MOST_CANDIDATES = 16 };

typedef struct {
    int32_t aggregates[MOST_CANDIDATES];
    double weights[MOST_CANDIDATES];
    int count;
} candidates;

STEP_CODE void add_candidate(candidates *found, int32_t aggregate, double weight) {
    int place = 0;
    while (place < found->count && found->aggregates[place] != aggregate)
        place++;
    if (place == MOST_CANDIDATES) {
        found->weights[0] += weight;
    } else if (place == found->count) {
        found->aggregates[found->count++] = aggregate;
        found->weights[place] = weight;
    } else {
        found->weights[place] += weight;
    }
}

// Drops the least, and returns the factor that gives the others the former sum.
STEP_CODE double keep_largest(candidates *found) {
    double all = 0, dropped = 0;
    for (int i = 0; i < found->count; i++)
        all += found->weights[i];
    while (found->count > MOST_WEIGHTS) {
        int least = 1;
        for (int i = 2; i < found->count; i++)
            least = found->weights[i] < found->weights[least] ? i : least;
        dropped += found->weights[least];
        found->count--;
        found->aggregates[least] = found->aggregates[found->count];
        found->weights[least] = found->weights[found->count];
    }
    return all / (all - dropped);
}

// Plain interpolation gives a row its aggregate's value. Smoothed aggregation (Vanek, Mandel and Brezina,
// 1996) follows that with a step of Jacobi's method over the strong links, with the weak ones added to the
// diagonal. Weight i of a row goes to the place i * rows + row in `wide`.
STEP_CODE void weigh_row(int64_t row, sparse_matrix a, coarsening the, double damping, sparse_matrix wide) {
    candidates found;
    found.count = 0;
    if (the.aggregates[row] == NO_AGGREGATE) {
        wide.offsets[row] = 0;
        return;
    }
    add_candidate(&found, the.aggregates[row], 0);
    double strong = 0, diagonal = 0;
    for (int64_t at = a.offsets[row]; at < a.offsets[row + 1]; at++) {
        double pull = the.unit_pulls[row] * a.values[at];
        if (pull < STRONG_SHARE) {
            diagonal -= pull;
            continue;
        }
        strong += pull;
        if (damping > 0 && the.aggregates[a.columns[at]] != NO_AGGREGATE)
            add_candidate(&found, the.aggregates[a.columns[at]], damping * pull);
    }
    diagonal = diagonal > strong ? diagonal : strong;
    found.weights[0] += (1 - damping) * diagonal;
    double scale = (found.count > MOST_WEIGHTS ? keep_largest(&found) : 1) / diagonal;
    wide.offsets[row] = found.count;
    for (int i = 0; i < found.count; i++) {
        wide.columns[i * a.rows + row] = found.aggregates[i];
        wide.values[i * a.rows + row] = scale * found.weights[i];
    }
}

STEP_CODE void pack_row(int64_t row, sparse_matrix wide, sparse_matrix p) {
    for (int64_t at = p.offsets[row], from = row; at < p.offsets[row + 1]; at++, from += p.rows) {
        p.columns[at] = wide.columns[from];
        p.values[at] = wide.values[from];
    }
}

// A `damping` of 0 gives the plain one.
static inline sparse_matrix make_interpolation(machine *on, sparse_matrix a, coarsening the, double damping) {
    size_t top = on->top;
    int64_t places = (damping > 0 ? MOST_WEIGHTS : 1) * a.rows;
    sparse_matrix p = {KEEP(on, int64_t, a.rows + 1), NULL, NULL, a.rows, the.count};
    sparse_matrix wide = {p.offsets, SCRATCH(on, int32_t, places), SCRATCH(on, double, places)};
    FOR_EACH(on, a.rows, weigh_row, a, the, damping, wide);
    p.entries = total_of_offsets(on, p.offsets, p.rows);
    p.columns = KEEP(on, int32_t, p.entries);
    p.values = KEEP(on, double, p.entries);
    FOR_EACH(on, p.rows, pack_row, wide, p);
    on->top = top;
    return p;
}

STEP_CODE void claim_place(int64_t at, const int32_t *columns, int64_t *counts, int32_t *places) {
    places[at] = (int32_t)add_atomically(&counts[columns[at]], 1);
}

STEP_CODE void turn_row(int64_t row, sparse_matrix p, const double *weights, bool is_weighed,
                        const int32_t *places, sparse_matrix r) {
    double factor = factor_of_row(weights[row], is_weighed);
    for (int64_t at = p.offsets[row]; at < p.offsets[row + 1]; at++) {
        int64_t to = r.offsets[p.columns[at]] + places[at];
        r.columns[to] = (int32_t)row;
        r.values[to] = factor * p.values[at];
    }
}

// Places are claimed in any order, so Shell's sort makes every run round alike. A hub's row would keep one
// thread busy for too long, and stays as it is.
STEP_CODE void sort_row(int64_t row, sparse_matrix r) {
    enum { LONGEST_SORTED = 4096 };
    int64_t length = r.offsets[row + 1] - r.offsets[row];
    int32_t *columns = r.columns + r.offsets[row];
    double *values = r.values + r.offsets[row];
    int count = length <= LONGEST_SORTED ? (int)length : 0, gap = 1;
    while (gap < count / 9)
        gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (int next = gap; next < count; next++) {
            int32_t column = columns[next];
            if (columns[next - gap] < column)
                continue;
            double value = values[next];
            int place = next;
            for (; place >= gap && columns[place - gap] > column; place -= gap) {
                columns[place] = columns[place - gap];
                values[place] = values[place - gap];
            }
            columns[place] = column;
            values[place] = value;
        }
}

// The transpose of P, times a factor for each equation, so that none cancels or drowns the others.
static inline sparse_matrix make_restriction(machine *on, sparse_matrix p, const double *weights,
                                             bool is_weighed) {
    size_t top = on->top;
    sparse_matrix r = {KEEP(on, int64_t, p.width + 1), NULL, NULL, p.width, p.rows, p.entries};
    r.columns = KEEP(on, int32_t, r.entries);
    r.values = KEEP(on, double, r.entries);
    int32_t *places = SCRATCH(on, int32_t, p.entries);
    FOR_EACH(on, r.rows, set_count, r.offsets, (int64_t)0);
    FOR_EACH(on, p.entries, claim_place, p.columns, r.offsets, places);
    counts_to_offsets(on, r.offsets, r.rows);
    FOR_EACH(on, p.rows, turn_row, p, weights, is_weighed, places, r);
    FOR_EACH(on, r.rows, sort_row, r);
    on->top = top;
    return r;
}

#endif
