// C = A B by cuBLAS in its default mode, which keeps full precision and so uses no TF32.
// It counts in columns, so it sees the transposes, and is asked for B' A' = C'.
#ifndef MATMUL_CUBLAS_PRODUCT_H
#define MATMUL_CUBLAS_PRODUCT_H

#include "matmul.h"
#include "speedlab_cublas.h"

static inline void multiply_with_cublas(sl_call *call) {
    product p = product_of(call);
    const sl_real one = 1, zero = 0;
    sl_cublas_ok(call, SL_CUBLAS_REAL(gemm_64)(sl_cublas(call), CUBLAS_OP_N, CUBLAS_OP_N, p.n, p.m, p.k, &one,
                                               p.b, p.n, p.a, p.k, &zero, p.c, p.n));
}

#endif
