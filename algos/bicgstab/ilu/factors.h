// ILU(0): Gaussian elimination in the rows' own order, keeping only the entries that A has. L and U share
// A's pattern, and L's diagonal of ones is not stored.
#ifndef BICGSTAB_FACTORS_H
#define BICGSTAB_FACTORS_H

#include "../steps/steps.h"

typedef struct {
    sparse_matrix a;
    double *values;     // of L and U, in the places of A's
    int64_t *diagonals; // where each row's diagonal is; the problem has made sure that there is one
    double *inverse_pivots;
    int64_t *rows_from_zero_pivot; // from the first such row to the end; 0 without one
} ilu_factors;

// With room for the schedules that share out the rows.
static inline size_t ilu_workspace(const sl_call *call) {
    enum { BYTES_FOR_A_ROW = 64, FOR_SMALL_SYSTEMS = 1 << 13 };
    sparse_matrix a = system_matrix(call);
    return (size_t)a.entries * sizeof(double) + (size_t)a.rows * BYTES_FOR_A_ROW + FOR_SMALL_SYSTEMS;
}

// The first place in [low, high) whose column is not less than the one sought.
STEP_CODE int64_t seek_column(const int32_t *columns, int64_t low, int64_t high, int64_t column) {
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (columns[middle] < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

STEP_CODE void start_row(int64_t row, ilu_factors the) {
    the.diagonals[row] = seek_column(the.a.columns, the.a.offsets[row], the.a.offsets[row + 1], row);
    for (int64_t at = the.a.offsets[row]; at < the.a.offsets[row + 1]; at++)
        the.values[at] = the.a.values[at];
}

static inline ilu_factors start_factors(machine *on) {
    sparse_matrix a = system_matrix(on->call);
    ilu_factors the = {a, KEEP(on, double, a.entries), KEEP(on, int64_t, a.rows), KEEP(on, double, a.rows),
                       new_counters(on, 1)};
    FOR_EACH(on, a.rows, start_row, the);
    return the;
}

// Subtracts a multiple of one run of entries from another, where their columns agree. Each run leaps ahead
// to the other's column, so a full row costs the short rows that meet it only a search.
STEP_CODE void subtract_matches(ilu_factors the, int64_t to, int64_t to_end, double multiple, int64_t from,
                                int64_t from_end) {
    const int32_t *columns = the.a.columns;
    while (to < to_end && from < from_end) {
        if (columns[to] < columns[from])
            to = seek_column(columns, to + 1, to_end, columns[from]);
        else if (columns[from] < columns[to])
            from = seek_column(columns, from + 1, from_end, columns[to]);
        else
            the.values[to++] -= multiple * the.values[from++];
    }
}

// Needs the rows to which L links this one. Returns the inverse pivot; a pivot that is all rounding is noted,
// and replaced so that the other rows can finish.
STEP_CODE double factor_row(int64_t row, ilu_factors the) {
    int64_t diagonal = the.diagonals[row];
    for (int64_t at = the.a.offsets[row]; at < diagonal; at++) {
        int32_t above = the.a.columns[at];
        the.values[at] *= the.inverse_pivots[above];
        subtract_matches(the, at + 1, the.a.offsets[row + 1], the.values[at], the.diagonals[above] + 1,
                         the.a.offsets[above + 1]);
    }
    double size = fabs(the.values[diagonal]);
    if (size > 8 * SL_ROUNDOFF * fabs(the.a.values[diagonal]) && size >= DBL_MIN && size <= DBL_MAX)
        return 1 / the.values[diagonal];
    raise_atomically(the.rows_from_zero_pivot, the.a.rows - row);
    return 1;
}

static inline void judge_pivots(const machine *on, ilu_factors the) {
    int64_t rows_from_zero_pivot = fetch(on, the.rows_from_zero_pivot);
    if (rows_from_zero_pivot)
        bicgstab_zero_pivot(on->call, the.a.rows - rows_from_zero_pivot);
}

#endif
