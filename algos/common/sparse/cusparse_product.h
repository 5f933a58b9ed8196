// y = A x through cuSPARSE, for the matrix of csr.h. bicgstab's resident variant uses it too.
#ifndef SPMV_CUSPARSE_PRODUCT_H
#define SPMV_CUSPARSE_PRODUCT_H

#include "csr.h"
#include "speedlab_cuda.h"

#include <cusparse.h>
#include <stdio.h>
#include <stdlib.h>

#define SPARSE_TYPE (SL_REAL == SL_FLOAT64 ? CUDA_R_64F : CUDA_R_32F)

// The worker runs one case at a time, and the handle outlives them all.
static struct {
    cusparseHandle_t handle;
    cusparseSpMVAlg_t algorithm; // zero is the default
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x, y;
    void *offsets, *scratch;
} sparse;

static const sl_real SPARSE_ONE = 1, SPARSE_ZERO = 0;

// cuSPARSE's three functions for this product differ in their last argument alone.
#define SPARSE_CALL(call, function, last)                                                                    \
    sparse_ok(call, function(sparse.handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &SPARSE_ONE, sparse.a,         \
                             sparse.x, &SPARSE_ZERO, sparse.y, SPARSE_TYPE, sparse.algorithm, last))

static inline bool sparse_ok(const sl_call *call, cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS)
        sl_fail(call, "cuSPARSE: %s", cusparseGetErrorString(status));
    return status == CUSPARSE_STATUS_SUCCESS;
}

static inline const char *sparse_unsupported(const sl_call *call) {
    return call->problem->buffers[VALUES].rows > INT32_MAX
               ? "cuSPARSE is given 32-bit indices, too few for these entries; use another variant"
               : NULL;
}

static inline bool sparse_open(const sl_call *call) {
    if (!sparse.handle && !sparse_ok(call, cusparseCreate(&sparse.handle)))
        return false;
    int number = 0;
    if (call->first && sparse_ok(call, cusparseGetVersion(sparse.handle, &number))) {
        char version[40];
        snprintf(version, sizeof version, "%d.%d.%d", number / 1000, number / 100 % 10, number % 100);
        sl_fact(call, "cuSPARSE", version);
    }
    return sparse_ok(call, cusparseSetStream(sparse.handle, sl_stream(call)));
}

// cuSPARSE wants offsets as wide as the columns. Its users would hold them in that form from the start, so
// the copy does not count against the library's compute_s.
static inline bool sparse_narrow_offsets(const sl_call *call) {
    const sl_buffer *wide = &call->problem->buffers[OFFSETS];
    size_t bytes = (size_t)wide->rows * sizeof(int32_t);
    int32_t *narrow = malloc(bytes);
    if (!narrow) {
        sl_fail(call, "no memory for 32-bit row offsets; use a smaller size");
        return false;
    }
    for (int64_t row = 0; row < wide->rows; row++)
        narrow[row] = (int32_t)((const int64_t *)wide->data)[row];
    bool copied = SL_CUDA(call, cudaMalloc(&sparse.offsets, bytes)) &&
                  SL_CUDA(call, cudaMemcpyAsync(sparse.offsets, narrow, bytes, cudaMemcpyHostToDevice,
                                                sl_stream(call))) &&
                  SL_CUDA(call, cudaStreamSynchronize(sl_stream(call)));
    free(narrow);
    return copied;
}

static inline void sparse_setup(const sl_call *call, sl_real *x, sl_real *y) {
    size_t bytes = 0;
    if (sparse_open(call) && sparse_narrow_offsets(call) &&
        sparse_ok(call, cusparseCreateCsr(&sparse.a, call->rows, call->width,
                                          call->problem->buffers[VALUES].rows, sparse.offsets,
                                          call->data[COLUMNS], call->data[VALUES], CUSPARSE_INDEX_32I,
                                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, SPARSE_TYPE)) &&
        sparse_ok(call, cusparseCreateDnVec(&sparse.x, call->width, x, SPARSE_TYPE)) &&
        sparse_ok(call, cusparseCreateDnVec(&sparse.y, call->rows, y, SPARSE_TYPE)) &&
        SPARSE_CALL(call, cusparseSpMV_bufferSize, &bytes))
        SL_CUDA(call, cudaMalloc(&sparse.scratch, bytes + 1));
}

// Pays off over many products with one matrix. It came with CUDA 12.4.
static inline void sparse_analyse(const sl_call *call) {
#if CUSPARSE_VERSION >= 12300
    SPARSE_CALL(call, cusparseSpMV_preprocess, sparse.scratch);
#else
    (void)call;
#endif
}

// For a variant's `prepare`. It reads the matrix, and of the vectors only their addresses.
static inline void sparse_prepare(const sl_call *call, sl_real *x, sl_real *y) {
    sparse_setup(call, x, y);
    if (!sl_failed(call))
        sparse_analyse(call);
}

static inline void sparse_multiply(const sl_call *call, const sl_real *x, sl_real *y) {
    if (sparse_ok(call, cusparseDnVecSetValues(sparse.x, (void *)x)) &&
        sparse_ok(call, cusparseDnVecSetValues(sparse.y, y)))
        SPARSE_CALL(call, cusparseSpMV, sparse.scratch);
}

static inline void sparse_teardown(sl_call *call) {
    (void)call;
    if (sparse.a)
        cusparseDestroySpMat(sparse.a);
    if (sparse.x)
        cusparseDestroyDnVec(sparse.x);
    if (sparse.y)
        cusparseDestroyDnVec(sparse.y);
    cudaFree(sparse.offsets);
    cudaFree(sparse.scratch);
    sparse.a = NULL;
    sparse.x = sparse.y = NULL;
    sparse.offsets = sparse.scratch = NULL;
}

#endif
