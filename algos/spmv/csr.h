// A matrix in compressed sparse rows, as three buffers. bicgstab uses the same layout.
#ifndef SPMV_CSR_H
#define SPMV_CSR_H

#include "speedlab.h"

enum { VALUES, COLUMNS, OFFSETS, AFTER_MATRIX };

// The rows of a call. Row r, counted from the call's first, is entries offsets[r] to offsets[r + 1] of the
// whole matrix, whereas `values` and `columns` begin at the call's first entry.
typedef struct {
    const sl_real *values;
    const int32_t *columns;
    const int64_t *offsets;
} csr_rows;

static inline csr_rows csr_of(const sl_call *call) {
    const int64_t *offsets = (const int64_t *)call->data[OFFSETS];
    csr_rows rows = {(const sl_real *)call->data[VALUES], (const int32_t *)call->data[COLUMNS],
                     offsets ? offsets + call->first_row : NULL};
    return rows;
}

SL_SHARED_CODE sl_real csr_row_times(csr_rows a, int64_t row, const sl_real *x) {
    sl_real sum = 0;
    for (int64_t at = a.offsets[row] - a.offsets[0], end = a.offsets[row + 1] - a.offsets[0]; at < end; at++)
        sum += a.values[at] * x[a.columns[at]];
    return sum;
}

#endif
