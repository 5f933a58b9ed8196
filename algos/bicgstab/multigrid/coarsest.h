// Inverts the coarsest matrix by Gauss-Jordan elimination, so that solving with it is one product.
#ifndef BICGSTAB_COARSEST_H
#define BICGSTAB_COARSEST_H

#include "../steps/steps.h"

// A number this far below the terms that it was added up from is their rounding error, and counts as zero.
#define ROUNDING_NOISE 1e-14

enum { NO_PIVOT = -1 };

// A with the identity to its right, which becomes the inverse. Rows are not swapped but remembered.
typedef struct {
    double *cells;
    int32_t *pivot_rows; // of each column
    bool *was_pivot;     // of each row
    int64_t size;
} elimination;

STEP_CODE double *cells_of(elimination the, int64_t row) {
    return the.cells + 2 * the.size * row;
}

// Each row is divided by its magnitude, so that all pivots are judged on one scale.
STEP_CODE void spread_row(int64_t row, sparse_matrix a, const double *magnitudes, elimination the) {
    double *cells = cells_of(the, row), scale = magnitudes[row] >= DBL_MIN ? 1 / magnitudes[row] : 0;
    for (int64_t column = 0; column < 2 * the.size; column++)
        cells[column] = column == the.size + row ? scale : 0;
    for (int64_t at = a.offsets[row]; at < a.offsets[row + 1]; at++)
        cells[a.columns[at]] = scale * a.values[at];
    the.was_pivot[row] = false;
}

STEP_CODE void choose_pivot(int64_t only_index, elimination the, int64_t column) {
    (void)only_index;
    int32_t chosen = NO_PIVOT;
    double largest = ROUNDING_NOISE;
    for (int32_t row = 0; row < the.size; row++) {
        double size = fabs(cells_of(the, row)[column]);
        bool is_better = !the.was_pivot[row] & (size > largest);
        chosen = is_better ? row : chosen;
        largest = is_better ? size : largest;
    }
    the.pivot_rows[column] = chosen;
    if (chosen != NO_PIVOT)
        the.was_pivot[chosen] = true;
}

// The pivot's row and column are only read, so the cells can change in place.
STEP_CODE void eliminate_cell(int64_t cell, elimination the, int64_t pivot_column) {
    int32_t width = 2 * (int32_t)the.size, row = (int32_t)cell / width, column = (int32_t)cell % width;
    int32_t pivot_row = the.pivot_rows[pivot_column];
    if (pivot_row == NO_PIVOT || row == pivot_row || column <= pivot_column)
        return;
    const double *pivots = cells_of(the, pivot_row);
    the.cells[cell] -= cells_of(the, row)[pivot_column] / pivots[pivot_column] * pivots[column];
}

// An unknown without a pivot is set to 0, which solves a singular system wherever it has a solution.
STEP_CODE void read_inverse(int64_t at, elimination the, sparse_matrix inverse) {
    int64_t row = at / the.size, column = at % the.size;
    const double *cells = the.pivot_rows[row] == NO_PIVOT ? NULL : cells_of(the, the.pivot_rows[row]);
    inverse.columns[at] = (int32_t)column;
    inverse.values[at] = cells ? cells[the.size + column] / cells[row] : 0;
    if (column == 0)
        inverse.offsets[row + 1] = at + the.size;
    if (at == 0)
        inverse.offsets[0] = 0;
}

static inline sparse_matrix invert(machine *on, sparse_matrix a, const double *magnitudes) {
    size_t top = on->top;
    int64_t size = a.rows, cells = size * size;
    sparse_matrix inverse = {
        KEEP(on, int64_t, size + 1), KEEP(on, int32_t, cells), KEEP(on, double, cells), size, size, cells};
    elimination the = {SCRATCH(on, double, 2 * cells), SCRATCH(on, int32_t, size), SCRATCH(on, bool, size),
                       size};
    FOR_EACH(on, size, spread_row, a, magnitudes, the);
    for (int64_t column = 0; column < size; column++) {
        FOR_EACH(on, 1, choose_pivot, the, column);
        FOR_EACH(on, 2 * cells, eliminate_cell, the, column);
    }
    FOR_EACH(on, cells, read_inverse, the, inverse);
    on->top = top;
    return inverse;
}

#endif
