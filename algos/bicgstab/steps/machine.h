// What steps run on and work with: a call, memory that is dealt out from its workspace, and sparse matrices.
#ifndef BICGSTAB_MACHINE_H
#define BICGSTAB_MACHINE_H

#include "../bicgstab.h"

#include <float.h>

// What is kept grows from the bottom of the memory, and scratch from the top; setting `top` back frees
// scratch. Once the two meet, steps do nothing and totals are 0, so one test after many steps is enough.
typedef struct {
    const sl_call *call;
    char *memory;
    size_t bottom, top;
    size_t kept; // the bytes below `bottom`, without padding
    bool is_full;
    int64_t entries;     // of the matrix at hand, which says whether its steps are worth waking threads for
    bool works_in_order; // the set-up may give each worker a long run of rows, to take one after another
} machine;

enum { MEMORY_ALIGNMENT = 128 };

static inline machine machine_for(const sl_call *call, void *memory, size_t bytes) {
    machine on = {call, (char *)memory, 0, bytes / MEMORY_ALIGNMENT * MEMORY_ALIGNMENT};
    on.entries = sl_count(&call->problem->buffers[VALUES]);
    return on;
}

static inline void *take_memory(machine *on, size_t bytes, bool keeps) {
    size_t padded = (bytes + MEMORY_ALIGNMENT - 1) / MEMORY_ALIGNMENT * MEMORY_ALIGNMENT;
    on->is_full = on->is_full || padded > on->top - on->bottom;
    if (on->is_full)
        return on->memory;
    if (!keeps)
        return on->memory + (on->top -= padded);
    on->kept += bytes;
    on->bottom += padded;
    return on->memory + on->bottom - padded;
}

#define TAKE(on, type, count, keeps) ((type *)take_memory(on, sizeof(type) * (size_t)(count), keeps))
#define KEEP(on, type, count) TAKE(on, type, count, true)
#define SCRATCH(on, type, count) TAKE(on, type, count, false)

// Compressed sparse rows. Only the system's own matrix is sure to have each row in order of its columns.
typedef struct {
    int64_t *offsets;
    int32_t *columns;
    double *values;
    int64_t rows, width, entries;
    const struct sliced_matrix *sliced; // on the CPU, an optional copy for faster products
} sparse_matrix;

static inline sparse_matrix system_matrix(const sl_call *call) {
    sparse_matrix a = {(int64_t *)call->data[OFFSETS],
                       (int32_t *)call->data[COLUMNS],
                       (double *)call->data[VALUES],
                       call->rows,
                       call->width,
                       sl_count(&call->problem->buffers[VALUES])};
    return a;
}

static inline size_t bytes_of_matrix(int64_t rows, int64_t entries) {
    return (size_t)entries * (sizeof(double) + sizeof(int32_t)) + (size_t)(rows + 1) * sizeof(int64_t);
}

// to = start + factor * weights * (b - A x), row by row. That is a product, a residual, a correction or a
// smoother's sweep, since no `start` or `b` counts as 0, and no `weights` as 1. `to` may be `start`.
typedef struct {
    double *to;
    const double *x;
    double factor;
    const double *start, *b, *weights;
} row_update;

SL_SHARED_CODE void finish_row(row_update update, int64_t row, double product) {
    double rest = update.b ? update.b[row] - product : -product;
    double change = (update.weights ? update.factor * update.weights[row] : update.factor) * rest;
    update.to[row] = update.start ? update.start[row] + change : change;
}

static inline row_update as_product(double *to, const double *x) {
    row_update update = {to, x, -1};
    return update;
}

#endif
