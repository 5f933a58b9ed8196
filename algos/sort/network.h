// Batcher's networks, which sort up to NETWORK_KEYS keys in vector registers, without a branch. The vectors
// are the rows of a table, which is sorted down its columns. So most steps compare whole rows, and need no
// shuffle.
#ifndef SORT_NETWORK_H
#define SORT_NETWORK_H

#include "keys.h"

enum { MOST_ROWS = 16, NETWORK_KEYS = MOST_ROWS * LANES };

typedef struct {
    key_vector low, high;
} pair;

SPECIALISED pair ordered(key_vector a, key_vector b) {
    // Each compiler finds the instructions for the least and the greatest in only one of these forms.
#ifdef __clang__
    key_vector less = a < b, low = (a & less) | (b & ~less), high = (b & less) | (a & ~less);
#else
    key_vector low, high;
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        low[lane] = a[lane] < b[lane] ? a[lane] : b[lane];
        high[lane] = a[lane] > b[lane] ? a[lane] : b[lane];
    }
#endif
#ifdef __AVX512F__
    // Intel's cores have one port for the least and the greatest, and two for a ^ b ^ low.
    high = __builtin_ia32_pternlogd512_mask(a, b, low, 0x96, UINT16_MAX);
#endif
    return (pair){low, high};
}

// A step compares each of a pair's keys with the one whose number differs in the bits of `flip`. Its layout
// has the lower-numbered keys in `low`, in order, and their partners in the same lanes of `high`, so that no
// lane is idle. A `flip` of LANES lays them out as in memory.
#define TOP_BIT(flip) ((flip) >= 16 ? 16 : (flip) >= 8 ? 8 : (flip) >= 4 ? 4 : (flip) >= 2 ? 2 : 1)
#define KEY_IN(lane, flip) ((lane) / TOP_BIT(flip) * TOP_BIT(flip) + (lane))
#define LANE_OF(key, flip) ((key) - (key) / TOP_BIT(flip) / 2 * TOP_BIT(flip))
#define PLACE_OF(key, flip)                                                                                  \
    (((key)&TOP_BIT(flip) ? LANES + LANE_OF((key) ^ (flip), flip) : LANE_OF(key, flip)) % (2 * LANES))
#define LOW_FROM(lane, was, flip) PLACE_OF(KEY_IN(lane, flip), was)
#define HIGH_FROM(lane, was, flip) PLACE_OF(KEY_IN(lane, flip) ^ (flip), was)
#define LAID_OUT(keys, was, flip)                                                                            \
    ((pair){SHUFFLE((keys).low, (keys).high, EACH_32_BITS(LOW_FROM, was, flip)),                             \
            SHUFFLE((keys).low, (keys).high, EACH_32_BITS(HIGH_FROM, was, flip))})
#define STEP(keys, was, flip) compared(LAID_OUT(keys, was, flip))

SPECIALISED pair compared(pair keys) {
    return ordered(keys.low, keys.high);
}

// The steps that merge sorted runs of `run` keys, but for the last, which is of a `flip` of 1. The first sets
// one run against the other backwards.
SPECIALISED pair merge_across_lanes(pair keys, int run) {
    switch (run) {
    case 2: return LAID_OUT(STEP(keys, 1, 3), 3, 1);
    case 4: keys = STEP(keys, 1, 7), keys = STEP(keys, 7, 2); break;
    case 8: keys = STEP(keys, 1, 15), keys = STEP(keys, 15, 4), keys = STEP(keys, 4, 2); break;
    default:
        keys = STEP(keys, 1, 31), keys = STEP(keys, 31, 8);
        keys = STEP(keys, 8, 4), keys = STEP(keys, 4, 2);
    }
    return LAID_OUT(keys, 2, 1);
}

SPECIALISED void order_rows(key_vector *table, int first, int second) {
    pair both = ordered(table[first], table[second]);
    table[first] = both.low, table[second] = both.high;
}

