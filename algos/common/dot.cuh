// A dot product that the host waits for. It adds the blocks' sums in order, so the result repeats exactly.
#ifndef COMMON_DOT_CUH
#define COMMON_DOT_CUH

#include "speedlab_cuda.h"

enum { DOT_BLOCK = 512, MOST_DOT_BLOCKS = 512 };

static __device__ double dot_subtotals[MOST_DOT_BLOCKS];

static __global__ void __launch_bounds__(DOT_BLOCK)
    sum_products(const double *x, const double *y, int64_t count) {
    double sum = 0;
    SL_GRID_STRIDE_FAR (i, count)
        sum += x[i] * y[i];
    sum = sl_block_sum(sum);
    if (threadIdx.x == 0)
        dot_subtotals[blockIdx.x] = sum;
}

// NaN if the call has failed.
static double dot_on_gpu(const sl_call *call, const double *x, const double *y, int64_t count) {
    double subtotals[MOST_DOT_BLOCKS], sum = 0;
    int blocks = (int)sl_min(sl_blocks_for(count, DOT_BLOCK), MOST_DOT_BLOCKS);
    SL_LAUNCH(call, sum_products, blocks, DOT_BLOCK, 0, x, y, count);
    SL_CUDA(call, cudaMemcpyFromSymbolAsync(subtotals, dot_subtotals, blocks * sizeof(double), 0,
                                            cudaMemcpyDeviceToHost, sl_stream(call)));
    if (!SL_CUDA(call, cudaStreamSynchronize(sl_stream(call))) || sl_failed(call))
        return NAN;
    for (int block = 0; block < blocks; block++)
        sum += subtotals[block];
    return sum;
}

#endif
