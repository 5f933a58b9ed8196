// Prefetching of what a loop will read some hundreds of nanoseconds later.
#ifndef COMMON_PREFETCH_H
#define COMMON_PREFETCH_H

#include "speedlab.h"

// Zen 4 and later.
static inline bool is_wide_zen(void) {
#if SL_VECTOR_BYTES == 64
    return __builtin_cpu_is("amd");
#else
    return false;
#endif
}

// A Xeon does best with the line in L2. That hint costs Zen 5 up to a third of its speed on data in L3, so
// it takes the line into L1. GCC drops calls that only prefetch, unless they are inlined.
__attribute__((always_inline)) static inline void prefetch_early(const void *address) {
    if (is_wide_zen())
        __builtin_prefetch(address, 0, 3);
    else
        __builtin_prefetch(address, 0, 2);
}

#endif
