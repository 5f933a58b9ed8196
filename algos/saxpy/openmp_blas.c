// The peer: OpenBLAS's axpy.
// needs: openblas
#include "saxpy.h"
#include "speedlab_blas.h"

// BLAS counts in 32 bits, so longer vectors take several calls.
enum { LONGEST = 1 << 30 };

static void run(sl_call *call) {
    const sl_real *x = call->data[X];
    sl_real *y = call->data[Y];
    for (int64_t at = 0; at < call->rows; at += LONGEST) {
        blasint length = (blasint)sl_min(LONGEST, call->rows - at);
        SL_CBLAS_REAL(axpy)(length, saxpy_factor(call), x + at, 1, y + at, 1);
    }
}

SL_VARIANT(.summary = "OpenBLAS axpy", .unsupported = sl_blas_cannot_load, .setup = sl_blas_setup,
           .run = run);
