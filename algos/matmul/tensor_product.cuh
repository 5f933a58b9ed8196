// Multiplies split matrices on Hopper's tensor cores. A block stays on its multiprocessor and takes tile
// after tile of C. One thread keeps a ring of stages filled, and two groups of warps each work on 64 rows.
//
// Tensor cores truncate as they add, which over a long K costs a digit. So they sum one step only, the small
// products first, and each step's result is added in ordinary registers while the other group multiplies.
#ifndef MATMUL_TENSOR_PRODUCT_CUH
#define MATMUL_TENSOR_PRODUCT_CUH

#include "halves.cuh"
#include "repair.cuh"

enum { TILE_ROWS = 128, GROUP_THREADS = 128, TENSOR_THREADS = 3 * GROUP_THREADS, RING_BYTES = 200 << 10 };
// Beside the ring: room to align it for the swizzle, and its barriers.
enum { TENSOR_SHARED_BYTES = RING_BYTES + 2048 };

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#include "hopper.cuh"

template <int COLUMNS> struct ring {
    enum {
        A_BYTES = TILE_ROWS * LINE_BYTES,
        BYTES = A_BYTES + COLUMNS * LINE_BYTES,
        STAGES = RING_BYTES / BYTES
    };
    unsigned base, stage, phase;

    __device__ unsigned tiles() const {
        return base + stage * BYTES;
    }
    __device__ unsigned filled() const {
        return base + RING_BYTES + 16 * stage;
    }
    __device__ unsigned emptied() const {
        return filled() + 8;
    }
    __device__ void advance() {
        stage = stage + 1 == STAGES ? 0 : stage + 1;
        phase ^= stage == 0;
    }
};

// Tiles go down bands of a few rows, so that those in work at one time share their lines of A and B in L2.
static __device__ inline int2 place_of(int tile, int down, int across) {
    const int band = 12;
    int top = tile / (band * across) * band, height = min(band, down - top), within = tile - top * across;
    return make_int2(within / height, top + within % height);
}

template <int COLUMNS>
static __device__ inline void feed_tile(ring<COLUMNS> &at, halves a, halves b, int2 place) {
    const uint4 *from_a = a.chunks + (int64_t)place.y * TILE_ROWS * 8,
                *from_b = b.chunks + (int64_t)place.x * COLUMNS * 8;
    for (int step = (int)a.steps; step > 0;
         step--, at.advance(), from_a += a.lines * 8, from_b += b.lines * 8) {
        barrier_wait(at.emptied(), at.phase ^ 1);
        barrier_expect(at.filled(), at.BYTES);
        copy_to_shared(at.tiles(), from_a, at.A_BYTES, at.filled());
        copy_to_shared(at.tiles() + at.A_BYTES, from_b, at.BYTES - at.A_BYTES, at.filled());
    }
}

// The groups take turns at the tensor cores. Left alone they fall into step, and both add while those idle.
static __device__ inline void await_turn(int group) {
    asm volatile("bar.sync %0, 256;" ::"r"(1 + group) : "memory");
}

static __device__ inline void pass_turn(int group) {
    asm volatile("bar.arrive %0, 256;" ::"r"(2 - group) : "memory");
}

template <int COLUMNS>
static __device__ inline void sum_tile(ring<COLUMNS> &at, int steps, int group, float (&sums)[COLUMNS / 2]) {
    // In units of 16 bytes within a line: the second 16 of K, and the lo halves.
    const int NEXT = 2, LO = 4;
    float step_sums[COLUMNS / 2];
    for (; steps > 0; steps--, at.advance()) {
        uint64_t a = describe_tile(at.tiles() + group * at.A_BYTES / 2),
                 b = describe_tile(at.tiles() + at.A_BYTES);
        barrier_wait(at.filled(), at.phase);
        await_turn(group);
        begin_multiplying();
        multiply_add(step_sums, a + LO, b, 0);
        multiply_add(step_sums, a + LO + NEXT, b + NEXT, 1);
        multiply_add(step_sums, a, b + LO, 1);
        multiply_add(step_sums, a + NEXT, b + LO + NEXT, 1);
        multiply_add(step_sums, a, b, 1);
        multiply_add(step_sums, a + NEXT, b + NEXT, 1);
        pass_turn(group);
        finish_multiplying(step_sums);
        if (threadIdx.x % 32 == 0)
            barrier_arrive(at.emptied());
#pragma unroll
        for (int i = 0; i < COLUMNS / 2; i++)
            sums[i] += step_sums[i];
    }
}

