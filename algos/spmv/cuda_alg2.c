// The second peer: cuSPARSE's other algorithm for CSR. Its sums repeat exactly, and it is the faster of the
// two on a few very long rows.
// needs: cusparse
#include "../common/sparse/cusparse_product.h"
#include "spmv.h"

static void prepare(sl_call *call) {
    sparse.algorithm = CUSPARSE_SPMV_CSR_ALG2;
    sparse_prepare(call, call->data[X], call->data[Y]);
}

static void run(sl_call *call) {
    sparse_multiply(call, call->data[X], call->data[Y]);
}

SL_VARIANT(.summary = "cuSPARSE SpMV with CSR_ALG2", .order = 60, .traits = SL_ALL_ROWS,
           .unsupported = sparse_unsupported, .run = run, .teardown = sparse_teardown, .prepare = prepare);
