// The peer: cuBLAS's gemv.
// needs: cublas
#include "cublas_product.h"

SL_VARIANT(.summary = "cuBLAS gemv", .run = multiply_with_cublas);
