// cuBLAS for variants that say `// needs: cublas`: one handle, checked calls, and names that follow sl_real.
#ifndef SPEEDLAB_CUBLAS_H
#define SPEEDLAB_CUBLAS_H

#include "speedlab_cuda.h"

#include <cublas_v2.h>
#include <stdio.h>

#ifdef SL_F64
#define SL_CUBLAS_REAL(name) cublasD##name
#else
#define SL_CUBLAS_REAL(name) cublasS##name
#endif

static inline bool sl_cublas_ok(const sl_call *call, cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        sl_fail(call, "cuBLAS: %s", cublasGetStatusString(status));
    return status == CUBLAS_STATUS_SUCCESS;
}

// The handle, set to the call's stream. It is created when first asked for, which as a rule is in first_s.
static inline cublasHandle_t sl_cublas(const sl_call *call) {
    static cublasHandle_t handle;
    static cudaStream_t stream;
    if (handle ? call->first : sl_cublas_ok(call, cublasCreate(&handle))) {
        int number = 0;
        char version[40];
        cublasGetVersion(handle, &number);
        snprintf(version, sizeof version, "%d.%d.%d", number / 10000, number / 100 % 100, number % 100);
        sl_fact(call, "cuBLAS", version);
    }
    if (handle && stream != sl_stream(call) && sl_cublas_ok(call, cublasSetStream(handle, sl_stream(call))))
        stream = sl_stream(call);
    return handle;
}

#endif
