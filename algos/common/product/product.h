// C = A B, where A is m x k and B is k x n. All three are stored row by row, without gaps.
#ifndef COMMON_PRODUCT_H
#define COMMON_PRODUCT_H

#include "speedlab.h"

typedef struct {
    const sl_real *a, *b;
    sl_real *c;
    int64_t m, n, k;
} product;

#endif
