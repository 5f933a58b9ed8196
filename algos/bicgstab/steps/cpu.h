// Runs the steps of steps.h as loops, which a back end with OpenMP shares among its threads.
#ifndef BICGSTAB_STEPS_CPU_H
#define BICGSTAB_STEPS_CPU_H

#include "slices.h"

#define STEP_CODE static inline __attribute__((always_inline))

enum { WORKERS_RUN = 256 };

static inline int64_t most_workers(const machine *on) {
    enum { ENTRIES_FOR_THREADS = 30000 };
    return on->entries < ENTRIES_FOR_THREADS ? 1 : sl_max(on->call->threads, 1);
}

#define FOR_EACH(on, count, body, ...)                                                                       \
    do {                                                                                                     \
        int64_t step_count = (on)->is_full ? 0 : (count);                                                    \
        SL_OMP(parallel for schedule(static) if (most_workers(on) > 1))                                      \
        for (int64_t step_index = 0; step_index < step_count; step_index++)                                  \
            body(step_index, __VA_ARGS__);                                                                   \
    } while (0)

static inline void wait_for_steps(const machine *on) {
    (void)on;
}

static inline int64_t fetch(const machine *on, const int64_t *address) {
    return on->is_full ? 0 : *address;
}

STEP_CODE int64_t add_atomically(int64_t *total, int64_t value) {
    return __atomic_fetch_add(total, value, __ATOMIC_RELAXED);
}

STEP_CODE void raise_atomically(int64_t *largest, int64_t value) {
    int64_t seen = __atomic_load_n(largest, __ATOMIC_RELAXED);
    while (seen < value &&
           !__atomic_compare_exchange_n(largest, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

STEP_CODE void update_row(int64_t row, sparse_matrix a, row_update update) {
    double product = 0;
    for (int64_t at = a.offsets[row]; at < a.offsets[row + 1]; at++)
        product += a.values[at] * update.x[a.columns[at]];
    finish_row(update, row, product);
}

static inline void update_rows(const machine *on, sparse_matrix a, row_update update) {
    if (!a.sliced) {
        FOR_EACH(on, a.rows, update_row, a, update);
        return;
    }
    FOR_EACH(on, a.rows / SL_LANES, update_slice, *a.sliced, update);
    for (int64_t row = a.rows / SL_LANES * SL_LANES; row < a.rows; row++)
        update_row(row, a, update);
}

#include "steps.h"

// Leaves the matrix as it is if padding would double it, or what is kept would pass the budget.
static inline void add_slices(machine *on, sparse_matrix *a, size_t budget) {
    on->entries = a->entries;
    machine before = *on;
    int64_t slices = a->rows / SL_LANES;
    struct sliced_matrix *kept = KEEP(on, struct sliced_matrix, 1);
    struct sliced_matrix the = {KEEP(on, int64_t, slices + 1), KEEP(on, int64_t, slices + 1)};
    FOR_EACH(on, slices, measure_slice, *a, the);
    int64_t values = total_of_offsets(on, the.value_starts, slices) * SL_LANES;
    the.values = KEEP(on, double, values);
    the.columns = KEEP(on, int32_t, total_of_offsets(on, the.column_starts, slices));
    if (on->is_full || on->kept > budget || values > 2 * a->entries) {
        *on = before;
        return;
    }
    FOR_EACH(on, slices, fill_slice, *a, the);
    *kept = the;
    a->sliced = kept;
}

#endif
