// A second copy of a sparse matrix, for the CPU's vectors: slices of as many rows as a vector has lanes,
// entry by entry, with short rows padded. Where each row is the last one shifted by a column, as on a grid, a
// slice keeps only its first row's columns, and loads x without gathering.
#ifndef BICGSTAB_SLICES_H
#define BICGSTAB_SLICES_H

#include "machine.h"

#include "speedlab_vector.h"

// The rows after the last whole slice are left out.
struct sliced_matrix {
    int64_t *value_starts; // of each slice, in vectors
    int64_t *column_starts;
    double *values;
    int32_t *columns;
};

static inline void measure_slice(int64_t slice, sparse_matrix a, struct sliced_matrix the) {
    const int64_t *offsets = a.offsets + slice * SL_LANES;
    int64_t longest = 0;
    for (int lane = 0; lane < SL_LANES; lane++)
        longest = sl_max(longest, offsets[lane + 1] - offsets[lane]);
    bool is_shifted = offsets[SL_LANES] - offsets[0] == longest * SL_LANES;
    for (int64_t at = offsets[1]; is_shifted && at < offsets[SL_LANES]; at++)
        is_shifted = a.columns[at] == a.columns[at - longest] + 1;
    the.value_starts[slice] = longest;
    the.column_starts[slice] = is_shifted ? longest : longest * SL_LANES;
}

static inline void fill_slice(int64_t slice, sparse_matrix a, struct sliced_matrix the) {
    const int64_t *offsets = a.offsets + slice * SL_LANES;
    int64_t length = the.value_starts[slice + 1] - the.value_starts[slice];
    bool is_shifted = the.column_starts[slice + 1] - the.column_starts[slice] == length;
    double *values = the.values + the.value_starts[slice] * SL_LANES;
    int32_t *columns = the.columns + the.column_starts[slice];
    for (int64_t i = 0; i < length; i++)
        for (int lane = 0; lane < SL_LANES; lane++) {
            bool exists = offsets[lane] + i < offsets[lane + 1];
            int64_t at = exists ? offsets[lane] + i : offsets[0];
            *values++ = exists ? a.values[at] : 0;
            if (!is_shifted || lane == 0)
                *columns++ = a.columns[at];
        }
}

static inline void update_slice(int64_t slice, struct sliced_matrix the, row_update update) {
    const double *values = the.values + the.value_starts[slice] * SL_LANES;
    const int32_t *columns = the.columns + the.column_starts[slice];
    int64_t length = the.value_starts[slice + 1] - the.value_starts[slice], row = slice * SL_LANES;
    sl_vector rest = update.b ? sl_load_vector(update.b + row) : (sl_vector){0};
    if (the.column_starts[slice + 1] - the.column_starts[slice] == length) {
        for (int64_t i = 0; i < length; i++)
            rest -= sl_load_vector(values + i * SL_LANES) * sl_load_vector(update.x + columns[i]);
    } else {
        for (int64_t at = 0; at < length * SL_LANES; at += SL_LANES) {
            sl_vector x;
            for (int lane = 0; lane < SL_LANES; lane++)
                x[lane] = update.x[columns[at + lane]];
            rest -= sl_load_vector(values + at) * x;
        }
    }
    sl_vector change = update.factor * (update.weights ? sl_load_vector(update.weights + row) * rest : rest);
    sl_store_vector(update.to + row, update.start ? sl_load_vector(update.start + row) + change : change);
}

#endif
