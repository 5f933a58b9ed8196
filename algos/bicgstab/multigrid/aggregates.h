// Coarsening: groups the unknowns into aggregates, each of which is one unknown of the next level.
//
// The roots are a maximal set of which no two are within two strong links (Bell, Dalton and Olson, 2012),
// found in rounds that depend on no order of the rows. Every other unknown joins a root's aggregate.
#ifndef BICGSTAB_AGGREGATES_H
#define BICGSTAB_AGGREGATES_H

#include "../steps/steps.h"

// A link's pull is its entry, counted positive if its sign is opposite to the diagonal's. It is strong if it
// has this share of the row's largest pull, which leaves out the weak direction of an anisotropic problem and
// the links from a good conductor to a poor one.
#define STRONG_SHARE 0.3
// Where a row's pulls outweigh its diagonal by this share, smooth errors are far from constant, and an
// aggregate would do harm. Such a row has no strong links, and is left to the smoother.
#define MOST_EXCESS 0.3

enum { NO_AGGREGATE = -1 };

typedef struct {
    double *unit_pulls; // for each row: an entry times this is its pull, with 1 for the strongest
    int32_t *links;     // the strong columns of each row, from the matrix's offset for that row
    int32_t *link_counts;
    int32_t *aggregates; // of each row; NO_AGGREGATE without a strong link
    int64_t count;
} coarsening;

// While the roots are chosen, a row's key is its priority, or one of these.
static const uint32_t NOT_A_ROOT = 0, ROOT = UINT32_MAX;

// Scatters the rows over 1 to 2^31, with no two alike.
STEP_CODE uint32_t priority_of(int64_t row) {
    uint32_t bits = (uint32_t)row * 0x9e3779b1u & INT32_MAX;
    bits = (bits ^ bits >> 15) * 0x85ebca6bu & INT32_MAX;
    return (bits ^ bits >> 13) + 1;
}

STEP_CODE void find_strong_links(int64_t row, sparse_matrix a, const double *weights, coarsening the,
                                 uint32_t *keys, uint32_t *nearby) {
    int64_t first = a.offsets[row], end = a.offsets[row + 1];
    double sign = (weights[row] < 0) - (weights[row] > 0), largest = 0, excess = 0, diagonal = 0;
    for (int64_t at = first; at < end; at++) {
        double pull = sign * a.values[at];
        largest = pull > largest ? pull : largest;
        excess += pull;
        diagonal = a.columns[at] == row ? -pull : diagonal;
    }
    double unit = largest >= DBL_MIN && excess <= MOST_EXCESS * diagonal ? sign / largest : 0;
    int32_t count = 0;
    for (int64_t at = first; at < end; at++) {
        the.links[first + count] = a.columns[at];
        count += unit * a.values[at] >= STRONG_SHARE;
    }
    the.unit_pulls[row] = unit;
    the.link_counts[row] = count;
    keys[row] = count ? priority_of(row) : NOT_A_ROOT;
    nearby[row] = 1;
}

STEP_CODE uint32_t largest_around(int64_t row, const int64_t *offsets, coarsening the, const uint32_t *keys) {
    const int32_t *links = the.links + offsets[row];
    uint32_t largest = keys[row];
    for (int32_t i = 0; i < the.link_counts[row]; i++)
        largest = keys[links[i]] > largest ? keys[links[i]] : largest;
    return largest;
}

STEP_CODE bool is_open(uint32_t key) {
    return key != NOT_A_ROOT && key != ROOT;
}

STEP_CODE void look_one_link_away(int64_t row, const int64_t *offsets, coarsening the, const uint32_t *keys,
                                  uint32_t *nearby) {
    if (is_open(nearby[row]))
        nearby[row] = largest_around(row, offsets, the, keys);
}

STEP_CODE void look_two_links_away(int64_t row, const int64_t *offsets, coarsening the, uint32_t *keys,
                                   const uint32_t *nearby, int64_t round, int64_t *last_open_round) {
    if (!is_open(keys[row]))
        return;
    uint32_t largest = largest_around(row, offsets, the, nearby);
    if (largest == keys[row])
        keys[row] = ROOT;
    else if (largest == ROOT)
        keys[row] = NOT_A_ROOT;
    else
        raise_atomically(last_open_round, round);
}

// A hub's links are not searched to their end.
STEP_CODE bool is_linked_to(int64_t row, int64_t other, const int64_t *offsets, coarsening the) {
    enum { MOST_SEARCHED = 64 };
    bool is_linked = false;
    for (int64_t i = 0; i < sl_min(the.link_counts[row], MOST_SEARCHED); i++)
        is_linked |= the.links[offsets[row] + i] == other;
    return is_linked;
}

