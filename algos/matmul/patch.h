// What openmp/tuned's methods share.
#ifndef MATMUL_PATCH_H
#define MATMUL_PATCH_H

#include "../common/lanes.h"
#include "matmul.h"

// A patch of C takes all the registers that a row of B and an element of A leave over: of 32, or of 16.
#if SL_VECTOR_BYTES == 64
enum { ROWS = 8, VECTORS = 3, USUAL_TILE = 384 };
#else
enum { ROWS = SL_VECTOR_BYTES == 32 ? 6 : 4, VECTORS = 2, USUAL_TILE = 256 };
#endif
enum { COLUMNS = VECTORS * SL_LANES, LINE = 64 / sizeof(sl_real), FIRST_CACHE = 32768 / sizeof(sl_real) };

// A patch's constant shape. Its last vector may be `ragged`, which is to say part full.
typedef struct {
    int height, vectors;
    bool ragged;
} patch_shape;

SPECIALISED sl_vector load_of_patch(const sl_real *row, int64_t v, patch_shape shape, first_lanes last) {
    return shape.ragged && v + 1 == shape.vectors ? load_lanes(row + v * SL_LANES, last)
                                                  : sl_load_vector(row + v * SL_LANES);
}

SPECIALISED void store_in_patch(sl_real *row, int64_t v, patch_shape shape, first_lanes last, sl_vector sum,
                                bool adds) {
    if (adds)
        sum += load_of_patch(row, v, shape, last);
    if (shape.ragged && v + 1 == shape.vectors)
        store_lanes(row + v * SL_LANES, sum, last);
    else
        sl_store_vector(row + v * SL_LANES, sum);
}

// A block of B is `tile` deep and, in f32, as wide.
static inline int64_t block_panels(int64_t tile) {
    return sl_divide_up(tile, VECTORS * SL_VECTOR_BYTES / 4);
}

// Part of a product: `p` has its corners and its sizes.
typedef struct {
    product p;
    int64_t a_pitch, b_pitch, c_pitch;
    int64_t b_panel; // from one panel of B, of COLUMNS columns, to the next
    bool adds;       // to what C holds
    bool fetches_c;  // ahead of the stores, which would otherwise wait for each line
    bool past_cache; // the whole product is
} subproduct;

static inline void skip_rows(subproduct *part, int64_t rows) {
    part->p.m -= rows;
    part->p.a += rows * part->a_pitch;
    part->p.c += rows * part->c_pitch;
}

static inline subproduct columns_of(subproduct part, int64_t first, int64_t count) {
    part.p.b += first, part.p.c += first, part.p.n = count;
    return part;
}

static inline subproduct slab_of(subproduct part, int64_t start, int64_t depth) {
    part.p.a += start, part.p.b += start * part.b_pitch, part.p.k = sl_min(depth, part.p.k - start);
    part.adds = start > 0;
    return part;
}

// One row of B, dealt out to all the panels, so that it is read from end to end.
static inline void pack_b(const sl_real *row, int64_t columns, int64_t depth, sl_real *to) {
    for (; columns >= COLUMNS; columns -= COLUMNS, row += COLUMNS, to += depth * COLUMNS)
        memcpy(to, row, COLUMNS * sizeof *to);
    for (int64_t at = 0; columns > 0 && at < COLUMNS; at += SL_LANES) {
        int64_t start = sl_min(at, columns);
        sl_store_vector(to + at, load_lanes(row + start, lanes_up_to(sl_min(columns - start, SL_LANES))));
    }
}

#endif
