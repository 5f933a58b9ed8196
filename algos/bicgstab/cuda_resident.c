// The peer: every vector stays on the GPU, and each operation is a call to cuBLAS or cuSPARSE. The host still
// steers, so it waits for six dot products an iteration.
// needs: cublas cusparse
#include "textbook.h"

#include "ilu/vendor.h"
#include "speedlab_cublas.h"

static const double ONE = 1, ZERO = 0;

// cuBLAS counts in columns, so it sees A's transpose and is told to transpose it back.
static void multiply(const sl_call *call, double *to, const double *x) {
    int n = (int)call->rows;
    if (settings_of(call)->dense)
        sl_cublas_ok(call, cublasDgemv_64(call->state, CUBLAS_OP_T, n, n, &ONE, call->data[VALUES], n, x, 1,
                                          &ZERO, to, 1));
    else
        sparse_multiply(call, x, to);
}

static void add(const sl_call *call, double *to, const double *x, double a, const double *y) {
    int n = (int)call->rows;
    sl_cublas_ok(call, to == x ? cublasDaxpy(call->state, n, &a, y, 1, to, 1)
                               : cublasDgeam(call->state, CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &ONE, x, n, &a, y,
                                             n, to, n));
}

static void precondition(const sl_call *call, double *to, const double *x) {
    int n = (int)call->rows;
    sl_cublas_ok(call, cublasDdgmm(call->state, CUBLAS_SIDE_LEFT, n, 1, x, n, call->data[SCALES], 1, to, n));
}

static double dot(const sl_call *call, const double *x, const double *y) {
    double sum = NAN;
    sl_cublas_ok(call, cublasDdot(call->state, (int)call->rows, x, 1, y, 1, &sum));
    return sum;
}

static const char *unsupported(const sl_call *call) {
    if (settings_of(call)->amg)
        return "cuSPARSE has no multigrid; use cuda/tuned";
    return settings_of(call)->dense ? NULL : sparse_unsupported(call);
}

static void setup(sl_call *call) {
    call->state = sl_cublas(call);
}

static void prepare(sl_call *call) {
    if (!settings_of(call)->dense)
        sparse_prepare(call, call->data[B], call->data[X]);
}

static void run(sl_call *call) {
    bool ilu0 = settings_of(call)->ilu0;
    if (ilu0)
        vendor_ilu_build(call);
    if (!sl_failed(call))
        bicgstab_textbook(call,
                          &(vector_operations){multiply, add, ilu0 ? vendor_ilu_apply : precondition, dot});
}

static void teardown(sl_call *call) {
    vendor_ilu_teardown();
    sparse_teardown(call);
}

SL_VARIANT(.summary = "all vectors stay on the GPU, with cuBLAS and cuSPARSE", .unsupported = unsupported,
           .workspace = bicgstab_textbook_workspace, .setup = setup, .run = run, .teardown = teardown,
           .prepare = prepare, .traffic = bicgstab_textbook_traffic);
