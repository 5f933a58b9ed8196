// A block's rows of A x, for a kernel that multiplies by the same A over and over.
#ifndef BICGSTAB_BLOCK_PRODUCTS_CUH
#define BICGSTAB_BLOCK_PRODUCTS_CUH

#include "bicgstab.h"

#include "speedlab_cuda.h"

// Loads that a thread has in flight. With one block on a multiprocessor, nothing else hides their latency.
enum { DENSE_AT_ONCE = 16, SPARSE_AT_ONCE = 8, COPY_AT_ONCE = 8 };

typedef struct {
    csr_rows a;
    int width;
    int lanes;  // sparse: the threads that share a row, a power of two
    int staged; // dense: the elements of x that go through shared memory, all or none
    int kept;   // dense: the leading columns of each row that stay in shared memory, after those of x
} product_plan;

static __device__ inline void copy_together(double *to, const double *from, int count, int member,
                                            int members) {
    for (int first = member; first < count; first += COPY_AT_ONCE * members) {
        double held[COPY_AT_ONCE];
#pragma unroll
        for (int i = 0; i < COPY_AT_ONCE; i++)
            held[i] = first + i * members < count ? from[first + i * members] : 0;
#pragma unroll
        for (int i = 0; i < COPY_AT_ONCE; i++)
            if (first + i * members < count)
                to[first + i * members] = held[i];
    }
}

// Once for a launch. A block barrier must follow before the first product.
static __device__ inline void keep_columns(const product_plan *plan, int64_t first_row, int rows) {
    SL_DYNAMIC_SHARED(double, shared);
    for (int row = threadIdx.x / 32; row < rows && plan->kept > 0; row += blockDim.x / 32)
        copy_together(shared + plan->staged + row * plan->kept,
                      plan->a.values + (first_row + row) * plan->width, plan->kept, threadIdx.x % 32, 32);
}

// A lane's part of the sum over columns [begin, end). The warp's loads start on a cache line wherever the row
// does, and bypass L1.
static __device__ inline double streamed_sum(const double *row, const double *x, int begin, int end,
                                             bool backwards) {
    enum { SPAN = 32 * DENSE_AT_ONCE };
    int start = begin - (int)((uintptr_t)(row + begin) % 128 / sizeof(double));
    int spans = begin < end ? (end - start + SPAN - 1) / SPAN : 0;
    double sums[2] = {0, 0};
    for (int span = 0; span < spans; span++) {
        int first = start + (backwards ? spans - 1 - span : span) * SPAN + (int)threadIdx.x % 32;
        double held[DENSE_AT_ONCE];
#pragma unroll
        for (int i = 0; i < DENSE_AT_ONCE; i++)
            held[i] = first + 32 * i >= begin && first + 32 * i < end ? __ldcg(row + first + 32 * i) : 0;
#pragma unroll
        for (int i = 0; i < DENSE_AT_ONCE; i++)
            sums[i % 2] +=
                held[i] * (first + 32 * i >= begin && first + 32 * i < end ? x[first + 32 * i] : 0);
    }
    return sums[0] + sums[1];
}

// A warp for each row, in rounds of equal size. Going `backwards` undoes the last product's order, and so
// begins with what that one left in L2.
static __device__ inline void dense_product(const product_plan *plan, int64_t first_row, int rows, double *to,
                                            const double *x, bool backwards) {
    SL_DYNAMIC_SHARED(double, shared);
    if (plan->staged) {
        copy_together(shared, x, plan->staged, threadIdx.x, blockDim.x);
        __syncthreads();
        x = shared;
    }
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;
    int rounds = (rows + warps - 1) / warps;
    for (int round = 0; round < rounds; round++) {
        int row = warp * rounds + (backwards ? rounds - 1 - round : round);
        if (row >= rows)
            continue;
        const double *kept = shared + plan->staged + row * plan->kept;
        double sum = streamed_sum(plan->a.values + (first_row + row) * plan->width, x, plan->kept,
                                  plan->width, backwards);
#pragma unroll 8
        for (int column = lane; column < plan->kept; column += 32)
            sum += kept[column] * shared[column];
        sum = sl_warp_sum(sum);
        if (lane == 0)
            to[first_row + row] = sum;
    }
}

static __device__ inline void sparse_product(const product_plan *plan, int64_t first_row, int rows,
                                             double *to, const double *x) {
    int lanes = plan->lanes, lane = threadIdx.x % lanes;
    for (int64_t done = 0; done < rows; done += blockDim.x / lanes) {
        int64_t row = first_row + done + threadIdx.x / lanes;
        bool exists = row < first_row + rows;
        int64_t first = exists ? plan->a.offsets[row] + lane : 0, end = exists ? plan->a.offsets[row + 1] : 0;
        double sum = 0;
        for (; first < end; first += SPARSE_AT_ONCE * lanes) {
            int left = (int)(end - first), columns[SPARSE_AT_ONCE];
            double values[SPARSE_AT_ONCE];
#pragma unroll
            for (int i = 0; i < SPARSE_AT_ONCE; i++) {
                columns[i] = i * lanes < left ? __ldg(plan->a.columns + first + i * lanes) : 0;
                values[i] = i * lanes < left ? __ldg(plan->a.values + first + i * lanes) : 0;
            }
#pragma unroll
            for (int i = 0; i < SPARSE_AT_ONCE; i++)
                sum += values[i] * (i * lanes < left ? x[columns[i]] : 0);
        }
        for (int distance = lanes / 2; distance > 0; distance /= 2)
            sum += __shfl_xor_sync(0xffffffffu, sum, distance);
        if (exists && lane == 0)
            to[row] = sum;
    }
}

#endif
