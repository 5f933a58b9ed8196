// Recomputes in plain f32 the elements of C for which the split's floor could matter.
//
// In scaled units an input is off by at most 2^-25 and its partner is under 2^15, so K terms stray by about
// 2^-10 sqrt(K). That is within f32's own 2^-24 sqrt(K) |c| once |c| reaches 2^15; a typical c is 2^28
// sqrt(K). A few elements fall below by cancellation. Many do if C is largely zero, or if large elements of A
// meet only small ones of B in a way that balance.cuh cannot undo.
#ifndef MATMUL_REPAIR_CUH
#define MATMUL_REPAIR_CUH

#include "../../common/product/thin.cuh"
#include "chain.cuh"

enum { TRUSTED_FROM = 1 << 15 };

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

// By a warp, or by the whole block.
static __device__ inline void recompute_element(const product &p, int64_t place, int team) {
    const float *row = p.a + place / p.n * p.k, *column = p.b + place % p.n;
    float sum = 0;
#pragma unroll 8
    for (int64_t i = threadIdx.x % team; i < p.k; i += team)
        sum += row[i] * column[i * p.n];
    sum = team == 32 ? sl_warp_sum(sum) : sl_block_sum(sum);
    if (threadIdx.x % team == 0)
        p.c[place] = sum;
}

static __global__ void __launch_bounds__(PRODUCT_THREADS, 2) repair(product p, doubts list) {
    join_chain();
    const unsigned long long count = *list.count;
    if (count <= list.room) {
        const int team = count <= 2 * gridDim.x ? PRODUCT_THREADS : 32, teams = PRODUCT_THREADS / team;
        for (unsigned long long i = blockIdx.x * teams + threadIdx.x / team; i < count;
             i += gridDim.x * teams)
            recompute_element(p, list.places[i], team);
        return;
    }
    const int ROWS = 64, COLUMNS = 128;
    const int64_t across = sl_divide_up(p.n, COLUMNS);
    for (int64_t tile = blockIdx.x; tile < across * sl_divide_up(p.m, ROWS); tile += gridDim.x)
        multiply_thin_tile<8, 4>(p, {8, 4, 5, 0},
                                 {tile / across * ROWS, tile % across * COLUMNS, 0, p.k, p.c});
}

#endif
