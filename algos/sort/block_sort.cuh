// Sorts up to 8,192 keys in one block. The keys are counted into as many bins, spread over their own range,
// so most have a bin to themselves. A key then finds its place by looking at the few others in its bin.
#ifndef SORT_BLOCK_SORT_CUH
#define SORT_BLOCK_SORT_CUH

#include "speedlab_cuda.h"

enum { SORT_THREADS = 512, KEYS_EACH = 16, BLOCK_KEYS = SORT_THREADS * KEYS_EACH };

// The sum over the threads before this one. The whole block must call this.
static __device__ inline unsigned sum_of_earlier(unsigned own) {
    __shared__ unsigned of_warp[32];
    const unsigned lane = threadIdx.x % 32;
    unsigned sum = own;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        unsigned before = __shfl_up_sync(0xffffffffu, sum, distance);
        sum += lane >= distance ? before : 0;
    }
    if (lane == 31)
        of_warp[threadIdx.x / 32] = sum;
    __syncthreads();
    return sum - own + sl_warp_sum(lane < threadIdx.x / 32 ? of_warp[lane] : 0);
}

static __device__ inline int2 warp_range(int2 range) {
#if __CUDA_ARCH__ >= 800
    return {__reduce_min_sync(0xffffffffu, range.x), __reduce_max_sync(0xffffffffu, range.y)};
#else
    for (int distance = 16; distance > 0; distance /= 2)
        range = {min(range.x, __shfl_xor_sync(0xffffffffu, range.x, distance)),
                 max(range.y, __shfl_xor_sync(0xffffffffu, range.y, distance))};
    return range;
#endif
}

// The least and the greatest over the block, in every thread.
template <int COUNT> static __device__ inline int2 range_of(const int32_t (&keys)[COUNT]) {
    __shared__ int2 of_warp[32];
    int2 range = {keys[0], keys[0]};
#pragma unroll
    for (int i = 1; i < COUNT; i++)
        range = {min(range.x, keys[i]), max(range.y, keys[i])};
    range = warp_range(range);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = range;
    __syncthreads();
    return warp_range(of_warp[min(threadIdx.x % 32, blockDim.x / 32 - 1)]);
}

// A bitonic network, for keys that crowd into a few bins. All its exchanges put the lesser key first, so any
// count will do.
static __device__ __noinline__ void sort_by_network(int32_t *keys, int count) {
    for (int run = 2; run < 2 * count; run *= 2)
        for (int apart = run / 2; apart > 0; apart /= 2) {
            for (int i = threadIdx.x; i < count; i += SORT_THREADS) {
                int other = i ^ (apart == run / 2 ? run - 1 : apart);
                if (i < other && other < count && keys[other] < keys[i]) {
                    int32_t greater = keys[i];
                    keys[i] = keys[other], keys[other] = greater;
                }
            }
            __syncthreads();
        }
}

// A bin is 16 bits, and the bins of a thread are whole 16-byte packs.
enum {
    BINS = BLOCK_KEYS,
    BIN_PACKS = BINS / 8 / SORT_THREADS,
    BLOCK_SORT_BYTES = 4 * BLOCK_KEYS + 2 * BINS + 16
};

// Turns the bins' counts into their starts. Returns whether any holds so many that searching it would be
// slow.
static __device__ inline bool find_starts(uint4 *bins) {
    const unsigned CROWDED_BITS = 0xffc0ffc0;
    unsigned pairs[4 * BIN_PACKS], sum = 0, any = 0;
#pragma unroll
    for (int i = 0; i < BIN_PACKS; i++)
        ((uint4 *)pairs)[i] = bins[threadIdx.x * BIN_PACKS + i];
#pragma unroll
    for (unsigned pair : pairs)
        sum += pair, any |= pair;
    unsigned start = sum_of_earlier((sum & 0xffff) + (sum >> 16));
#pragma unroll
    for (unsigned &pair : pairs) {
        unsigned both = pair * 0x10001 >> 16;
        pair = start * 0x10001 + (pair << 16);
        start += both;
    }
#pragma unroll
    for (int i = 0; i < BIN_PACKS; i++)
        bins[threadIdx.x * BIN_PACKS + i] = ((uint4 *)pairs)[i];
    if (threadIdx.x == SORT_THREADS - 1)
        bins[BINS / 8].x = start;
    return __syncthreads_or(any & CROWDED_BITS);
}

static __device__ inline void sort_in_block(const int32_t *from, int32_t *to, int count) {
    SL_DYNAMIC_SHARED(int32_t, placed);
    unsigned *pairs = (unsigned *)placed + BLOCK_KEYS;
    const uint16_t *starts = (const uint16_t *)pairs;
    int32_t keys[KEYS_EACH];
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++)
        keys[i] = from[min(i * SORT_THREADS + (int)threadIdx.x, count - 1)];
#pragma unroll
    for (int i = 0; i < BIN_PACKS; i++)
        ((uint4 *)pairs)[i * SORT_THREADS + threadIdx.x] = uint4{};
    const int2 range = range_of(keys);
    const unsigned span = (unsigned)range.y - (unsigned)range.x;
    const bool exact = span < BINS;
    const unsigned scale = exact ? 0 : (unsigned)(0x1p32f * (BINS - 1) / (float)span);
    auto bin_of = [=](int32_t key) {
        unsigned above = (unsigned)key - (unsigned)range.x;
        return exact ? above : __umulhi(above, scale);
    };
    unsigned ranks[KEYS_EACH / 2] = {};
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++)
        if (i * SORT_THREADS + threadIdx.x < count) {
            unsigned bin = bin_of(keys[i]), shift = bin % 2 * 16;
            ranks[i / 2] |= (atomicAdd(pairs + bin / 2, 1u << shift) >> shift & 0xffff) << i % 2 * 16;
        }
    __syncthreads();
    const bool crowded = find_starts((uint4 *)pairs);
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++)
        if (i * SORT_THREADS + threadIdx.x < count)
            placed[starts[bin_of(keys[i])] + (ranks[i / 2] >> i % 2 * 16 & 0xffff)] = keys[i];
    __syncthreads();
    if (crowded && !exact)
        sort_by_network(placed, count);
#pragma unroll 2
    for (int at = threadIdx.x; at < count; at += SORT_THREADS) {
        const int32_t key = placed[at];
        int place = at;
        if (!exact && !crowded) {
            const unsigned bin = bin_of(key);
            const int end = starts[bin + 1];
            place = starts[bin];
#pragma unroll 1
            for (int other = place; other < end; other++)
                place += (int64_t)placed[other] < (int64_t)key + (other < at);
        }
        to[place] = key;
    }
}

#endif
