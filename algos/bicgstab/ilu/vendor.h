// The peer's ILU(0): cuSPARSE's factorisation and its triangular solves, for the matrix of
// cusparse_product.h.
#ifndef BICGSTAB_ILU_VENDOR_H
#define BICGSTAB_ILU_VENDOR_H

#include "../bicgstab.h"

// csrilu02 is deprecated, but has no successor yet.
#define DISABLE_CUSPARSE_DEPRECATED
#include "../../common/sparse/cusparse_product.h"

typedef struct {
    void *data;
    size_t bytes;
} device_block;

typedef struct {
    cusparseSpMatDescr_t matrix;
    cusparseSpSVDescr_t analysis;
    device_block scratch;
} vendor_triangle;

// The memory stays from call to call, as a user's would from one matrix to the next.
static struct {
    device_block values, scratch, halfway;
    vendor_triangle lower, upper;
} vendor_ilu;

static inline bool reserve(const sl_call *call, device_block *block, size_t bytes) {
    if (block->data && block->bytes >= bytes)
        return true;
    cudaFree(block->data);
    *block = (device_block){NULL, bytes};
    return SL_CUDA(call, cudaMalloc(&block->data, bytes + 1));
}

// The arguments that csrilu02's three functions begin with.
#define ILU_ARGUMENTS(call, kind, info)                                                                      \
    sparse.handle, (int)(call)->rows, (int)sl_count(&(call)->problem->buffers[VALUES]), kind,                \
        vendor_ilu.values.data, sparse.offsets, (call)->data[COLUMNS], info

static inline void vendor_factorise(const sl_call *call) {
    const cusparseSolvePolicy_t policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;
    cusparseMatDescr_t kind = NULL;
    csrilu02Info_t info = NULL;
    int bytes = 0, row = 0;
    if (sparse_ok(call, cusparseCreateMatDescr(&kind)) &&
        sparse_ok(call, cusparseCreateCsrilu02Info(&info)) &&
        sparse_ok(call, cusparseDcsrilu02_bufferSize(ILU_ARGUMENTS(call, kind, info), &bytes)) &&
        reserve(call, &vendor_ilu.scratch, (size_t)bytes) &&
        sparse_ok(call, cusparseDcsrilu02_analysis(ILU_ARGUMENTS(call, kind, info), policy,
                                                   vendor_ilu.scratch.data)) &&
        sparse_ok(call,
                  cusparseDcsrilu02(ILU_ARGUMENTS(call, kind, info), policy, vendor_ilu.scratch.data)) &&
        cusparseXcsrilu02_zeroPivot(sparse.handle, info, &row) == CUSPARSE_STATUS_ZERO_PIVOT)
        bicgstab_zero_pivot(call, row);
    if (info)
        cusparseDestroyCsrilu02Info(info);
    if (kind)
        cusparseDestroyMatDescr(kind);
}

// And those of SpSV's. It solves for sparse.y, with sparse.x as the right-hand side.
#define SOLVE_ARGUMENTS(part)                                                                                \
    sparse.handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &SPARSE_ONE, (part)->matrix, sparse.x, sparse.y,        \
        CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT, (part)->analysis

static inline void forget_triangle(vendor_triangle *part) {
    if (part->analysis)
        cusparseSpSV_destroyDescr(part->analysis);
    if (part->matrix)
        cusparseDestroySpMat(part->matrix);
    *part = (vendor_triangle){.scratch = part->scratch};
}

static inline void analyse_triangle(const sl_call *call, vendor_triangle *part, cusparseFillMode_t half,
                                    cusparseDiagType_t diagonal) {
    size_t bytes = 0;
    forget_triangle(part);
    if (!sl_failed(call) &&
        sparse_ok(call, cusparseCreateCsr(&part->matrix, call->rows, call->rows,
                                          sl_count(&call->problem->buffers[VALUES]), sparse.offsets,
                                          call->data[COLUMNS], vendor_ilu.values.data, CUSPARSE_INDEX_32I,
                                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F)) &&
        sparse_ok(call,
                  cusparseSpMatSetAttribute(part->matrix, CUSPARSE_SPMAT_FILL_MODE, &half, sizeof half)) &&
        sparse_ok(call, cusparseSpMatSetAttribute(part->matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                                                  sizeof diagonal)) &&
        sparse_ok(call, cusparseSpSV_createDescr(&part->analysis)) &&
        sparse_ok(call, cusparseSpSV_bufferSize(SOLVE_ARGUMENTS(part), &bytes)) &&
        reserve(call, &part->scratch, bytes))
        sparse_ok(call, cusparseSpSV_analysis(SOLVE_ARGUMENTS(part), part->scratch.data));
}

static inline void vendor_ilu_build(const sl_call *call) {
    size_t bytes = (size_t)sl_count(&call->problem->buffers[VALUES]) * sizeof(double);
    SL_CUDA(call, cudaStreamSynchronize(sl_stream(call)));
    double start = sl_now();
    if (reserve(call, &vendor_ilu.values, bytes) &&
        reserve(call, &vendor_ilu.halfway, (size_t)call->rows * sizeof(double)) &&
        SL_CUDA(call, cudaMemcpyAsync(vendor_ilu.values.data, call->data[VALUES], bytes,
                                      cudaMemcpyDeviceToDevice, sl_stream(call))))
        vendor_factorise(call);
    analyse_triangle(call, &vendor_ilu.lower, CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT);
    analyse_triangle(call, &vendor_ilu.upper, CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT);
    SL_CUDA(call, cudaStreamSynchronize(sl_stream(call)));
    sl_set_outcome(call->problem, "preconditioner_s", sl_now() - start);
}

static inline void solve_triangle(const sl_call *call, const vendor_triangle *part, double *x,
                                  const double *b) {
    if (sparse_ok(call, cusparseDnVecSetValues(sparse.x, (void *)b)) &&
        sparse_ok(call, cusparseDnVecSetValues(sparse.y, x)))
        sparse_ok(call, cusparseSpSV_solve(SOLVE_ARGUMENTS(part)));
}

static inline void vendor_ilu_apply(const sl_call *call, double *x, const double *b) {
    solve_triangle(call, &vendor_ilu.lower, vendor_ilu.halfway.data, b);
    solve_triangle(call, &vendor_ilu.upper, x, vendor_ilu.halfway.data);
}

static inline void vendor_ilu_teardown(void) {
    forget_triangle(&vendor_ilu.lower);
    forget_triangle(&vendor_ilu.upper);
    device_block *blocks[] = {&vendor_ilu.values,        &vendor_ilu.scratch,       &vendor_ilu.halfway,
                              &vendor_ilu.lower.scratch, &vendor_ilu.upper.scratch, NULL};
    for (device_block **block = blocks; *block; block++) {
        cudaFree((*block)->data);
        **block = (device_block){0};
    }
}

#endif
