// A sum over a whole grid in one launch. Clearing the total first would add a launch, which costs as much as
// reading 20 MB.
#ifndef COMMON_GRID_SUM_CUH
#define COMMON_GRID_SUM_CUH

#include "speedlab_cuda.h"

// Both are zero between launches, which must therefore not overlap.
static __device__ unsigned long long sum_so_far;
static __device__ unsigned blocks_so_far;

// On the terms of sl_block_sum, once in a one-dimensional grid. The last block to arrive stores the total.
static __device__ inline void store_grid_sum(uint64_t *total, uint64_t value) {
    value = sl_block_sum(value);
    if (threadIdx.x > 0)
        return;
    if (gridDim.x > 1) {
        atomicAdd(&sum_so_far, (unsigned long long)value);
        __threadfence();
        if (atomicInc(&blocks_so_far, gridDim.x - 1) != gridDim.x - 1)
            return;
        __threadfence();
        value = atomicExch(&sum_so_far, 0);
    }
    *total = value;
}

#endif
