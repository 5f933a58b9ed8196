// The buffers of matmul: C = A B, where A is m x k and B is k x n. A call's rows are those of A and C.
#ifndef MATMUL_H
#define MATMUL_H

#include "../common/product/product.h"

enum { A, B, C, PROBES, EXPECTED };

static inline product product_of(const sl_call *call) {
    product p = {(const sl_real *)call->data[A],    (const sl_real *)call->data[B],
                 (sl_real *)call->data[C],          call->rows,
                 call->problem->buffers[C].columns, call->problem->size[2]};
    return p;
}

#endif
