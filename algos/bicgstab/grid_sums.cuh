// A barrier and a sum across a grid whose blocks all run at once. Blocks are one-dimensional, of whole warps.
#ifndef BICGSTAB_GRID_SUMS_CUH
#define BICGSTAB_GRID_SUMS_CUH

#include "fused_state.h"

#include "speedlab_cuda.h"

typedef struct {
    unsigned *arrivals; // zero at the launch; it only ever counts up, so no one has to reset it
    double *subtotals;  // two sets for each block, used in turn: a slow block may still be reading
    unsigned meetings;  // that this thread has been to
} grid_barrier;

// One thread stands for its block. Release and acquire carry the whole block's writes along, because block
// barriers come before and after.
static __device__ inline void arrive_and_wait(unsigned *arrivals, unsigned everyone) {
#if __CUDA_ARCH__ >= 700
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(arrivals) : "memory");
    unsigned seen = 0;
    do
        asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(arrivals) : "memory");
    while (seen < everyone);
#else
    __threadfence();
    atomicAdd(arrivals, 1u);
    while (atomicAdd(arrivals, 0u) < everyone) {
    }
    __threadfence();
#endif
}

static __device__ inline void grid_meet(grid_barrier *barrier) {
    __syncthreads();
    if (gridDim.x == 1)
        return;
    barrier->meetings++;
    if (threadIdx.x == 0)
        arrive_and_wait(barrier->arrivals, barrier->meetings * gridDim.x);
    __syncthreads();
}

// Has all of a lane's loads in flight at once, for any grid of up to 256 blocks.
static __device__ inline double sum_subtotals(const double *subtotals) {
    enum { AT_ONCE = 8 };
    double sum = 0;
    for (unsigned first = threadIdx.x % 32; first < gridDim.x; first += 32 * AT_ONCE) {
        double held[AT_ONCE];
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            held[i] = first + 32 * i < gridDim.x ? subtotals[first + 32 * i] : 0;
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            sum += held[i];
    }
    return sl_warp_sum(sum);
}

// Every block adds the same subtotals in the same order, so all threads end with the same bits. Between the
// block's barriers, each of the sums is the job of another warp.
static __device__ inline void grid_sum(grid_barrier *barrier, double *values, int count) {
    __shared__ double of_warp[MOST_SUMS][32], totals[MOST_SUMS];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;
    double *set = barrier->subtotals + barrier->meetings % 2 * MOST_SUMS * gridDim.x;
    for (int i = 0; i < count; i++)
        values[i] = sl_warp_sum(values[i]);
    for (int i = 0; i < count && lane == 0; i++)
        of_warp[i][warp] = values[i];
    __syncthreads();
    for (int i = warp; i < count; i += warps) {
        double subtotal = sl_warp_sum(lane < warps ? of_warp[i][lane] : 0);
        if (lane == 0)
            *(gridDim.x == 1 ? &totals[i] : &set[i * gridDim.x + blockIdx.x]) = subtotal;
    }
    grid_meet(barrier);
    if (gridDim.x > 1) {
        for (int i = warp; i < count; i += warps) {
            double total = sum_subtotals(set + i * gridDim.x);
            if (lane == 0)
                totals[i] = total;
        }
        __syncthreads();
    }
    for (int i = 0; i < count; i++)
        values[i] = totals[i];
}

#endif
