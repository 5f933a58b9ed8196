// The peer. BLAS has no C = A + B, so it is a copy and an axpy, in pieces that stay in cache between the two.
// needs: openblas
#include "matadd.h"
#include "speedlab_blas.h"

enum { PIECE = 8192 };

static void run(sl_call *call) {
    const sl_real *a = call->data[A], *b = call->data[B];
    sl_real *c = call->data[C];
    int64_t count = call->rows * call->width;
#pragma omp parallel for if (count > PIECE)
    for (int64_t at = 0; at < count; at += PIECE) {
        blasint length = (blasint)sl_min(PIECE, count - at);
        SL_CBLAS_REAL(copy)(length, a + at, 1, c + at, 1);
        SL_CBLAS_REAL(axpy)(length, 1, b + at, 1, c + at, 1);
    }
}

SL_VARIANT(.summary = "OpenBLAS copy and axpy", .unsupported = sl_blas_cannot_load, .setup = sl_blas_setup,
           .run = run);
