// What the parts of openmp/tuned share: vectors of keys, their bounds, and a task.
#ifndef SORT_KEYS_H
#define SORT_KEYS_H

#include "../common/lanes.h"

enum { LANES = SL_VECTOR_BYTES / sizeof(int32_t), LINE = 64 / sizeof(int32_t) };

typedef int32_t key_vector __attribute__((vector_size(SL_VECTOR_BYTES)));

static inline key_vector load_keys(const int32_t *from) {
    key_vector keys;
    memcpy(&keys, from, sizeof keys);
    return keys;
}

static inline void store_keys(int32_t *to, key_vector keys) {
    memcpy(to, &keys, sizeof keys);
}

// No key lies outside.
typedef struct {
    int64_t low, high;
} bounds;

static bounds bounds_of(const int32_t *keys, int64_t count) {
    int32_t low = INT32_MAX, high = INT32_MIN;
    for (int64_t i = 0; i < count; i++) {
        low = keys[i] < low ? keys[i] : low;
        high = keys[i] > high ? keys[i] : high;
    }
    return (bounds){low, high};
}

// Keys to sort, from `from` into `to`. `spare` has room for as many.
typedef struct {
    const int32_t *from;
    int32_t *to, *spare;
    int64_t count;
    bounds within;
} task;

#endif
