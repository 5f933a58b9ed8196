// One thread's quicksort. The low keys of each partition go to where they belong and the high ones to a spare
// array, so both are written forwards, and the spare's start stays in cache.
#ifndef SORT_QUICKSORT_H
#define SORT_QUICKSORT_H

#include "counting.h"
#include "network.h"
#include "partition.h"

// Leaves the low keys in `keys`, and returns the high ones. Those must be done first, as they hold the spare.
static inline task split_off_highs(task *keys, int64_t pivot) {
    int64_t lows = partition(keys->from, keys->count, (int32_t)pivot, (targets){keys->to, keys->spare});
    task highs = {
        keys->spare, keys->to + lows, keys->spare, keys->count - lows, {pivot + 1, keys->within.high}};
    *keys = (task){keys->to, keys->to, keys->spare, lows, {keys->within.low, pivot}};
    return highs;
}

// One key from each of `size` equal parts, at steps of the golden ratio, which follow no period in the data.
static void draw_sample(const int32_t *keys, int64_t count, int32_t *sample, int64_t size) {
    int64_t part = count / size, reach = sl_min(part, UINT32_MAX);
    for (int64_t i = 0; i < size; i++)
        sample[i] = keys[i * part + (int64_t)((uint64_t)reach * ((uint32_t)i * 0x9e3779b9u) >> 32)];
}

static int64_t sampled_pivot(const task *keys) {
    int32_t sample[2 * LANES];
    draw_sample(keys->from, keys->count, sample, 2 * LANES);
    sort_by_network(sample, sample, 2 * LANES);
    return sl_min(sample[LANES], keys->within.high - 1);
}

// If the keys are spread evenly, this leaves each side a whole number of nearly full networks.
static inline int64_t interpolated_pivot(const task *keys) {
    enum { FULL = NETWORK_KEYS - NETWORK_KEYS / 16 };
    int64_t range = keys->within.high - keys->within.low;
    if (keys->count > 64 * FULL)
        return keys->within.low + range / 2;
    int64_t networks = sl_divide_up(keys->count, FULL);
    double share = networks == 2 && keys->count < FULL * 3 / 2 ? FULL / (double)keys->count
                                                               : (double)(networks / 2) / (double)networks;
    return keys->within.low + (int64_t)((double)range * share);
}

static bool suits_counting(const task *keys) {
    int64_t range = keys->within.high - keys->within.low;
    return range < MOST_VALUES && 2 * range < keys->count;
}

// A sample costs as much as partitioning some hundred keys, so it is drawn only after a guess has failed.
// Every other pivot narrows the bounds by a fixed share, which limits the depth whatever the keys.
// NOLINTNEXTLINE(misc-no-recursion)
static void quicksort(task keys, bool samples) {
    while (keys.count > NETWORK_KEYS) {
        if (samples)
            keys.within = bounds_of(keys.from, keys.count);
        int64_t count = keys.count;
        if (suits_counting(&keys)) {
            sort_by_counting(&keys);
            return;
        }
        task highs = split_off_highs(&keys, samples ? sampled_pivot(&keys) : interpolated_pivot(&keys));
        int64_t too_many = count > 2 * NETWORK_KEYS ? count - count / 4 : count;
        quicksort(highs, !samples && highs.count >= too_many);
        samples = !samples && keys.count >= too_many;
    }
    sort_by_network(keys.from, keys.to, keys.count);
}

// Finds the least and the greatest key, unless the first few show that the bounds are nearly those already.
static void sort_alone(task keys) {
    bounds first = bounds_of(keys.from, sl_min(keys.count, 4 * LANES));
    if (keys.count > NETWORK_KEYS && 4 * (first.high - first.low) < 3 * (keys.within.high - keys.within.low))
        keys.within = bounds_of(keys.from, keys.count);
    if (PARTS_IN_VECTORS || keys.count <= 2 * NETWORK_KEYS || suits_counting(&keys))
        quicksort(keys, false);
    else
        sort_by_bytes(keys);
}

#endif
