// What the GPU's variants share: the counts in global memory, and a block's own in shared memory.
#ifndef HISTOGRAM_COUNTS_CUH
#define HISTOGRAM_COUNTS_CUH

#include "histogram.h"
#include "speedlab_cuda.h"

// Queues their zeroing, and returns their address.
static inline uint32_t *cleared_counts(const sl_call *call) {
    size_t bytes = histogram_slots(histogram_shape_of(call)) * sizeof(uint32_t);
    SL_CUDA(call, cudaMemsetAsync(call->data[COUNTS], 0, bytes, sl_stream(call)));
    return (uint32_t *)call->data[COUNTS];
}

// All threads of a block must call these two.
static __device__ inline void clear_own_counts(uint32_t *own, int slots) {
    for (int slot = threadIdx.x; slot < slots; slot += blockDim.x)
        own[slot] = 0;
    __syncthreads();
}

static __device__ inline void add_own_counts(uint32_t *counts, const uint32_t *own, int slots) {
    __syncthreads();
    for (int slot = threadIdx.x; slot < slots; slot += blockDim.x)
        if (own[slot])
            atomicAdd(&counts[slot], own[slot]);
}

#endif
