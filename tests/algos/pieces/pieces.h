// An algorithm with every kind of buffer that pieces must respect, in integers, so that its check is exact.
#ifndef PIECES_H
#define PIECES_H

#include "speedlab.h"

enum { FIELD, OFFSETS, ITEMS, BALANCE, SUMS, TOTALS, STAMP };
enum { COLUMNS = 3, HALO = 2, BINS = 5 };

typedef struct {
    const int32_t *field, *items;
    const int64_t *offsets;
    int64_t *balance, *sums, *totals, *stamp, *scratch;
    int64_t first_row, rows, height;
} piece;

static inline piece piece_of(const sl_call *call) {
    piece p = {(const int32_t *)call->data[FIELD],
               (const int32_t *)call->data[ITEMS],
               (const int64_t *)call->data[OFFSETS],
               (int64_t *)call->data[BALANCE],
               (int64_t *)call->data[SUMS],
               (int64_t *)call->data[TOTALS],
               (int64_t *)call->data[STAMP],
               (int64_t *)call->workspace,
               call->first_row,
               call->rows,
               call->height};
    return p;
}

static inline size_t scratch_bytes(const sl_call *call) {
    return (size_t)call->rows * sizeof(int64_t);
}

// A row's sum is that of its own items, and of the field within HALO rows of it.
SL_SHARED_CODE void work_on(piece p) {
    const int64_t *offsets = p.offsets + p.first_row;
    for (int64_t row = 0; row < p.rows; row++) {
        int64_t above = sl_min(HALO, p.first_row + row),
                below = sl_min(HALO, p.height - 1 - p.first_row - row);
        p.scratch[row] = 0;
        for (int64_t i = (row - above) * COLUMNS; i < (row + below + 1) * COLUMNS; i++)
            p.scratch[row] += p.field[i];
        for (int64_t i = offsets[row]; i < offsets[row + 1]; i++)
            p.scratch[row] += p.items[i - offsets[0]];
    }
    for (int bin = 0; bin < BINS; bin++)
        p.totals[bin] = 0;
    for (int64_t row = 0; row < p.rows; row++) {
        p.sums[row] = p.scratch[row];
        p.balance[row] += p.scratch[row];
        p.totals[(p.first_row + row) % BINS] += p.scratch[row];
    }
    *p.stamp = p.first_row;
}

#endif
