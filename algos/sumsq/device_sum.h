// For kernels whose threads all add to one total: those of sumsq, pi and memory.
#ifndef DEVICE_SUM_H
#define DEVICE_SUM_H

#include "speedlab_cuda.h"

// Queues the zeroing of a buffer's one number, and returns its address.
template <typename T = uint64_t> static inline T *cleared_total(const sl_call *call, int buffer) {
    SL_CUDA(call, cudaMemsetAsync(call->data[buffer], 0, sizeof(T), sl_stream(call)));
    return (T *)call->data[buffer];
}

static __device__ inline void add_to(uint32_t *total, uint32_t value) {
    atomicAdd(total, value);
}

static __device__ inline void add_to(uint64_t *total, uint64_t value) {
    atomicAdd((unsigned long long *)total, (unsigned long long)value);
}

// One atomic addition for the block, which must be of whole warps. All its threads must call this.
template <typename T> static __device__ inline void add_block_to(T *total, T value) {
    value = sl_block_sum(value);
    if (threadIdx.x == 0)
        add_to(total, value);
}

// The `unsupported` of a variant that calls add_block_to.
static inline const char *needs_whole_warps(const sl_call *call) {
    return call->block.x % 32 ? "needs a block of whole warps; use a multiple of 32" : NULL;
}

// The spec's grid, or as many blocks as the GPU can hold at once. More would only mean more sums to add up.
static inline dim3 resident_grid(const sl_call *call, int64_t count) {
    const sl_cuda_limits *device = sl_cuda_device();
    int64_t resident =
        (int64_t)device->multiprocessors * (device->threads_per_multiprocessor / call->block.x);
    return call->grid.x ? sl_grid(call, count) : dim3((unsigned)sl_min(sl_grid(call, count).x, resident));
}

#endif
