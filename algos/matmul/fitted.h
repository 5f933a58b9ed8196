// openmp/tuned's way with small and thin products. A is read where it lies, and so is B unless many rows use
// it. A patch of C shrinks to fit the edges, and threads work apart, with no barrier.
#ifndef MATMUL_FITTED_H
#define MATMUL_FITTED_H

#include "../common/prefetch.h"
#include "../common/row_products.h"
#include "dots.h"
#include "flat.h"

enum { WIDEST = 6 }; // the vectors in a patch of one row

// Keeps the compiler from working out a pointer's steps, and from making more pointers of it.
SPECIALISED const sl_real *unseen(const sl_real *pointer) {
    __asm__("" : "+r"(pointer));
    return pointer;
}

// A column of a patch's rows of A. Two pointers and a pitch reach them all, where a pointer to each would
// take too many registers.
typedef struct {
    const sl_real *upper, *lower;
    int64_t pitch;
} a_column;

SPECIALISED void add_products(sl_vector (*sums)[WIDEST], a_column *a, const sl_real *b, patch_shape shape,
                              first_lanes last) {
    sl_vector of_b[WIDEST];
#pragma GCC unroll 6
    for (int v = 0; v < shape.vectors; v++)
        of_b[v] = in_register(load_of_patch(b, v, shape, last));
#pragma GCC unroll 8
    for (int row = 0; row < shape.height; row++)
#pragma GCC unroll 6
        for (int v = 0; v < shape.vectors; v++)
            sums[row][v] += (row < 4 ? a->upper : a->lower)[row % 4 * a->pitch] * of_b[v];
    a->upper = unseen(a->upper + 1);
    if (shape.height > 4)
        a->lower = unseen(a->lower + 1);
}

// A small patch would wait for each multiply-add, so its spare registers take turns along K.
SPECIALISED void multiply_shaped(subproduct part, patch_shape shape, first_lanes last) {
    product p = part.p;
    int turns = (int)sl_max(
        sl_min(sl_divide_up(8, (int64_t)shape.height * shape.vectors), sl_min(ROWS / shape.height, 4)), 1);
    a_column a = {p.a, p.a + (shape.height > 4 ? 4 * part.a_pitch : 0), part.a_pitch};
    sl_vector sums[ROWS][WIDEST];
#pragma GCC unroll 8
    for (int row = 0; row < shape.height * turns; row++)
#pragma GCC unroll 6
        for (int v = 0; v < shape.vectors; v++)
            sums[row][v] = (sl_vector){0};
    // The next patch lies to the right or, at the end of a band, below.
    const sl_real *next_c = p.c + (shape.ragged ? shape.height * part.c_pitch : COLUMNS);
    if (part.fetches_c)
#pragma GCC unroll 8
        for (int row = 0; row < shape.height; row++)
            for (int at = shape.vectors * SL_LANES - 1; at >= 0; at -= LINE)
                __builtin_prefetch(next_c + row * part.c_pitch + at, 1);
    const sl_real *end = p.a + p.k;
    while (turns > 1 && end - a.upper >= turns)
#pragma GCC unroll 4
        for (int64_t turn = 0; turn < turns; turn++, p.b += part.b_pitch)
            add_products(sums + turn * shape.height, &a, p.b, shape, last);
    for (; a.upper != end; p.b += part.b_pitch)
        add_products(sums, &a, p.b, shape, last);
#pragma GCC unroll 8
    for (int row = 0; row < shape.height; row++, p.c += part.c_pitch) {
#pragma GCC unroll 6
        for (int64_t v = 0; v < shape.vectors; v++) {
            sl_vector sum = sums[row][v];
#pragma GCC unroll 4
            for (int turn = 1; turn < turns; turn++)
                sum += sums[turn * shape.height + row][v];
            store_in_patch(p.c, v, shape, last, sum, part.adds);
        }
    }
}

SPECIALISED void multiply_downwards(subproduct part, patch_shape shape, first_lanes last, int64_t bands) {
    for (; bands > 0; bands--, skip_rows(&part, shape.height))
        multiply_shaped(part, shape, last);
}

