// The dot products of a matrix's rows with one vector. Eight rows at a time share each load of the vector,
// give the prefetchers eight streams to run ahead on, and add up their lanes together.
#ifndef COMMON_ROW_PRODUCTS_H
#define COMMON_ROW_PRODUCTS_H

#include "lanes.h"
#include "prefetch.h"

enum { ROW_GROUP = 8, PAGE_OF_REALS = 4096 / sizeof(sl_real) };

typedef struct {
    const sl_real *first;
    int64_t rows, columns, pitch;
    bool past_cache;
} matrix_part;

// The sums of neighbouring lanes: those of `a`, and then those of `b`.
static inline sl_vector add_neighbours(sl_vector a, sl_vector b) {
#define ONE_OF_PAIR(lane, which) (2 * (lane) + (which))
    return SHUFFLE(a, b, EACH_REAL(ONE_OF_PAIR, 0)) + SHUFFLE(a, b, EACH_REAL(ONE_OF_PAIR, 1));
}

SPECIALISED void add_pairs(sl_vector *sums, int count, int apart) {
#pragma GCC unroll 8
    for (int at = 0; at < count; at += 2 * apart)
        sums[at] = add_neighbours(sums[at], sums[at + apart < count ? at + apart : at]);
}

// Adds up the lanes of each of `count` vectors, which each hold `rows_each` rows side by side.
// The first vector gets the first SL_LANES sums, and so on. Each step halves the lanes that a row takes.
SPECIALISED void add_lanes(sl_vector *sums, int count, int rows_each) {
    add_pairs(sums, count, 1);
    if (SL_LANES > 2 * rows_each)
        add_pairs(sums, count, 2);
    if (SL_LANES > 4 * rows_each)
        add_pairs(sums, count, 4);
    if (SL_LANES > 8 * rows_each)
        add_pairs(sums, count, 8);
}

// Works on `height` rows. Those beyond `a.rows` repeat the last, and their results are dropped.
SPECIALISED void multiply_row_group(matrix_part a, const sl_real *x, sl_real *y, int height, int64_t ahead) {
    const sl_real *rows[ROW_GROUP];
    sl_vector sums[ROW_GROUP];
    int64_t whole = a.columns - a.columns % SL_LANES;
    first_lanes rest = lanes_up_to(a.columns - whole);
    sl_vector last_of_x = load_lanes(x + whole, rest);
#pragma GCC unroll 8
    for (int row = 0; row < height; row++) {
        rows[row] = a.first + sl_min(row, a.rows - 1) * a.pitch;
        if (ahead)
            __builtin_prefetch(rows[row] + whole + ahead, 0, 2);
        sums[row] = whole < a.columns ? load_lanes(rows[row] + whole, rest) * last_of_x : (sl_vector){0};
    }
    for (int64_t column = 0; column < whole; column += SL_LANES) {
        if (ahead && column * sizeof *x % 64 == 0)
#pragma GCC unroll 8
            for (int row = 0; row < height; row++)
                __builtin_prefetch(rows[row] + column + ahead, 0, 2);
#pragma GCC unroll 8
        for (int row = 0; row < height; row++)
            sums[row] += sl_load_vector(rows[row] + column) * sl_load_vector(x + column);
    }
    add_lanes(sums, height, 1);
#pragma GCC unroll 4
    for (int at = 0; at < height; at += SL_LANES)
        if (at < a.rows)
            store_lanes(y + at, sums[at], lanes_up_to(sl_min(a.rows - at, SL_LANES)));
}

// With one sum, each multiply-add would wait for the last.
static inline sl_real dot_product(const sl_real *row, const sl_real *x, int64_t count) {
    enum { TURNS = 4, STEP = TURNS * SL_LANES };
    sl_vector sums[TURNS] = {0};
    int64_t at = 0;
    for (; at + STEP <= count; at += STEP)
        for (int64_t turn = 0; turn < TURNS; turn++)
            sums[turn] +=
                sl_load_vector(row + at + turn * SL_LANES) * sl_load_vector(x + at + turn * SL_LANES);
    for (; at < count; at += SL_LANES) {
        first_lanes lanes = lanes_up_to(sl_min(count - at, SL_LANES));
        sums[0] += load_lanes(row + at, lanes) * load_lanes(x + at, lanes);
    }
    sums[0] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    add_lanes(sums, 1, 1);
    return sums[0][0];
}

// Rows that share a page mislead the CPU's prefetchers, so a group of those fetches a later group. Longer
// rows fetch their own next part, across the ends of pages. A page ahead suits Xeons, whose vectors are wide;
// Zen 3 loses a tenth by it, as if the eight pages went to L1. Zen 5 is fastest left to itself.
static inline int64_t prefetch_distance(matrix_part a) {
    enum { ALONG_ROW = SL_VECTOR_BYTES == 64 ? PAGE_OF_REALS : PAGE_OF_REALS / 8 };
    if (!a.past_cache || is_wide_zen())
        return 0;
    int64_t group = ROW_GROUP * a.pitch;
    return a.pitch > (int64_t)2 * PAGE_OF_REALS ? ALONG_ROW : group * sl_divide_up(PAGE_OF_REALS, group);
}

