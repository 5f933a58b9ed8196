// Divides keys into buckets by their values, each small enough for block_sort.cuh. Equal keys are alike, so
// no pass has to be stable: a key takes the next free place of its bucket, by an atomic addition.
#ifndef SORT_BUCKETS_CUH
#define SORT_BUCKETS_CUH

#include "block_sort.cuh"

// A pass tells up to DIGITS buckets apart, or as many groups of buckets.
enum { DIGITS = 256, GROUP_BITS = 7, MOST_BUCKETS = DIGITS << GROUP_BITS, COUNT_THREADS = 1024 };

// Buckets of equal width. The first and the last also take the keys beyond them.
typedef struct {
    int32_t low, high;
    unsigned scale; // 2^32 over the width; 0 for a bucket to each value
    unsigned count;
} division;

// All zero before the keys are counted.
typedef struct {
    division by;
    unsigned fullest, has_outliers, blocks_done;
} census;

typedef struct {
    census found;
    unsigned starts[MOST_BUCKETS + 1]; // the counts, until the last block has added them up
    unsigned next_in_bucket[MOST_BUCKETS], next_in_group[DIGITS];
} bucket_table;

static __device__ inline unsigned bucket_of(const division &by, int32_t key) {
    unsigned above = (unsigned)min(max(key, by.low), by.high) - (unsigned)by.low;
    return by.scale ? __umulhi(above, by.scale) : above;
}

// From a sample, which is the same in every block. The width suits the densest sixteenth of its range.
static __device__ inline division choose_division(const int32_t *keys, unsigned count, unsigned most) {
    enum { EACH = 4, PARTS = 16, TARGET = BLOCK_KEYS / 8 * 7 };
    __shared__ int in_part[PARTS];
    int32_t sample[EACH];
    for (int i = 0; i < EACH; i++)
        sample[i] = keys[(uint64_t)(count - EACH) * threadIdx.x / (COUNT_THREADS - 1) + i];
    if (threadIdx.x < PARTS)
        in_part[threadIdx.x] = 0;
    const int2 range = range_of(sample);
    const int64_t values = (int64_t)range.y - range.x + 1;
    for (int i = 0; i < EACH; i++)
        atomicAdd(in_part +
                      min((int)((float)((int64_t)sample[i] - range.x) * PARTS / (float)values), PARTS - 1),
                  1);
    __syncthreads();
    const int densest = warp_range({0, in_part[threadIdx.x % PARTS]}).y;
    const float peak = (float)count * (float)densest / (EACH * COUNT_THREADS) * PARTS / (float)values;
    const int64_t margin = values / 64 + 1;
    division by = {(int32_t)sl_max(range.x - margin, INT32_MIN),
                   (int32_t)sl_min(range.y + margin, INT32_MAX)};
    const unsigned span = (unsigned)by.high - (unsigned)by.low;
    if (span >= most) {
        float width = fmaxf(floorf(TARGET / peak), 2);
        by.scale = (unsigned)sl_min((int64_t)ceilf(0x1p32f / width), ((int64_t)(most - 1) << 32) / span);
    }
    by.count = bucket_of(by, by.high) + 1;
    return by;
}

static __device__ inline void add_up_counts(bucket_table *table, const division &by, unsigned *counts) {
    for (unsigned i = threadIdx.x; i < by.count; i += COUNT_THREADS)
        counts[i] = __ldcg(table->starts + i);
    __syncthreads();
    const unsigned each = (unsigned)sl_divide_up(by.count, COUNT_THREADS) | 1, first = threadIdx.x * each;
    const unsigned end = min(first + each, by.count);
    unsigned sum = 0;
    int32_t fullest[1] = {0};
    for (unsigned i = first; i < end; i++)
        sum += counts[i], fullest[0] = max(fullest[0], (int32_t)counts[i]);
    unsigned start = sum_of_earlier(sum);
    for (unsigned i = first; i < end; i++) {
        unsigned own = counts[i];
        counts[i] = start, start += own;
    }
    const int most = range_of(fullest).y;
    for (unsigned i = threadIdx.x; i < by.count; i += COUNT_THREADS) {
        table->starts[i] = table->next_in_bucket[i] = counts[i];
        if (i % (1 << GROUP_BITS) == 0)
            table->next_in_group[i >> GROUP_BITS] = counts[i];
    }
    if (threadIdx.x == COUNT_THREADS - 1)
        table->starts[by.count] = start, table->found.by = by, table->found.fullest = most;
}

