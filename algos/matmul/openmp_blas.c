// The peer: OpenBLAS's gemm.
// needs: openblas
#include "matmul.h"
#include "speedlab_blas.h"

static void run(sl_call *call) {
    product p = product_of(call);
    blasint m = (blasint)p.m, n = (blasint)p.n, k = (blasint)p.k;
    SL_CBLAS_REAL(gemm)(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, p.a, k, p.b, n, 0, p.c, n);
}

SL_VARIANT(.summary = "OpenBLAS gemm", .unsupported = sl_blas_unsupported, .setup = sl_blas_setup,
           .run = run);
