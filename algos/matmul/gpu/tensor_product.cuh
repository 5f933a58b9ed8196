// Multiplies split matrices on Hopper's tensor cores.
//
// Tensor cores truncate as they add, which over a long K costs a digit. So they sum one step only, the small
// products first, and each step's result is added in ordinary registers while the other group multiplies.
#ifndef MATMUL_TENSOR_PRODUCT_CUH
#define MATMUL_TENSOR_PRODUCT_CUH

#include "halves.cuh"
#include "repair.cuh"
#include "ring.cuh"

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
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
        end_multiplying();
        await_products(step_sums);
        if (threadIdx.x % 32 == 0)
            barrier_arrive(at.emptied());
#pragma unroll
        for (int i = 0; i < COLUMNS / 2; i++)
            sums[i] += step_sums[i];
    }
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
    const int BAND = 12;
    ring<COLUMNS> at = open_ring<COLUMNS>(1);
    join_chain();
    __syncthreads();
    int down = (int)(a.lines / TILE_ROWS), across = (int)(b.lines / COLUMNS);
    int group = __shfl_sync(0xffffffffu, threadIdx.x / GROUP_THREADS, 0);
    if (group == 2) {
        give_up_registers();
        for (int tile = blockIdx.x; threadIdx.x % GROUP_THREADS == 0 && tile < down * across;
             tile += gridDim.x)
            feed_tile(at, a, b, place_of(tile, down, across, BAND));
    } else {
        take_registers();
        if (group == 1)
            pass_turn(group);
        for (int tile = blockIdx.x; tile < down * across; tile += gridDim.x) {
            float sums[COLUMNS / 2] = {0};
            sum_tile(at, (int)a.steps, group, sums);
            int2 place = place_of(tile, down, across, BAND);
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