// The patches of each band of rows, from left to right. Bands of a single patch go in one loop.
SPECIALISED void multiply_shaped_bands(subproduct part, int height, int64_t bands) {
    int64_t panels = (part.p.n - 1) / COLUMNS, columns = part.p.n - panels * COLUMNS;
    int64_t vectors = sl_divide_up(columns, SL_LANES), step = panels ? 1 : bands;
    first_lanes last = lanes_up_to(columns - (vectors - 1) * SL_LANES);
    for (; bands > 0; bands -= step, skip_rows(&part, step * height)) {
        subproduct band = part;
        for (int64_t panel = 0; panel < panels; panel++, band.p.b += band.b_panel, band.p.c += COLUMNS)
            multiply_shaped(band, (patch_shape){height, VECTORS, false}, last);
        if (vectors == 1)
            multiply_downwards(band, (patch_shape){height, 1, true}, last, step);
        else if (vectors == 2 || VECTORS == 2)
            multiply_downwards(band, (patch_shape){height, 2, true}, last, step);
        else
            multiply_downwards(band, (patch_shape){height, VECTORS, true}, last, step);
    }
}

// One function for each height, as their loops together would run out of general registers.
typedef void bands_function(const subproduct *part, int64_t bands);

#define DEFINE_BANDS(height)                                                                                 \
    static void multiply_bands_of_##height(const subproduct *part, int64_t bands) {                          \
        if ((height) <= ROWS)                                                                                \
            multiply_shaped_bands(*part, height, bands);                                                     \
    }

DEFINE_BANDS(1)
DEFINE_BANDS(2)
DEFINE_BANDS(3)
DEFINE_BANDS(4)
DEFINE_BANDS(5)
DEFINE_BANDS(6)
DEFINE_BANDS(7)
DEFINE_BANDS(8)

static void multiply_bands(subproduct *part, int64_t height, int64_t bands) {
    static bands_function *const of_height[] = {multiply_bands_of_1, multiply_bands_of_2, multiply_bands_of_3,
                                                multiply_bands_of_4, multiply_bands_of_5, multiply_bands_of_6,
                                                multiply_bands_of_7, multiply_bands_of_8};
    if (height > 0 && bands > 0)
        of_height[height - 1](part, bands);
    skip_rows(part, height * bands);
}

// Takes its rows off `part`.
__attribute__((noinline)) static void multiply_rows_of_four_vectors(subproduct *part) {
    subproduct rest = *part;
    for (; rest.p.m >= 6; skip_rows(&rest, 6))
        multiply_shaped(rest, (patch_shape){6, VECTORS + 1, true}, lanes_up_to(rest.p.n - COLUMNS));
    *part = rest;
}

// A single row uses each element of B once. Where it fits one patch, B is read from end to end.
static bool fits_wide_patch(product p) {
    return p.m == 1 && p.n > (int64_t)3 * SL_LANES && p.n <= (int64_t)WIDEST * SL_LANES;
}

static void multiply_wide_patch(const subproduct *part) {
    int64_t vectors = sl_divide_up(part->p.n, SL_LANES);
    first_lanes last = lanes_up_to(part->p.n - (vectors - 1) * SL_LANES);
    if (vectors == 4)
        multiply_shaped(*part, (patch_shape){1, 4, true}, last);
    else if (vectors == 5)
        multiply_shaped(*part, (patch_shape){1, 5, true}, last);
    else
        multiply_shaped(*part, (patch_shape){1, WIDEST, true}, last);
}

static void multiply_by_patches(const subproduct *part) {
    subproduct rest = *part;
    // A patch of one vector is slow, so with 32 registers a row of four goes whole, in lower bands.
    if (VECTORS == 3 && rest.b_panel == COLUMNS && sl_divide_up(rest.p.n, SL_LANES) == 4)
        multiply_rows_of_four_vectors(&rest);
    // So is a low band, and the last two share their rows evenly.
    multiply_bands(&rest, ROWS, rest.p.m / ROWS - (rest.p.m > ROWS && rest.p.m % ROWS));
    if (rest.p.m > ROWS)
        multiply_bands(&rest, rest.p.m / 2, 1);
    multiply_bands(&rest, rest.p.m, 1);
}

// How to go through B: in blocks that stay in cache while all of A's rows pass.
typedef struct {
    int64_t depth, width;
    bool packs;
} b_blocks;

static int64_t block_elements(int64_t tile) {
    return tile * block_panels(tile) * COLUMNS;
}

