// The iteration on the GPU under ILU(0) or multigrid. The host steers, since the preconditioner outweighs its
// six waits in an iteration.
#ifndef BICGSTAB_CUDA_SOLVER_CUH
#define BICGSTAB_CUDA_SOLVER_CUH

#include "ilu/cuda.cuh"
#include "preconditioned.h"

enum { DOT_BLOCK = 512, MOST_DOT_BLOCKS = 512 };

static size_t gpu_solver_workspace(const sl_call *call) {
    return preconditioned_workspace(call) + MOST_DOT_BLOCKS * sizeof(double);
}

STEP_CODE void add_element(int64_t row, double *to, const double *x, double a, const double *y) {
    to[row] = x[row] + a * y[row];
}

static void gpu_add(const sl_call *call, double *to, const double *x, double a, const double *y) {
    FOR_EACH(&((const preconditioner *)call->state)->on, call->rows, add_element, to, x, a, y);
}

static __global__ void __launch_bounds__(DOT_BLOCK)
    sum_products(const double *x, const double *y, int64_t rows, double *subtotals) {
    double sum = 0;
    SL_GRID_STRIDE_FAR (row, rows)
        sum += x[row] * y[row];
    sum = sl_block_sum(sum);
    if (threadIdx.x == 0)
        subtotals[blockIdx.x] = sum;
}

// The host adds up the blocks' sums, in the same order every time.
static double gpu_dot(const sl_call *call, const double *x, const double *y) {
    double *on_gpu = (double *)((char *)call->workspace + preconditioned_workspace(call));
    double subtotals[MOST_DOT_BLOCKS], sum = 0;
    int blocks = (int)sl_min(sl_blocks_for(call->rows, DOT_BLOCK), MOST_DOT_BLOCKS);
    SL_LAUNCH(call, sum_products, blocks, DOT_BLOCK, 0, x, y, call->rows, on_gpu);
    SL_CUDA(call, cudaMemcpyAsync(subtotals, on_gpu, blocks * sizeof(double), cudaMemcpyDeviceToHost,
                                  sl_stream(call)));
    if (!SL_CUDA(call, cudaStreamSynchronize(sl_stream(call))) || sl_failed(call))
        return NAN;
    for (int block = 0; block < blocks; block++)
        sum += subtotals[block];
    return sum;
}

static void solve_on_gpu(const sl_call *call) {
    preconditioner self = build_preconditioner(call, false);
    solve_preconditioned(&self, {NULL, gpu_add, NULL, gpu_dot});
}

#endif
