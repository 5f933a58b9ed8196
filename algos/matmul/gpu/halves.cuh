// Splits f32 matrices into pairs of halves, a = hi + lo, laid out as the tensor cores will read them.
//
// Each line (a row of A, a column of B) is first scaled by a power of two that brings its largest element
// just under 2^15. The pair then holds 22 bits of an element, down to a floor of 2^-25.
//
// K is cut into steps of 32. For each step, every line has 128 bytes: 32 hi, then 32 lo. Within those,
// 16-byte chunks are swapped by the line's number (the 128-byte swizzle), so a tile is one plain copy into
// shared memory.
#ifndef MATMUL_HALVES_CUH
#define MATMUL_HALVES_CUH

#include "balance.cuh"
#include "tiles.cuh"

#include <cuda_fp16.h>

enum { STEP = 32, OCTETS = STEP / 8, SPLIT_THREADS = 256 };
enum { SLICES = 16, SLICE_COLUMNS = 32, SPLIT_COLUMNS = SPLIT_THREADS / OCTETS, SPLIT_STEPS = 4 };

typedef struct {
    uint4 *chunks;
    const float *factors; // along K, from balance.cuh
    int *exponents;       // by which each line was scaled
    int64_t lines, steps; // lines are padded to whole tiles
} halves;

static __device__ inline int exponent_for(float largest) {
    return min(14 - ((int)(__float_as_uint(largest) >> 23) - 127), 126);
}

// In two factors, since the sum of two exponents can lie beyond what one float holds.
static __device__ inline float unscale(float sum, int exponent) {
    return sum * __int_as_float((127 - exponent / 2) << 23) *
           __int_as_float((127 - (exponent - exponent / 2)) << 23);
}

static __device__ inline void store_octet(halves to, int64_t line, int64_t octet, const float values[8],
                                          int exponent) {
    float scale = __int_as_float((exponent + 127) << 23);
    __half2 hi[4], lo[4];
    for (int i = 0; i < 4; i++) {
        float2 pair = make_float2(values[2 * i] * scale, values[2 * i + 1] * scale);
        hi[i] = __float22half2_rn(pair);
        lo[i] = __floats2half2_rn(pair.x - __low2float(hi[i]), pair.y - __high2float(hi[i]));
    }
    uint4 *chunks = to.chunks + (octet / OCTETS * to.lines + line) * 8, bits;
    int place = (int)(octet % OCTETS ^ line % 8);
    memcpy(&bits, hi, sizeof bits);
    chunks[place] = bits;
    memcpy(&bits, lo, sizeof bits);
    chunks[place ^ OCTETS] = bits;
}

static __device__ inline void load_octet(const float *row, int64_t length, int64_t octet, float values[8]) {
    const float *from = row + 8 * octet;
    if (8 * octet + 8 <= length && sl_is_aligned(row)) {
        float4 pair[2] = {((const float4 *)from)[0], ((const float4 *)from)[1]};
        memcpy(values, pair, sizeof pair);
        return;
    }
    for (int i = 0; i < 8; i++)
        values[i] = 8 * octet + i < length ? from[i] : 0;
}

static __device__ inline void load_balanced(const float *row, const float *factors, int64_t length,
                                            int64_t octet, float values[8]) {
    float by[8];
    load_octet(row, length, octet, values);
    load_octet(factors, length, octet, by);
    for (int i = 0; i < 8; i++)
        values[i] *= by[i];
}

// The largest over the threads of a block, or with `by_lane` over those in the same lane.
static __device__ inline float block_max(float value, bool by_lane) {
    __shared__ float of_thread[SPLIT_THREADS];
    of_thread[threadIdx.x] = value;
    __syncthreads();
    for (int i = threadIdx.x % 32; i < SPLIT_THREADS; i += 32)
        value = fmaxf(value, of_thread[i]);
    for (int distance = by_lane ? 0 : 16; distance > 0; distance /= 2)
        value = fmaxf(value, __shfl_xor_sync(0xffffffffu, value, distance));
    return value;
}

// The second pass over the row comes from cache.
static __device__ inline void split_row(product p, halves a, int64_t row) {
    const float *from = p.a + row * p.k;
    int64_t length = row < p.m ? p.k : 0;
    float values[8], largest = 0;
    for (int64_t octet = threadIdx.x; 8 * octet < length; octet += SPLIT_THREADS) {
        load_balanced(from, a.factors, length, octet, values);
        for (int i = 0; i < 8; i++)
            largest = fmaxf(largest, fabsf(values[i]));
    }
    int exponent = exponent_for(block_max(largest, false));
    for (int64_t octet = threadIdx.x; octet < a.steps * OCTETS; octet += SPLIT_THREADS) {
        load_balanced(from, a.factors, length, octet, values);
        store_octet(a, row, octet, values, exponent);
    }
    if (threadIdx.x == 0)
        a.exponents[row] = exponent;
}

static __device__ inline void measure_columns(product p, const float *factors, float *maxima, int64_t group,
                                              int slice) {
    int64_t column = group * SLICE_COLUMNS + threadIdx.x % 32,
            end = column < p.n ? sl_share(p.k, slice + 1, SLICES) : 0;
    float largest = 0;
#pragma unroll 8
    for (int64_t i = sl_share(p.k, slice, SLICES) + threadIdx.x / 32; i < end; i += SPLIT_THREADS / 32)
        largest = fmaxf(largest, fabsf(p.b[i * p.n + column] * factors[i]));
    largest = block_max(largest, true);
    if (threadIdx.x < 32 && column < p.n)
        maxima[slice * p.n + column] = largest;
}

// Two jobs in one launch: a block for each row of A, then blocks that find the maxima of B's columns in
// slices.
static __global__ void __launch_bounds__(SPLIT_THREADS)
    split_a(product p, halves a, halves b, float *maxima) {
    int64_t groups = sl_divide_up(p.n, SLICE_COLUMNS), other = (int64_t)blockIdx.x - a.lines;
    join_chain();
    if (other < 0)
        split_row(p, a, blockIdx.x);
    else
        measure_columns(p, b.factors, maxima, other % groups, (int)(other / groups));
}

// Runs backwards, so that it starts on the part of B that is still in cache.
static __global__ void __launch_bounds__(SPLIT_THREADS) split_b(product p, halves b, const float *maxima) {
    int64_t groups = b.lines / SPLIT_COLUMNS, block = gridDim.x - 1 - blockIdx.x;
    int64_t column = block % groups * SPLIT_COLUMNS + threadIdx.x / OCTETS;
    int64_t first = block / groups * SPLIT_STEPS * OCTETS + threadIdx.x % OCTETS;
    float values[SPLIT_STEPS][8], largest = 0;
    join_chain();
    for (int step = 0; step < SPLIT_STEPS; step++)
        for (int i = 0; i < 8; i++) {
            int64_t row = 8 * (first + step * OCTETS) + i;
            values[step][i] = row < p.k && column < p.n ? p.b[row * p.n + column] * b.factors[row] : 0;
        }
    for (int slice = threadIdx.x % OCTETS; slice < SLICES && column < p.n; slice += OCTETS)
        largest = fmaxf(largest, maxima[slice * p.n + column]);
    for (int distance = OCTETS / 2; distance > 0; distance /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(0xffffffffu, largest, distance));
    for (int step = 0; step < SPLIT_STEPS; step++)
        if (first + step * OCTETS < b.steps * OCTETS)
            store_octet(b, column, first + step * OCTETS, values[step], exponent_for(largest));
    if (first == 0)
        b.exponents[column] = exponent_for(largest);
}

#endif