static b_blocks b_blocks_of(product p, int64_t tile, bool past_cache) {
    enum { STREAMS = 16 };
    if (p.k * p.n <= FIRST_CACHE || p.n <= DOT_COLUMNS)
        return (b_blocks){sl_min(p.k, DOT_DEPTH), p.n};
    bool is_large = p.n > (int64_t)4 * COLUMNS && p.k * p.n > block_elements(tile);
    // Packing from memory overlaps no arithmetic, which counts where there is little of that.
    bool waits_for_memory = is_large && past_cache && p.m <= (int64_t)3 * ROWS;
    b_blocks blocks = {.packs = p.m > (int64_t)(is_large ? 2 : 4) * ROWS && p.n > COLUMNS &&
                                !(waits_for_memory && p.n >= (int64_t)64 * LINE)};
    // Zen 5 does better with one stream, and so packs even then.
    if (waits_for_memory && is_wide_zen())
        blocks.packs = p.m > ROWS;
    // Long rows of B are streams of their own, and the prefetchers follow only so many.
    bool streams = !blocks.packs && is_large && (past_cache || p.k > STREAMS + STREAMS / 2);
    int64_t deepest = streams ? sl_min(STREAMS, tile) : waits_for_memory ? sl_divide_up(tile, 4) : tile;
    blocks.depth = sl_divide_up(p.k, sl_divide_up(p.k, deepest));
    int64_t panels = sl_divide_up(p.n, COLUMNS), most = block_elements(tile) / blocks.depth / COLUMNS;
    blocks.width = COLUMNS * sl_divide_up(panels, sl_divide_up(panels, most));
    return blocks;
}

// For each thread, in elements.
static int64_t room_for_block(product p, int64_t tile) {
    int64_t elements = sl_min(block_elements(tile), p.k * (p.n + COLUMNS));
    bool packs = b_blocks_of(p, tile, false).packs || b_blocks_of(p, tile, true).packs;
    return packs ? LINE * sl_divide_up(elements, LINE) : 0;
}

// Several rows at a time, so that a panel is written in runs. Their pieces are too short for the CPU's
// prefetchers to find.
static void pack_block(const subproduct *block, sl_real *packed) {
    enum { AT_ONCE = 8 };
    product p = block->p;
    for (int64_t first = 0; first < p.k; first += AT_ONCE)
        for (int64_t column = 0; column < p.n; column += COLUMNS)
            for (int64_t i = first; i < sl_min(first + AT_ONCE, p.k); i++) {
                const sl_real *from = p.b + i * block->b_pitch + column;
                for (int at = 0; at < COLUMNS; at += LINE)
                    __builtin_prefetch(from + AT_ONCE * block->b_pitch + at, 0, 2);
                pack_b(from, sl_min(p.n - column, COLUMNS), p.k, packed + column * p.k + i * COLUMNS);
            }
}

// Columns that would fill little of a last vector may go by dots.
static void multiply_block(subproduct block, sl_real *packed) {
    enum { ROWS_IN_TURN = 192 };
    if (fits_wide_patch(block.p)) {
        multiply_wide_patch(&block);
        return;
    }
    int64_t odd = block.p.n % SL_LANES;
    subproduct edge = columns_of(block, block.p.n - odd, odd);
    bool by_dots = odd && block.p.k <= DOT_DEPTH && suits_dots(&edge);
    block.p.n -= by_dots ? odd : 0;
    if (packed) {
        pack_block(&block, packed);
        block.p.b = packed;
        block.b_pitch = COLUMNS;
        block.b_panel = block.p.k * COLUMNS;
    }
    // The two ways take turns, so that the second finds its rows of A and C in cache.
    int64_t step = by_dots && block.p.n > 0 ? ROWS_IN_TURN : block.p.m;
    for (int64_t left = block.p.m; left > 0; left -= step) {
        block.p.m = edge.p.m = sl_min(step, left);
        if (block.p.n > 0)
            multiply_by_patches(&block);
        if (by_dots)
            multiply_by_dots(&edge);
        skip_rows(&block, block.p.m);
        skip_rows(&edge, edge.p.m);
    }
}

static void multiply_in_blocks(subproduct whole, int64_t tile, sl_real *room) {
    product p = whole.p;
    if (whole.b_pitch == 1) {
        multiply_matrix((matrix_part){p.a, p.m, p.k, whole.a_pitch, whole.past_cache}, p.b, p.c);
        return;
    }
    if (suits_flat(&whole))
        skip_rows(&whole, multiply_flat(whole.p));
    b_blocks blocks = b_blocks_of(p, tile, whole.past_cache);
    for (int64_t column = 0; column < p.n; column += blocks.width)
        for (int64_t start = 0; start < p.k; start += blocks.depth)
            multiply_block(
                slab_of(columns_of(whole, column, sl_min(blocks.width, p.n - column)), start, blocks.depth),
                blocks.packs ? room : NULL);
}

#endif
