// openmp/tuned's way where the rows of both A and C are so short that a vector holds several. One load then
// fetches those rows of A, and one store writes those of C.
#ifndef MATMUL_FLAT_H
#define MATMUL_FLAT_H

#include "../common/lanes.h"
#include "patch.h"

static inline int64_t rows_in_vector(product p) {
    return SL_LANES / sl_max(p.n, p.k);
}

static inline bool suits_flat(const subproduct *part) {
    product p = part->p;
    return SL_VECTOR_BYTES > 16 && p.m >= 64 && part->a_pitch == p.k && part->c_pitch == p.n &&
           p.n <= SL_LANES && p.k <= (2 * p.n <= SL_LANES ? SL_LANES / 2 : 2);
}

// Each store runs on into the next rows, which are written later. So it stops short of the end, and returns
// how many rows it has done.
static int64_t multiply_flat(product p) {
    enum { AHEAD = 8 * LINE };
    lane_numbers sources[SL_LANES / 2];
    sl_vector b[SL_LANES / 2];
    for (int64_t i = 0; i < p.k; i++)
        for (int64_t lane = 0, row = 0, column = 0; lane < SL_LANES; lane++) {
            sources[i][lane] = (lane_number)(row * p.k + i);
            b[i][lane] = p.b[i * p.n + column];
            if (++column == p.n)
                column = 0, row++;
        }
    int64_t row = 0, step = rows_in_vector(p);
    for (; row + 3 * step + SL_LANES <= p.m; row += 4 * step) {
        sl_vector a[4], sums[4] = {0};
        for (int at = 0; at < 4; at++)
            a[at] = sl_load_vector(p.a + (row + at * step) * p.k);
        for (int64_t i = 0; i < p.k; i++)
            for (int at = 0; at < 4; at++)
                sums[at] += PERMUTE(a[at], sources[i]) * b[i];
        for (int at = 0; at < 4; at++) {
            __builtin_prefetch(p.c + (row + at * step) * p.n + AHEAD, 1);
            sl_store_vector(p.c + (row + at * step) * p.n, sums[at]);
        }
    }
    return row;
}

#endif