// A head start for a few workers with many rows each: in the rows' order, a root is any row that has no root
// within two links. That gives a grid regular aggregates. A row stays open if one of its links leads to
// another worker's row, or runs only one way.
STEP_CODE void choose_roots_in_order(int64_t worker, int64_t workers, sparse_matrix a, coarsening the,
                                     uint32_t *keys, uint32_t *nearby) {
    int64_t first = sl_share(a.rows, worker, workers), end = sl_share(a.rows, worker + 1, workers);
    for (int64_t row = first; row < end; row++) {
        const int32_t *links = the.links + a.offsets[row];
        int32_t count = the.link_counts[row];
        bool is_near = nearby[row] == ROOT;
        for (int32_t i = 0; i < count && !is_near; i++)
            is_near = links[i] >= first && links[i] < end && nearby[links[i]] == ROOT;
        bool is_root = !is_near && count > 0;
        for (int32_t i = 0; i < count && is_root; i++)
            is_root = links[i] >= first && links[i] < end && is_linked_to(links[i], row, a.offsets, the);
        if (is_near)
            keys[row] = NOT_A_ROOT;
        if (is_root)
            keys[row] = nearby[row] = ROOT;
        for (int32_t i = 0; i < count && is_root; i++)
            nearby[links[i]] = ROOT;
    }
}

STEP_CODE void count_root(int64_t row, const uint32_t *keys, int64_t *counts) {
    counts[row] = keys[row] == ROOT;
}

STEP_CODE void join_a_root(int64_t row, const int64_t *offsets, coarsening the, const uint32_t *keys,
                           const int64_t *numbers, int32_t *joined) {
    const int32_t *links = the.links + offsets[row];
    int64_t root = row;
    for (int32_t i = 0; i < the.link_counts[row]; i++)
        root = keys[links[i]] == ROOT ? links[i] : root;
    root = keys[row] == ROOT ? row : root;
    joined[row] = keys[root] == ROOT ? (int32_t)numbers[root] : NO_AGGREGATE;
}

STEP_CODE void join_the_strongest(int64_t row, sparse_matrix a, coarsening the, const int32_t *joined) {
    int32_t chosen = joined[row];
    double strongest = 0;
    for (int64_t at = a.offsets[row]; at < a.offsets[row + 1] && joined[row] == NO_AGGREGATE; at++) {
        double pull = the.unit_pulls[row] * a.values[at];
        if (pull > strongest && joined[a.columns[at]] != NO_AGGREGATE) {
            strongest = pull;
            chosen = joined[a.columns[at]];
        }
    }
    the.aggregates[row] = chosen;
}

// Of the smoother's `weights`, only the signs count. The result is in scratch memory, without its links.
static inline coarsening coarsen(machine *on, sparse_matrix a, const double *weights) {
    coarsening the = {SCRATCH(on, double, a.rows)};
    the.aggregates = SCRATCH(on, int32_t, a.rows);
    size_t top = on->top;
    the.links = SCRATCH(on, int32_t, a.entries);
    the.link_counts = SCRATCH(on, int32_t, a.rows);
    uint32_t *keys = SCRATCH(on, uint32_t, a.rows), *nearby = SCRATCH(on, uint32_t, a.rows);
    int64_t *last_open_round = new_counters(on, 1), round = 0;
    FOR_EACH(on, a.rows, find_strong_links, a, weights, the, keys, nearby);
    if (on->works_in_order)
        FOR_EACH(on, most_workers(on), choose_roots_in_order, most_workers(on), a, the, keys, nearby);
    // Each round settles at least the open row of the highest priority, and in practice half of all.
    do {
        round++;
        FOR_EACH(on, a.rows, look_one_link_away, a.offsets, the, keys, nearby);
        FOR_EACH(on, a.rows, look_two_links_away, a.offsets, the, keys, nearby, round, last_open_round);
    } while (fetch(on, last_open_round) == round);

    int64_t *numbers = SCRATCH(on, int64_t, a.rows + 1);
    int32_t *joined = (int32_t *)nearby;
    FOR_EACH(on, a.rows, count_root, keys, numbers);
    the.count = total_of_offsets(on, numbers, a.rows);
    FOR_EACH(on, a.rows, join_a_root, a.offsets, the, keys, numbers, joined);
    FOR_EACH(on, a.rows, join_the_strongest, a, the, joined);
    on->top = top;
    return the;
}

#endif
