// The peer: OpenBLAS's gemv.
// needs: openblas
#include "matvec.h"
#include "speedlab_blas.h"

static void run(sl_call *call) {
    blasint columns = (blasint)call->width;
    SL_CBLAS_REAL(gemv)
    (CblasRowMajor, CblasNoTrans, (blasint)call->rows, columns, 1, call->data[A], columns, call->data[X], 1,
     0, call->data[Y], 1);
}

SL_VARIANT(.summary = "OpenBLAS gemv", .unsupported = sl_blas_unsupported, .setup = sl_blas_setup,
           .run = run);