// The odd-even merge sort. The loops count levels, since GCC unrolls only those whose turns it can count.
SPECIALISED void sort_columns(key_vector *table, int levels) {
#pragma GCC unroll 4
    for (int level = 0; level < levels; level++)
#pragma GCC unroll 4
        for (int step = 0; step < levels; step++)
#pragma GCC unroll 16
            for (int row = 0; row < 1 << levels; row++) {
                int run = 1 << level, apart = run >> step;
                if (apart && !(row & apart) == !step && row % (2 * run) + apart < 2 * run)
                    order_rows(table, row, row + apart);
            }
}

// Bitonic merges of neighbouring runs of `columns` columns.
SPECIALISED void merge_columns(key_vector *table, int levels, int columns) {
    int rows = 1 << levels;
#pragma GCC unroll 8
    for (int row = 0; row < rows / 2; row++) {
        pair merged = merge_across_lanes((pair){table[row], table[rows - 1 - row]}, 2 * columns);
        table[row] = merged.low, table[rows - 1 - row] = merged.high;
    }
#pragma GCC unroll 4
    for (int level = levels - 1; level >= 0; level--)
#pragma GCC unroll 16
        for (int row = 0; row < rows; row++)
            if (!(row >> level & 1))
                order_rows(table, row, row + (1 << level));
}

// Each level interleaves pairs of rows, until the columns lie one after the other.
SPECIALISED void transpose(key_vector *table, int levels) {
#pragma GCC unroll 4
    for (int level = levels - 1; level >= 0; level--)
#pragma GCC unroll 16
        for (int row = 0; row < 1 << levels; row++)
            if (!(row >> level & 1)) {
                pair woven = LAID_OUT(((pair){table[row], table[row + (1 << level)]}), 1, LANES);
                table[row] = woven.low, table[row + (1 << level)] = woven.high;
            }
}

// The keys fill the upper half of the table, or more. A row that would reach beyond them is moved back to end
// with them, since masked loads and stores are slow on some CPUs.
SPECIALISED void sort_table(const int32_t *from, int32_t *to, int count, int levels) {
    int rows = 1 << levels;
    key_vector table[MOST_ROWS], lanes = {EACH_32_BITS(LANE_PLUS, 0)};
#pragma GCC unroll 16
    for (int row = 0, at = 0; row < rows; row++, at += LANES) {
        table[row] = load_keys(from + (row < rows / 2 ? at : sl_min(at, count - LANES)));
        key_vector repeats = lanes + (count - LANES) < at;
        if (row >= rows / 2)
            table[row] = (table[row] & ~repeats) | (repeats & INT32_MAX);
    }
    sort_columns(table, levels);
#pragma GCC unroll 4
    for (int level = 0; level < __builtin_ctz(LANES); level++)
        merge_columns(table, levels, 1 << level);
    transpose(table, levels);
#pragma GCC unroll 16
    for (int row = rows - 1, at = row * LANES; row >= 0; row--, at -= LANES) {
        int place = row < rows / 2 ? at : (int)sl_min(at, count - LANES);
        store_keys(to + place, row < rows / 2 ? table[row] : PERMUTE(table[row], lanes + (place - at)));
    }
}

static void sort_by_insertion(const int32_t *from, int32_t *to, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        int32_t key = from[i];
        int64_t place = i;
        for (; place > 0 && to[place - 1] > key; place--)
            to[place] = to[place - 1];
        to[place] = key;
    }
}

// `from` may be `to`.
__attribute__((noinline)) static void sort_by_network(const int32_t *from, int32_t *to, int count) {
    if (count > 8 * LANES)
        sort_table(from, to, count, 4);
    else if (count > 4 * LANES)
        sort_table(from, to, count, 3);
    else if (count > 2 * LANES)
        sort_table(from, to, count, 2);
    else if (count >= LANES)
        sort_table(from, to, count, 1);
    else
        sort_by_insertion(from, to, count);
}

#endif
