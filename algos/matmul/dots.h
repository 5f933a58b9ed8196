// openmp/tuned's way where C's rows would fill little of a vector: the lanes run along K instead, over a copy
// of B's columns, and each element of C is a dot product.
#ifndef MATMUL_DOTS_H
#define MATMUL_DOTS_H

#include "../common/row_products.h"
#include "patch.h"

// The most columns, and the greatest depth.
enum { DOT_COLUMNS = SL_LANES / 2, DOT_DEPTH = 512 };
// A patch's sums take half the registers.
enum { DOT_WIDTH = SL_VECTOR_BYTES == 64 ? 4 : 2, DOT_SUMS = 4 * DOT_WIDTH };

typedef sl_vector packed_column[DOT_DEPTH / SL_LANES];

SPECIALISED void store_dots(subproduct part, sl_vector *sums, int height, int width) {
    sl_real results[DOT_SUMS], *c = part.p.c;
#pragma GCC unroll 4
    for (int at = 0; at < height * width; at += SL_LANES)
        sl_store_vector(results + at, sums[at]);
    if (part.c_pitch == width && !part.adds) {
        memcpy(c, results, (size_t)height * (size_t)width * sizeof *c);
        return;
    }
#pragma GCC unroll 8
    for (int row = 0; row < height; row++, c += part.c_pitch)
        for (int column = 0; column < width; column++)
            c[column] = part.adds ? c[column] + results[row * width + column] : results[row * width + column];
}

SPECIALISED void multiply_dot_patch(subproduct part, packed_column *b, int height, int width) {
    int64_t whole = (part.p.k - 1) / SL_LANES;
    first_lanes last = lanes_up_to(part.p.k - whole * SL_LANES);
    sl_vector sums[DOT_SUMS];
#pragma GCC unroll 8
    for (int row = 0; row < height; row++) {
        sl_vector of_a = load_lanes(part.p.a + row * part.a_pitch + whole * SL_LANES, last);
#pragma GCC unroll 4
        for (int column = 0; column < width; column++)
            sums[row * width + column] = of_a * b[column][whole];
    }
    for (int64_t i = 0; i < whole; i++)
#pragma GCC unroll 8
        for (int row = 0; row < height; row++) {
            sl_vector of_a = in_register(sl_load_vector(part.p.a + row * part.a_pitch + i * SL_LANES));
#pragma GCC unroll 4
            for (int column = 0; column < width; column++)
                sums[row * width + column] += of_a * b[column][i];
        }
    add_lanes(sums, height * width, 1);
    store_dots(part, sums, height, width);
}

SPECIALISED void multiply_dot_strip(subproduct part, packed_column *b, int width) {
    int height = 2 * width <= DOT_WIDTH ? 8 : 4;
    for (; part.p.m >= height; skip_rows(&part, height))
        multiply_dot_patch(part, b, height, width);
    for (; part.p.m >= 2; skip_rows(&part, 2))
        multiply_dot_patch(part, b, 2, width);
    if (part.p.m == 1)
        multiply_dot_patch(part, b, 1, width);
}

