// Parts keys into those up to a pivot and those above it, a vector at a time and without a branch.
#ifndef SORT_PARTITION_H
#define SORT_PARTITION_H

#include "keys.h"

// Narrower vectors have no instruction for it, and go a key at a time.
enum { PARTS_IN_VECTORS = SL_VECTOR_BYTES >= 32 };

#if defined(__AVX512F__)
static inline unsigned lanes_above(key_vector keys, key_vector pivot) {
    enum { NOT_LESS_OR_EQUAL = 6 };
    return __builtin_ia32_cmpd512_mask(keys, pivot, NOT_LESS_OR_EQUAL, UINT16_MAX);
}

// The keys of these lanes come first. This stays in a register, since AMD's cores compress to memory slowly.
static inline key_vector compressed(key_vector keys, unsigned lanes) {
    return __builtin_ia32_compresssi512_mask(keys, keys, (uint16_t)lanes);
}
#elif defined(__AVX2__)
static inline unsigned lanes_above(key_vector keys, key_vector pivot) {
    return (unsigned)__builtin_ia32_movmskps256((sl_vector)(keys > pivot));
}

// For each set of lanes, their numbers.
static key_vector lanes_in[1 << LANES];

__attribute__((constructor)) static void list_lanes(void) {
    for (int lanes = 0; lanes < 1 << LANES; lanes++)
        for (int lane = 0, found = 0; lane < LANES; lane++)
            if (lanes >> lane & 1)
                lanes_in[lanes][found++] = lane;
}

static inline key_vector compressed(key_vector keys, unsigned lanes) {
    return __builtin_ia32_permvarsi256(keys, lanes_in[lanes]);
}
#endif

typedef struct {
    int32_t *lows, *highs;
} targets;

#ifdef __AVX2__
// Of the lanes that are `wanted`. It stores a whole vector on each side.
static inline void part_vector(key_vector keys, unsigned wanted, key_vector pivot, targets *next) {
    enum { AHEAD = 8 * LINE };
    unsigned above = lanes_above(keys, pivot) & wanted;
    int64_t highs = __builtin_popcount(above);
    __builtin_prefetch(next->lows + AHEAD, 1);
    __builtin_prefetch(next->highs + AHEAD, 1);
    store_keys(next->lows, compressed(keys, above ^ wanted));
    store_keys(next->highs, compressed(keys, above));
    next->lows += __builtin_popcount(wanted) - highs;
    next->highs += highs;
}
#endif

// Returns how many keys are low. Either target may be `from`, and nothing is written beyond `count` keys of
// either.
static int64_t partition(const int32_t *from, int64_t count, int32_t pivot, targets to) {
    targets next = to;
#ifdef __AVX2__
    if (count >= LANES) {
        const unsigned all = (1u << LANES) - 1;
        key_vector pivots = (key_vector){0} + pivot;
        int64_t i = 0;
#pragma GCC unroll 2
        for (; i + 2 * LANES <= count; i += LANES)
            part_vector(load_keys(from + i), all, pivots, &next);
        // The odd keys go before the last whole vector, whose stores then end within the targets.
        key_vector whole = load_keys(from + i), odd = load_keys(from + count - LANES);
        part_vector(odd, all & ~(all >> (count - i - LANES)), pivots, &next);
        part_vector(whole, all, pivots, &next);
        return next.lows - to.lows;
    }
#endif
    for (int64_t i = 0; i < count; i++) {
        int32_t key = *next.lows = *next.highs = from[i];
        next.lows += key <= pivot;
        next.highs += key > pivot;
    }
    return next.lows - to.lows;
}

#endif
