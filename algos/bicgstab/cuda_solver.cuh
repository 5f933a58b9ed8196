// The iteration on the GPU under ILU(0) or multigrid. The host steers, since the preconditioner outweighs its
// six waits in an iteration.
#ifndef BICGSTAB_CUDA_SOLVER_CUH
#define BICGSTAB_CUDA_SOLVER_CUH

#include "../common/dot.cuh"
#include "ilu/cuda.cuh"
#include "preconditioned.h"

STEP_CODE void add_element(int64_t row, double *to, const double *x, double a, const double *y) {
    to[row] = x[row] + a * y[row];
}

static void gpu_add(const sl_call *call, double *to, const double *x, double a, const double *y) {
    FOR_EACH(&((const preconditioner *)call->state)->on, call->rows, add_element, to, x, a, y);
}

static double gpu_dot(const sl_call *call, const double *x, const double *y) {
    return dot_on_gpu(call, x, y, call->rows);
}

static void solve_on_gpu(const sl_call *call) {
    preconditioner self = build_preconditioner(call, false);
    solve_preconditioned(&self, {NULL, gpu_add, NULL, gpu_dot});
}

#endif
