// The inner loops of openmp/tuned's large products: a packed panel of A times a packed block of B.
#ifndef MATMUL_STRIP_H
#define MATMUL_STRIP_H

#include "patch.h"

enum { STEPS = 4 };

// What a patch prefetches for the next strip: part of its panel of A, and a row that will be packed there.
typedef struct {
    const sl_real *panel, *row;
} upcoming;

SPECIALISED void multiply_step(sl_vector sums[ROWS][VECTORS], const sl_real *a, const sl_real *b,
                               int vectors) {
#pragma GCC unroll 8
    for (int row = 0; row < ROWS; row++)
#pragma GCC unroll 3
        for (int64_t v = 0; v < vectors; v++)
            sums[row][v] += a[row] * sl_load_vector(b + v * SL_LANES);
}

SPECIALISED void store_patch(sl_vector sums[ROWS][VECTORS], subproduct patch, int vectors, bool at_edge) {
    patch_shape shape = {ROWS, vectors, at_edge};
    first_lanes last = lanes_up_to(patch.p.n - (int64_t)(vectors - 1) * SL_LANES);
#pragma GCC unroll 8
    for (int row = 0; row < ROWS; row++) {
        if (at_edge && row >= patch.p.m)
            return;
#pragma GCC unroll 3
        for (int64_t v = 0; v < vectors; v++)
            store_in_patch(patch.p.c + row * patch.c_pitch, v, shape, last, sums[row][v], patch.adds);
    }
}

// Goes STEPS along K.
SPECIALISED void multiply_group(sl_vector sums[ROWS][VECTORS], const sl_real **a, const sl_real **b,
                                int vectors) {
    enum { AHEAD = 8 * COLUMNS };
#pragma GCC unroll 4
    for (int step = 0; step < STEPS; step++, *a += ROWS, *b += COLUMNS) {
        for (int at = 0; at < vectors * SL_LANES; at += LINE)
            __builtin_prefetch(*b + AHEAD + at);
        multiply_step(sums, *a, *b, vectors);
    }
}

// The patch of C comes to L2 in the first steps, and to L1 in the last, when B's stream cannot evict it.
// The steps between them fetch for the next strip, at a pace that about covers their share.
SPECIALISED void multiply_patch(const subproduct *patch, upcoming next, int vectors, bool at_edge) {
    const sl_real *a = patch->p.a, *b = patch->p.b, *c = patch->p.c;
    sl_vector sums[ROWS][VECTORS] = {0};
    int64_t groups = patch->p.k / STEPS, first = sl_min(groups, ROWS), last = sl_min(groups - first, ROWS);
    for (int64_t row = 0; row < first; row++) {
        for (int at = 0; at < COLUMNS + LINE; at += LINE)
            __builtin_prefetch(c + row * patch->c_pitch + sl_min(at, COLUMNS - 1), 1, 2);
        multiply_group(sums, &a, &b, vectors);
    }
    for (int64_t group = 0; group < groups - first - last; group++) {
        __builtin_prefetch(next.panel + group * 2 * STEPS, 0, 2);
        __builtin_prefetch(next.row + group * (STEPS + 1), 0, 2);
        multiply_group(sums, &a, &b, vectors);
    }
    for (int64_t row = 0; row < last; row++) {
        for (int at = 0; at < COLUMNS + LINE; at += LINE)
            __builtin_prefetch(c + row * patch->c_pitch + sl_min(at, COLUMNS - 1), 1, 3);
        multiply_group(sums, &a, &b, vectors);
    }
    for (int64_t i = groups * STEPS; i < patch->p.k; i++, a += ROWS, b += COLUMNS)
        multiply_step(sums, a, b, vectors);
    store_patch(sums, *patch, vectors, at_edge);
}

__attribute__((noinline)) static void multiply_whole_patch(const subproduct *patch, upcoming next) {
    multiply_patch(patch, next, VECTORS, false);
}

__attribute__((noinline)) static void multiply_edge_patch(const subproduct *patch, upcoming next) {
    int64_t vectors = sl_divide_up(patch->p.n, SL_LANES);
    if (vectors == 1)
        multiply_patch(patch, next, 1, true);
    else if (vectors == 2 || VECTORS == 2)
        multiply_patch(patch, next, 2, true);
    else
        multiply_patch(patch, next, VECTORS, true);
}

// A strip has at most ROWS rows, and the next strip's panel of A follows its own. If that panel has yet to be
// packed, `unpacked` is where its rows lie.
static void multiply_strip(subproduct strip, const sl_real *unpacked) {
    product p = strip.p;
    int64_t panels = sl_divide_up(p.n, COLUMNS);
    for (int64_t panel = 0; panel < panels; panel++, strip.p.b += COLUMNS * p.k, strip.p.c += COLUMNS) {
        upcoming next = {p.a + ROWS * p.k + ROWS * p.k * panel / panels,
                         unpacked && panel < ROWS ? unpacked + panel * strip.a_pitch : p.a};
        strip.p.n = sl_min(COLUMNS, p.n - panel * COLUMNS);
        (p.m == ROWS && strip.p.n == COLUMNS ? multiply_whole_patch : multiply_edge_patch)(&strip, next);
    }
}

#endif