// Turns SL_LANES rows at a time, which have no gaps and at most `width` columns, a power of two. Each load
// takes as many rows as fit, and spaces them `width` apart. Returns how many rows it has turned.
SPECIALISED int64_t turn_in_vectors(product p, packed_column *b, int width) {
#define SPACED(lane, columns) ((lane) / width * (columns) + (lane) % width)
#define ONE_IN_TWO(lane, which) (2 * (lane) + (which))
    lane_numbers spaced = {EACH_REAL(SPACED, (lane_number)p.n)};
    int64_t i = 0, step = SL_LANES / width * p.n;
    for (; (i + SL_LANES) * p.n - step + SL_LANES <= p.k * p.n; i += SL_LANES) {
        sl_vector rows[DOT_COLUMNS], turned[DOT_COLUMNS];
#pragma GCC unroll 8
        for (int at = 0; at < width; at++)
            rows[at] = PERMUTE(sl_load_vector(p.b + i * p.n + at * step), spaced);
#pragma GCC unroll 3
        for (int level = 0; level < __builtin_ctz(width); level++) {
#pragma GCC unroll 4
            for (int64_t at = 0; at < width / 2; at++) {
                turned[at] = SHUFFLE(rows[2 * at], rows[2 * at + 1], EACH_REAL(ONE_IN_TWO, 0));
                turned[at + width / 2] = SHUFFLE(rows[2 * at], rows[2 * at + 1], EACH_REAL(ONE_IN_TWO, 1));
            }
#pragma GCC unroll 8
            for (int at = 0; at < width; at++)
                rows[at] = turned[at];
        }
#pragma GCC unroll 8
        for (int column = 0; column < width; column++)
            b[column][i / SL_LANES] = rows[column];
    }
    return i;
}

static inline bool turns_in_vectors(const subproduct *part) {
    return SL_VECTOR_BYTES > 16 && part->b_pitch == part->p.n;
}

static void pack_columns(const subproduct *part, packed_column *b) {
    product p = part->p;
    int64_t turned = 0;
    if (turns_in_vectors(part) && DOT_COLUMNS >= 8 && p.n > 4)
        turned = turn_in_vectors(p, b, 8);
    else if (turns_in_vectors(part) && DOT_COLUMNS >= 4 && p.n > 2)
        turned = turn_in_vectors(p, b, 4);
    else if (turns_in_vectors(part) && DOT_COLUMNS >= 2)
        turned = turn_in_vectors(p, b, 2);
    for (int64_t column = 0; column < p.n && turned < p.k; column++) {
        b[column][(p.k - 1) / SL_LANES] = (sl_vector){0};
#pragma GCC unroll 4
        for (int64_t i = turned; i < p.k; i++)
            ((sl_real *)b[column])[i] = p.b[i * part->b_pitch + column];
    }
}

// Whether dots beat a vector for each row of C, by the multiply-adds and shuffles that each takes. A patch of
// dots ends by adding up its lanes.
static bool suits_dots(const subproduct *part) {
    product p = part->p;
    if (p.n > DOT_COLUMNS)
        return false;
    int64_t depth = sl_min(p.k, DOT_DEPTH), vectors = sl_divide_up(depth, SL_LANES);
    int64_t packing = turns_in_vectors(part) ? p.n * (p.n * vectors + 2 * SL_LANES) : 2 * p.n * depth;
    int64_t dots = p.m * (p.n * vectors + vectors / 2 + 2 * p.n + 4);
    return packing + dots < sl_max(p.m, 3) * (depth + 4);
}

// At most DOT_DEPTH deep.
static void multiply_by_dots(const subproduct *part) {
    product p = part->p;
    packed_column b[DOT_COLUMNS];
    pack_columns(part, b);
    // Where it takes several strips, they go a few rows at a time, which stay in L1.
    int64_t rows = p.n > DOT_WIDTH ? 8 * (DOT_DEPTH / p.k) : p.m;
    for (subproduct rest = *part; rest.p.m > 0; skip_rows(&rest, sl_min(rows, rest.p.m)))
        for (int64_t column = 0; column < p.n; column += DOT_WIDTH) {
            subproduct strip = rest;
            strip.p.m = sl_min(rows, rest.p.m), strip.p.c += column;
            if (DOT_WIDTH == 4 && p.n - column >= 4)
                multiply_dot_strip(strip, b + column, 4);
            else if (DOT_WIDTH == 4 && p.n - column == 3)
                multiply_dot_strip(strip, b + column, 3);
            else if (DOT_COLUMNS >= 2 && p.n - column >= 2)
                multiply_dot_strip(strip, b + column, 2);
            else
                multiply_dot_strip(strip, b + column, 1);
        }
}

#endif