static inline void multiply_rows(matrix_part a, const sl_real *x, sl_real *y) {
    // With no loop over the columns, the rows need no pointers of their own.
    for (; a.columns <= SL_LANES && a.rows >= SL_LANES; a.rows -= SL_LANES, y += SL_LANES) {
        first_lanes lanes = lanes_up_to(a.columns);
        sl_vector all_of_x = load_lanes(x, lanes), sums[SL_LANES];
#pragma GCC unroll 16
        for (int row = 0; row < SL_LANES; row++, a.first += a.pitch)
            sums[row] = load_lanes(a.first, lanes) * all_of_x;
        add_lanes(sums, SL_LANES, 1);
        sl_store_vector(y, sums[0]);
    }
    int64_t ahead = prefetch_distance(a);
    // A small group is fetched in the order of its addresses, which the prefetchers can follow.
    bool in_order = ROW_GROUP * a.pitch <= (int64_t)2 * PAGE_OF_REALS;
    for (; ahead && !in_order && a.rows >= ROW_GROUP;
         a.rows -= ROW_GROUP, a.first += ROW_GROUP * a.pitch, y += ROW_GROUP)
        multiply_row_group((matrix_part){a.first, ROW_GROUP, a.columns, a.pitch}, x, y, ROW_GROUP, ahead);
    for (; a.rows >= ROW_GROUP; a.rows -= ROW_GROUP, a.first += ROW_GROUP * a.pitch, y += ROW_GROUP) {
        for (int64_t at = 0; ahead && at < ROW_GROUP * a.pitch; at += 64 / sizeof *x)
            __builtin_prefetch(a.first + ahead + at, 0, 2);
        multiply_row_group((matrix_part){a.first, ROW_GROUP, a.columns, a.pitch}, x, y, ROW_GROUP, 0);
    }
    if (a.rows > 4)
        multiply_row_group(a, x, y, ROW_GROUP, 0);
    else if (a.rows > 1)
        multiply_row_group(a, x, y, 4, 0);
    else if (a.rows == 1)
        *y = dot_product(a.first, x, a.columns);
}

// With a constant number of columns, the compiler gives each row a lane.
SPECIALISED void multiply_short_rows(matrix_part a, const sl_real *restrict x, sl_real *restrict y,
                                     int columns) {
    for (int64_t row = 0; row < a.rows; row++) {
        sl_real sum = a.first[row * columns] * x[0];
        for (int column = 1; column < columns; column++)
            sum += a.first[row * columns + column] * x[column];
        y[row] = sum;
    }
}

// Two rows of 5 to 8 columns, each in its half of 16 lanes, and zeros in the lanes left over.
SPECIALISED sl_vector load_two_rows(const sl_real *rows, int columns) {
#define IN_HALVES(lane, width) ((lane) % 8 < (width) ? (lane) / 8 * (width) + (lane) % 8 : SL_LANES - 1)
    sl_vector both = load_lanes(rows, lanes_up_to((int64_t)2 * columns));
    switch (columns) {
    case 5: return SHUFFLE(both, both, EACH_REAL(IN_HALVES, 5));
    case 6: return SHUFFLE(both, both, EACH_REAL(IN_HALVES, 6));
    case 7: return SHUFFLE(both, both, EACH_REAL(IN_HALVES, 7));
    default: return both;
    }
}

// For rows of up to 8 columns. Where a vector holds two of them, adding up their lanes takes half the steps.
SPECIALISED void multiply_row_pairs(matrix_part a, const sl_real *x, sl_real *y, int columns) {
#define X_OR_ZERO(lane, width) ((lane) % 8 < (width) ? x[(lane) % 8] : 0)
    sl_vector twice_x = {EACH_REAL(X_OR_ZERO, columns)}, sums[8];
    for (; SL_LANES == 16 && a.rows >= SL_LANES; a.rows -= SL_LANES, y += SL_LANES) {
#pragma GCC unroll 8
        for (int pair = 0; pair < 8; pair++, a.first += (int64_t)2 * columns)
            sums[pair] = load_two_rows(a.first, columns) * twice_x;
        add_lanes(sums, 8, 2);
        sl_store_vector(y, sums[0]);
    }
    multiply_rows(a, x, y);
}

// The same as multiply_rows, and quicker for short rows that have no gaps between them.
static inline void multiply_matrix(matrix_part a, const sl_real *x, sl_real *y) {
    switch (a.pitch == a.columns ? a.columns : 0) {
    case 1: multiply_short_rows(a, x, y, 1); break;
    case 2: multiply_short_rows(a, x, y, 2); break;
    case 3: multiply_short_rows(a, x, y, 3); break;
    case 4: multiply_short_rows(a, x, y, 4); break;
    case 5: multiply_row_pairs(a, x, y, 5); break;
    case 6: multiply_row_pairs(a, x, y, 6); break;
    case 7: multiply_row_pairs(a, x, y, 7); break;
    case 8: multiply_row_pairs(a, x, y, 8); break;
    default: multiply_rows(a, x, y);
    }
}

#endif
