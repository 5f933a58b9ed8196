// Recomputes in plain f32 the elements of C for which the split's floor could matter.
//
// In scaled units an input is off by at most 2^-25 and its partner is under 2^15, so K terms stray by about
// 2^-10 sqrt(K). That is within f32's own 2^-24 sqrt(K) |c| once |c| reaches 2^15; a typical c is 2^28
// sqrt(K). A few elements fall below by cancellation. Many do if large elements of A meet only small ones of
// B.
#ifndef MATMUL_REPAIR_CUH
#define MATMUL_REPAIR_CUH

#include "matmul.h"
#include "speedlab_cuda.h"

enum { TRUSTED_FROM = 1 << 15, REPAIR_SIDE = 32, REPAIR_THREADS = REPAIR_SIDE * REPAIR_SIDE };

typedef struct {
    unsigned long long *count; // beyond `room`, all of C is recomputed
    int64_t *places;
    unsigned long long room;
} doubts;

static __device__ inline void doubt(doubts list, int64_t place) {
    unsigned long long number =
        *(volatile unsigned long long *)list.count > list.room ? list.room : atomicAdd(list.count, 1);
    if (number < list.room)
        list.places[number] = place;
}

static __device__ inline void recompute_element(product p, int64_t place) {
    const float *row = p.a + place / p.n * p.k, *column = p.b + place % p.n;
    float sum = 0;
#pragma unroll 4
    for (int64_t i = threadIdx.x; i < p.k; i += REPAIR_THREADS)
        sum += row[i] * column[i * p.n];
    sum = sl_block_sum(sum);
    if (threadIdx.x == 0)
        p.c[place] = sum;
}

static __device__ inline void recompute_tile(product p, int64_t top, int64_t left) {
    int64_t row = top + threadIdx.x / REPAIR_SIDE, column = left + threadIdx.x % REPAIR_SIDE;
    if (row >= p.m || column >= p.n)
        return;
    float sum = 0;
    for (int64_t i = 0; i < p.k; i++)
        sum += p.a[row * p.k + i] * p.b[i * p.n + column];
    p.c[row * p.n + column] = sum;
}

static __global__ void __launch_bounds__(REPAIR_THREADS) repair(product p, doubts list) {
    unsigned long long count = *list.count;
    int64_t across = sl_divide_up(p.n, REPAIR_SIDE), tiles = across * sl_divide_up(p.m, REPAIR_SIDE);
    if (count <= list.room)
        for (unsigned long long i = blockIdx.x; i < count; i += gridDim.x)
            recompute_element(p, list.places[i]);
    else
        for (int64_t tile = blockIdx.x; tile < tiles; tile += gridDim.x)
            recompute_tile(p, tile / across * REPAIR_SIDE, tile % across * REPAIR_SIDE);
}

#endif