// Shared memory holds `most` counts.
static __global__ void __launch_bounds__(COUNT_THREADS)
    count_buckets(const int32_t *__restrict__ keys, unsigned count, unsigned most, bucket_table *table) {
    enum { IN_FLIGHT = 4 };
    SL_DYNAMIC_SHARED(unsigned, counts);
    const division by = choose_division(keys, count, most);
    for (unsigned i = threadIdx.x; i < by.count; i += COUNT_THREADS)
        counts[i] = 0;
    __syncthreads();
    bool outlier = false;
    auto add = [&](int32_t key) {
        outlier |= key < by.low || key > by.high;
        atomicAdd(counts + bucket_of(by, key), 1);
    };
    const unsigned packs = count / 4, threads = gridDim.x * COUNT_THREADS;
    for (unsigned first = blockIdx.x * COUNT_THREADS + threadIdx.x; first < packs;
         first += IN_FLIGHT * threads) {
        int4 held[IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            held[i] = ((const int4 *)keys)[min(first + i * threads, packs - 1)];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            if (first + i * threads < packs)
                add(held[i].x), add(held[i].y), add(held[i].z), add(held[i].w);
    }
    if (blockIdx.x == 0 && threadIdx.x < count % 4)
        add(keys[4 * packs + threadIdx.x]);
    if (__syncthreads_or(outlier) && threadIdx.x == 0)
        table->found.has_outliers = 1;
    for (unsigned i = threadIdx.x; i < by.count; i += COUNT_THREADS)
        if (counts[i])
            atomicAdd(table->starts + i, counts[i]);
    __threadfence();
    __syncthreads();
    if (__syncthreads_or(threadIdx.x == 0 && atomicAdd(&table->found.blocks_done, 1) == gridDim.x - 1))
        add_up_counts(table, by, counts);
}

// A block orders its tile by digit in shared memory, so that it writes runs. The digit is the bucket less its
// last `shift` bits. Keys that are `grouped` come group after group, and count from the tile's first group.
static __global__ void __launch_bounds__(SORT_THREADS, 2)
    partition(const int32_t *__restrict__ from, int32_t *__restrict__ to, unsigned count, division by,
              int shift, bool grouped, unsigned *next) {
    __shared__ int32_t staged[BLOCK_KEYS];
    __shared__ unsigned places[DIGITS], moves[DIGITS], total;
    const unsigned first = blockIdx.x * BLOCK_KEYS, length = min(count - first, BLOCK_KEYS);
    int32_t keys[KEYS_EACH];
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++)
        keys[i] = __ldcs(from + first + min(i * SORT_THREADS + threadIdx.x, length - 1));
    const unsigned base = grouped ? bucket_of(by, from[first]) >> GROUP_BITS << GROUP_BITS : 0;
    auto digit_of = [=](int32_t key) { return (bucket_of(by, key) >> shift) - base; };
    next += base;
    if (threadIdx.x < DIGITS)
        places[threadIdx.x] = 0;
    __syncthreads();
    const unsigned NONE = ~0u;
    unsigned slots[KEYS_EACH]; // the rank, above the digit
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++) {
        unsigned digit = digit_of(keys[i]);
        slots[i] = NONE;
        if (i * SORT_THREADS + threadIdx.x >= length)
            continue;
        if (digit < DIGITS)
            slots[i] = atomicAdd(places + digit, 1) * DIGITS + digit;
        else
            to[atomicAdd(next + digit, 1)] = keys[i];
    }
    __syncthreads();
    const unsigned own = threadIdx.x < DIGITS ? places[threadIdx.x] : 0;
    const unsigned reserved = own ? atomicAdd(next + threadIdx.x, own) : 0, start = sum_of_earlier(own);
    if (threadIdx.x < DIGITS)
        places[threadIdx.x] = start;
    if (threadIdx.x == DIGITS)
        total = start;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++)
        if (slots[i] != NONE)
            staged[places[slots[i] % DIGITS] + slots[i] / DIGITS] = keys[i];
    if (threadIdx.x < DIGITS)
        moves[threadIdx.x] = reserved - start;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++) {
        unsigned at = i * SORT_THREADS + threadIdx.x;
        if (at < total)
            to[at + moves[digit_of(staged[at])]] = staged[at];
    }
}

// The last bucket that starts at or before `place`, from the bucket `low` on.
static __device__ inline unsigned bucket_at(const unsigned *starts, unsigned low, unsigned high,
                                            unsigned place) {
    while (low < high) {
        unsigned middle = (low + high + 1) / 2;
        if (starts[middle] <= place)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

// With a bucket to each value, the counts say all there is to say.
static __global__ void __launch_bounds__(SORT_THREADS)
    write_values(int32_t *__restrict__ to, unsigned count, division by, const unsigned *__restrict__ starts) {
    const unsigned first = blockIdx.x * BLOCK_KEYS, end = min(first + BLOCK_KEYS, count);
    unsigned bucket = bucket_at(starts, 0, by.count - 1, first);
    const unsigned last = bucket_at(starts, bucket, by.count - 1, end - 1);
    for (unsigned at = first + threadIdx.x; at < end; at += SORT_THREADS) {
        bucket = bucket_at(starts, bucket, last, at);
        to[at] = by.low + (int32_t)bucket;
    }
}

#endif
