// Sorting by counts: of whole keys where they take few values, or else of one byte after another.
#ifndef SORT_COUNTING_H
#define SORT_COUNTING_H

#include "keys.h"

// Twelve bits' worth, and a margin.
enum { MOST_VALUES = 5120, FEW_VALUES = 8 };

// With few values, each increment would wait for the last. Comparing vectors with each value is quicker.
// Returns how many keys it has counted.
static int64_t count_few(const int32_t *keys, int64_t count, bounds within, int64_t *restrict counts) {
    enum { AT_ONCE = 4 };
    int64_t whole = count - count % LANES;
    for (int64_t first = within.low; first <= within.high; first += AT_ONCE) {
        key_vector found[AT_ONCE] = {0};
        for (int64_t i = 0; i < whole; i += LANES)
            for (int value = 0; value < AT_ONCE; value++)
                found[value] -= load_keys(keys + i) == (int32_t)(first + value);
        for (int64_t value = 0; value < sl_min(AT_ONCE, within.high + 1 - first); value++)
            for (int lane = 0; lane < LANES; lane++)
                counts[first - within.low + value] += found[value][lane];
    }
    return whole;
}

// Fills in a count for each value within the bounds. Gives up, with false, at a key outside them.
static bool count_keys(const int32_t *keys, int64_t count, bounds within, int64_t *restrict counts) {
    enum { BLOCK = 2048 };
    memset(counts, 0, (size_t)(within.high - within.low + 1) * sizeof *counts);
    for (int64_t begin = 0; begin < count; begin += BLOCK) {
        int64_t end = sl_min(begin + BLOCK, count);
        bounds found = bounds_of(keys + begin, end - begin);
        if (found.low < within.low || found.high > within.high)
            return false;
        for (int64_t i = end; i < sl_min(end + BLOCK, count); i += LINE)
            __builtin_prefetch(keys + i, 0, 2);
        int64_t counted = begin;
        if (found.high - found.low < FEW_VALUES)
            counted += count_few(keys + begin, end - begin, found, counts + (found.low - within.low));
#pragma GCC unroll 8
        for (int64_t i = counted; i < end; i++)
            counts[keys[i] - within.low]++;
    }
    return true;
}

// Writes the sorted keys from `begin` to `end`. A vector that runs past its value's keys is written over.
static void write_counted(const int64_t *counts, int64_t low, int32_t *to, int64_t begin, int64_t end) {
    for (int64_t value = 0, stop = 0; begin < end; value++) {
        int32_t key = (int32_t)(low + value);
        stop = sl_min(stop + counts[value], end);
        if (stop < begin)
            continue;
        if (stop + LANES > end) {
            for (; begin < stop; begin++)
                to[begin] = key;
            continue;
        }
        do
            store_keys(to + begin, (key_vector){0} + key);
        while ((begin += LANES) < stop);
        begin = stop;
    }
}

// Not inlined, which keeps the counts out of a recursive caller's frame.
__attribute__((noinline)) static void sort_by_counting(const task *keys) {
    int64_t counts[MOST_VALUES];
    counts[0] = keys->count;
    if (keys->within.low < keys->within.high)
        count_keys(keys->from, keys->count, keys->within, counts);
    write_counted(counts, keys->within.low, keys->to, 0, keys->count);
}

// Radix sort from the lowest byte. `from` may be `to`.
static void sort_by_bytes(task keys) {
    enum { BYTES = sizeof(int32_t), VALUES = UINT8_MAX + 1 };
    int64_t next[BYTES][VALUES] = {0};
    uint32_t low = (uint32_t)keys.within.low;
    for (int64_t i = 0; i < keys.count; i++)
        for (int byte = 0; byte < BYTES; byte++)
            next[byte][(uint8_t)(((uint32_t)keys.from[i] - low) >> 8 * byte)]++;
    for (int byte = 0; byte < (keys.within.high - keys.within.low > UINT16_MAX ? BYTES : 2); byte++) {
        for (int64_t value = 0, sum = 0; value < VALUES; value++) {
            sum += next[byte][value];
            next[byte][value] = sum - next[byte][value];
        }
        int32_t *target = byte % 2 ? keys.to : keys.spare;
        for (int64_t i = 0; i < keys.count; i++)
            target[next[byte][(uint8_t)(((uint32_t)keys.from[i] - low) >> 8 * byte)]++] = keys.from[i];
        keys.from = target;
    }
}

#endif
