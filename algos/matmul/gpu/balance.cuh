// Scaling A's rows and B's columns cannot help where the large elements of A meet only small ones of B. So
// column k of A is first multiplied by a power of two, and row k of B divided by it, which leaves C as it is.
// Any powers give the right product, so a sample of each column and row is enough to choose them.
#ifndef MATMUL_BALANCE_CUH
#define MATMUL_BALANCE_CUH

#include "../../common/product/product.h"
#include "chain.cuh"

enum { BALANCE_THREADS = 1024 };

typedef struct {
    sl_real *of_a, *of_b; // a factor for each k
} balance;

static inline balance place_balance(sl_layout *layout, int64_t k) {
    sl_real *of_a = (sl_real *)sl_place(layout, k, sizeof(sl_real));
    return {of_a, (sl_real *)sl_place(layout, k, sizeof(sl_real))};
}

// By how many powers of two A's column exceeds B's row, or NaN if either looks empty. A whole warp calls it.
static __device__ inline float imbalance_at(const product &p, int64_t k) {
    int lane = threadIdx.x % 32;
    sl_real a = fabs(p.a[p.m * lane / 32 * p.k + k]);
    sl_real b = fabs(p.b[k * p.n + sl_min(p.n * (lane / 8) / 4 + lane % 8, p.n - 1)]);
    for (int distance = 16; distance > 0; distance /= 2) {
        a = fmax(a, __shfl_xor_sync(0xffffffffu, a, distance));
        b = fmax(b, __shfl_xor_sync(0xffffffffu, b, distance));
    }
    return a > 0 && b > 0 ? (float)(logb(a) - logb(b)) : NAN;
}

// Over the lanes that hold a number.
static __device__ inline float warp_mean(float value) {
    return sl_warp_sum(isfinite(value) ? value : 0) / sl_warp_sum((float)isfinite(value));
}

// Samples differ by chance, and factors that follow chance would cost bits. So all are 1 unless the imbalance
// varies widely, which every block judges alike from the same 32 values of k. Also clears `to_clear`.
static __global__ void __launch_bounds__(BALANCE_THREADS)
    choose_balance(product p, balance factors, unsigned long long *to_clear) {
    const float WIDE_DEVIATION = 4, MOST = 60;
    __shared__ float sampled[32];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    join_chain();
    float own = imbalance_at(p, p.k * warp / 32);
    if (lane == 0)
        sampled[warp] = own;
    __syncthreads();
    float mean = warp_mean(sampled[lane]);
    if (warp_mean(fabsf(sampled[lane] - mean)) > WIDE_DEVIATION)
        for (int64_t k = blockIdx.x * 32 + warp; k < p.k; k += gridDim.x * 32) {
            float excess = (imbalance_at(p, k) - mean) / 2;
            int power = isfinite(excess) ? (int)rintf(fminf(fmaxf(excess, -MOST), MOST)) : 0;
            if (lane == 0)
                factors.of_a[k] = ldexp((sl_real)1, -power), factors.of_b[k] = ldexp((sl_real)1, power);
        }
    else
        SL_GRID_STRIDE (k, p.k)
            factors.of_a[k] = factors.of_b[k] = 1;
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *to_clear = 0;
}

static inline void launch_balance(const sl_call *call, const product &p, const balance &factors,
                                  unsigned long long *to_clear) {
    unsigned grid = (unsigned)sl_min(sl_divide_up(p.k, 32), sl_cuda_device()->multiprocessors);
    SL_LAUNCH(call, choose_balance, grid, BALANCE_THREADS, 0, p, factors, to_clear);
}

#endif
