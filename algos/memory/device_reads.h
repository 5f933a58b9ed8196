// The visits of memory.h on the GPU, where neighbouring threads make neighbouring visits. The variants differ
// only in how they read a word.
#ifndef DEVICE_READS_H
#define DEVICE_READS_H

#include "memory.h"
#include "speedlab_cuda.h"

// `read(start, offset)` gives a word of a slice. Counts and offsets have 32 bits, so that they cost little.
template <typename Reader>
static __device__ inline void sum_visits(const memory_pattern &pattern, uint32_t *total, Reader read) {
    int64_t threads = (int64_t)gridDim.x * blockDim.x, first = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    uint32_t span = (uint32_t)pattern.span, offset = (uint32_t)(first * pattern.stride % span);
    uint32_t step = (uint32_t)(threads * pattern.stride % span), sum = 0;
#pragma unroll 2
    for (int64_t visit = first; visit < pattern.visits; visit += threads) {
#pragma unroll
        for (int slice = 0; slice < SLICES; slice++)
            sum += read(pattern.starts[slice], offset);
        offset += step;
        offset -= offset >= span ? span : 0;
    }
    sl_add_block_to(total, sum);
}

static inline const char *reads_unsupported(const sl_call *call) {
    if (pattern_of(call)->span > INT32_MAX)
        return "reads tables of less than 64 GiB; use a smaller size";
    return only_reads(call) ? only_reads(call) : sl_needs_whole_warps(call);
}

#endif
