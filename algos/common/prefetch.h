// Where CPUs differ in the help that their prefetchers need.
#ifndef COMMON_PREFETCH_H
#define COMMON_PREFETCH_H

#include "speedlab.h"

// AMD's cores with AVX-512, which are Zen 4 and later. What depends on this was measured on Zen 5.
static inline bool is_wide_zen(void) {
#if SL_VECTOR_BYTES == 64
    return __builtin_cpu_is("amd");
#else
    return false;
#endif
}

// For a line that is needed much later. A Xeon does best with it in L2. That hint costs Zen 5 up to a third
// of its speed on data in L3, so it takes the line into L1. GCC drops calls that only prefetch, unless they
// are inlined.
__attribute__((always_inline)) static inline void prefetch_early(const void *address) {
    if (is_wide_zen())
        __builtin_prefetch(address, 0, 3);
    else
        __builtin_prefetch(address, 0, 2);
}

#endif