// In two factors, since the sum of two exponents can lie beyond what one float holds.
static __device__ inline float unscale(float sum, int exponent) {
    return sum * __int_as_float((127 - exponent / 2) << 23) *
           __int_as_float((127 - (exponent - exponent / 2)) << 23);
}

// Of every eight columns a thread holds two neighbours, in `row` and in the eighth row below it.
template <int COUNT>
static __device__ inline void store_tile(product p, halves a, halves b, doubts list, int64_t row,
                                         int64_t left, const float (&sums)[COUNT]) {
    int columns = (int)sl_min(p.n - left, 2 * COUNT);
#pragma unroll
    for (int below = 0; below < 2; below++, row += 8) {
        if (row >= p.m)
            return;
        float *to = p.c + row * p.n + left;
        int of_row = a.exponents[row];
        bool in_pairs = (uintptr_t)to % 8 == 0;
        uint64_t doubted = 0;
#pragma unroll
        for (int i = 0; i < COUNT / 4; i++) {
            float first = sums[4 * i + 2 * below], second = sums[4 * i + 2 * below + 1];
            int2 of_columns = __ldg((const int2 *)(b.exponents + left + 8 * i));
            doubted |= (uint64_t)(!(fabsf(first) >= TRUSTED_FROM) | !(fabsf(second) >= TRUSTED_FROM) << 1)
                       << 2 * i;
            float2 pair =
                make_float2(unscale(first, of_row + of_columns.x), unscale(second, of_row + of_columns.y));
            if (in_pairs && 8 * i + 1 < columns) {
                *(float2 *)(to + 8 * i) = pair;
                continue;
            }
            if (8 * i < columns)
                to[8 * i] = pair.x;
            if (8 * i + 1 < columns)
                to[8 * i + 1] = pair.y;
        }
        for (; doubted; doubted &= doubted - 1) {
            int bit = __ffsll((long long)doubted) - 1, column = bit / 2 * 8 + bit % 2;
            if (column < columns)
                doubt(list, row * p.n + left + column);
        }
    }
}
#endif

template <int COLUMNS>
static __global__ void __launch_bounds__(TENSOR_THREADS, 1)
    multiply_halves(product p, halves a, halves b, doubts list) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    SL_DYNAMIC_SHARED(char, shared);
    ring<COLUMNS> at = {((unsigned)__cvta_generic_to_shared(shared) + 1023) & ~1023u, 0, 0};
    if (threadIdx.x < at.STAGES) {
        ring<COLUMNS> own = {at.base, threadIdx.x, 0};
        barrier_init(own.filled(), 1);
        barrier_init(own.emptied(), 2 * GROUP_THREADS / 32);
    }
    __syncthreads();
    int down = (int)(a.lines / TILE_ROWS), across = (int)(b.lines / COLUMNS);
    int group = __shfl_sync(0xffffffffu, threadIdx.x / GROUP_THREADS, 0);
    if (group == 2) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        for (int tile = blockIdx.x; threadIdx.x % GROUP_THREADS == 0 && tile < down * across;
             tile += gridDim.x)
            feed_tile(at, a, b, place_of(tile, down, across));
    } else {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
        if (group == 1)
            pass_turn(group);
        for (int tile = blockIdx.x; tile < down * across; tile += gridDim.x) {
            float sums[COLUMNS / 2] = {0};
            sum_tile(at, (int)a.steps, group, sums);
            int2 place = place_of(tile, down, across);
            int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
            store_tile(p, a, b, list, (int64_t)place.y * TILE_ROWS + 16 * warp + lane / 4,
                       (int64_t)place.x * COLUMNS + 2 * (lane % 4), sums);
        }
        if (group == 0)
            await_turn(group);
    }
#else
    (void)p, (void)a, (void)b, (void)list;
    __trap();
#endif
}

#endif
