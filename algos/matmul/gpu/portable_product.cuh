// Multiplies split matrices on any card's tensor cores, through WMMA. As in tensor_product.cuh, they sum one
// step only, the small products first. The next step waits in registers meanwhile.
#ifndef MATMUL_PORTABLE_PRODUCT_CUH
#define MATMUL_PORTABLE_PRODUCT_CUH

#include "halves.cuh"
#include "repair.cuh"

#include <mma.h>

// A block has a square tile, and each of its eight warps 4 x 2 fragments of it.
enum { PORTABLE_SIDE = 128, PORTABLE_THREADS = 256 };

#if __CUDA_ARCH__ >= 700
namespace wmma = nvcuda::wmma;
typedef wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum_fragment;

// A line in shared memory is not swizzled, but padded by a chunk. The tile's rows come before its columns.
enum { LINE_CHUNKS = LINE_BYTES / 16, PADDED_CHUNKS = LINE_CHUNKS + 1, PADDED_HALVES = 8 * PADDED_CHUNKS };

// The four fragments of 16 lines are two of hi, and then two of lo.
template <typename F> static __device__ inline void load_fragments(F (&parts)[4], const uint4 *line) {
#pragma unroll
    for (int i = 0; i < 4; i++)
        wmma::load_matrix_sync(parts[i], (const __half *)line + 16 * i, PADDED_HALVES);
}

static __device__ inline void sum_step(const uint4 *rows, const uint4 *columns, sum_fragment (&sums)[4][2]) {
    wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> b[2][4];
#pragma unroll
    for (int j = 0; j < 2; j++)
        load_fragments(b[j], columns + 16 * j * PADDED_CHUNKS);
#pragma unroll
    for (int i = 0; i < 4; i++) {
        wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a[4];
        load_fragments(a, rows + 16 * i * PADDED_CHUNKS);
#pragma unroll
        for (int j = 0; j < 2; j++) {
            sum_fragment step;
            wmma::fill_fragment(step, 0);
#pragma unroll
            for (int part = 0; part < 4; part++)
                wmma::mma_sync(step, a[part], b[j][part ^ 2], step);
            wmma::mma_sync(step, a[0], b[j][0], step);
            wmma::mma_sync(step, a[1], b[j][1], step);
#pragma unroll
            for (int at = 0; at < step.num_elements; at++)
                sums[i][j].x[at] += step.x[at];
        }
    }
}

// WMMA does not say which element a thread holds, so 16 rows of a warp's sums pass through shared memory.
static __device__ inline void store_fragments(const product &p, const halves &a, const halves &b, doubts list,
                                              int64_t top, int64_t left, const sum_fragment (&sums)[2],
                                              float *passage) {
    __syncwarp();
    wmma::store_matrix_sync(passage, sums[0], 32, wmma::mem_row_major);
    wmma::store_matrix_sync(passage + 16, sums[1], 32, wmma::mem_row_major);
    __syncwarp();
    const int64_t column = left + threadIdx.x % 32;
#pragma unroll 4
    for (int row = 0; row < sl_min(p.m - top, 16) && column < p.n; row++) {
        float sum = passage[32 * row + threadIdx.x % 32];
        p.c[(top + row) * p.n + column] = unscale(sum, a.exponents[top + row] + b.exponents[column]);
        if (!(fabsf(sum) >= TRUSTED_FROM))
            doubt(list, (top + row) * p.n + column);
    }
}
#endif

static __global__ void __launch_bounds__(PORTABLE_THREADS)
    multiply_halves_anywhere(product p, halves a, halves b, doubts list) {
#if __CUDA_ARCH__ >= 700
    enum { AT_ONCE = PORTABLE_THREADS / LINE_CHUNKS, EACH = PORTABLE_SIDE / AT_ONCE };
    __shared__ __align__(32) uint4 staged[2 * PORTABLE_SIDE][PADDED_CHUNKS];
    const int2 place =
        place_of(blockIdx.x, (int)(a.lines / PORTABLE_SIDE), (int)(b.lines / PORTABLE_SIDE), 8);
    const int64_t top = (int64_t)place.y * PORTABLE_SIDE, left = (int64_t)place.x * PORTABLE_SIDE;
    const int warp = threadIdx.x / 32, line = threadIdx.x / LINE_CHUNKS;
    uint4 next[2 * EACH];
    sum_fragment sums[4][2];
#pragma unroll
    for (int i = 0; i < 8; i++)
        wmma::fill_fragment(sums[i / 2][i % 2], 0);
    for (int64_t step = 0; step <= a.steps; step++) {
#pragma unroll
        for (int i = 0; i < EACH && step < a.steps; i++) {
            int own = i * PORTABLE_THREADS + threadIdx.x;
            next[i] = a.chunks[(step * a.lines + top) * LINE_CHUNKS + own];
            next[EACH + i] = b.chunks[(step * b.lines + left) * LINE_CHUNKS + own];
        }
        if (step > 0)
            sum_step(staged[warp / 4 * 64], staged[PORTABLE_SIDE + warp % 4 * 32], sums);
        __syncthreads();
#pragma unroll
        for (int i = 0; i < 2 * EACH; i++)
            staged[i * AT_ONCE + line][(threadIdx.x ^ line) % LINE_CHUNKS] = next[i];
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
        store_fragments(p, a, b, list, top + warp / 4 * 64 + 16 * i, left + warp % 4 * 32, sums[i],
                        (float *)staged + warp * 16 * 32);
#else
    (void)p, (void)a, (void)b, (void)list;
    __trap();
#endif
}

#endif
