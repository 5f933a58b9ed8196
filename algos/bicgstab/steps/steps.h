// Work as data-parallel steps: the host steers, and each step calls one body for every index, in any order.
// The same bodies run on the CPU's threads and on the GPU's, so testing either one tests the logic of both.
//
// cpu.h or cuda.cuh comes first, and defines:
//   FOR_EACH(on, count, body, ...)      body(index, ...) for each index below `count`
//   STEP_CODE                           what marks a body, and the functions that it calls
//   update_rows(on, a, update)          the step that matters most to speed; see row_update
//   fetch(on, address)                  waits for all steps, and reads a number that they wrote
//   wait_for_steps(on)
//   add_atomically, raise_atomically    for bodies: add and return the old value; keep the larger value
//   most_workers(on), WORKERS_RUN       how many bodies can run at once; rows that one should take in a run
#ifndef BICGSTAB_STEPS_H
#define BICGSTAB_STEPS_H

#include "machine.h"

STEP_CODE void set_count(int64_t index, int64_t *counts, int64_t value) {
    counts[index] = value;
}

// Counters in scratch memory, at zero.
static inline int64_t *new_counters(machine *on, int64_t count) {
    int64_t *counters = SCRATCH(on, int64_t, count);
    FOR_EACH(on, count, set_count, counters, (int64_t)0);
    return counters;
}

enum { SCAN_RUN = 32 };

STEP_CODE void add_up_run(int64_t run, const int64_t *counts, int64_t count, int64_t *sums) {
    int64_t sum = 0;
    for (int64_t at = run * SCAN_RUN; at < sl_min((run + 1) * SCAN_RUN, count); at++)
        sum += counts[at];
    sums[run] = sum;
}

STEP_CODE void spread_run(int64_t run, int64_t *counts, int64_t count, const int64_t *starts) {
    int64_t sum = starts ? starts[run] : 0, end = sl_min((run + 1) * SCAN_RUN, count);
    for (int64_t at = run * SCAN_RUN; at < end; at++) {
        int64_t own = counts[at];
        counts[at] = sum;
        sum += own;
    }
    if (end == count)
        counts[count] = sum;
}

// Replaces each count by the sum of those before it, and puts the total after the last.
static inline void counts_to_offsets(machine *on, int64_t *counts, int64_t count) {
    size_t top = on->top;
    int64_t runs = sl_max(sl_divide_up(count, SCAN_RUN), 1), *starts = NULL;
    if (runs > 1) {
        starts = SCRATCH(on, int64_t, runs + 1);
        FOR_EACH(on, runs, add_up_run, counts, count, starts);
        counts_to_offsets(on, starts, runs);
    }
    FOR_EACH(on, runs, spread_run, counts, count, starts);
    on->top = top;
}

// The same, and waits for the total.
static inline int64_t total_of_offsets(machine *on, int64_t *counts, int64_t count) {
    counts_to_offsets(on, counts, count);
    return on->is_full ? 0 : fetch(on, counts + count);
}

#endif
