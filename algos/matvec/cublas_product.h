// y = A x by cuBLAS. It counts in columns, so it sees A's transpose and is told to transpose it back.
#ifndef MATVEC_CUBLAS_PRODUCT_H
#define MATVEC_CUBLAS_PRODUCT_H

#include "matvec.h"
#include "speedlab_cublas.h"

static inline void multiply_with_cublas(sl_call *call) {
    const sl_real one = 1, zero = 0, *a = (const sl_real *)call->data[A], *x = (const sl_real *)call->data[X];
    sl_cublas_ok(call, SL_CUBLAS_REAL(gemv_64)(sl_cublas(call), CUBLAS_OP_T, call->width, call->rows, &one, a,
                                               call->width, x, 1, &zero, (sl_real *)call->data[Y], 1));
}

#endif
