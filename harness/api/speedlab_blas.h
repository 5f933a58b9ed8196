// OpenBLAS for variants that say `// needs: openblas`: its threads, its identity, and names that follow
// sl_real.
#ifndef SPEEDLAB_BLAS_H
#define SPEEDLAB_BLAS_H

#include "speedlab.h"

#include <cblas.h>
#include <stdio.h>
#include <strings.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef SL_F64
#define SL_CBLAS_REAL(name) cblas_d##name
#else
#define SL_CBLAS_REAL(name) cblas_s##name
#endif

// Whether this kernel of OpenBLAS is for CPUs with less vector arithmetic than the variant is compiled for.
static inline bool sl_blas_kernel_is_slow(const char *kernel) {
    static const struct {
        const char *name;
        int vector_bytes; // with a fused multiply-add, if over 16
    } known[] = {{"Prescott", 16},    {"Core2", 16},   {"Nehalem", 16}, {"Barcelona", 16},
                 {"Sandybridge", 16}, {"Haswell", 32}, {"Zen", 32}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcasecmp(kernel, known[i].name) == 0)
            return known[i].vector_bytes < SL_VECTOR_BYTES;
    return false;
}

// A variant's `setup`. The kernel's name goes into the record, because a ratio to the wrong one is worthless.
static inline void sl_blas_setup(sl_call *call) {
    if (!call->first)
        return;
    openblas_set_num_threads(call->threads);
    sl_fact(call, "OpenBLAS", openblas_get_config());
    const char *kernel = openblas_get_corename();
    sl_fact(call, "OpenBLAS kernel", kernel);
    if (sl_blas_kernel_is_slow(kernel)) {
        char warning[256];
        snprintf(warning, sizeof warning,
                 "OpenBLAS runs its %s kernel, which leaves this CPU's %s unused and may take twice as long; "
                 "unset OPENBLAS_CORETYPE if you have set it, or install a newer OpenBLAS",
                 kernel, SL_VECTOR_BYTES == 64 ? "AVX-512" : "AVX2");
        sl_warn(call, warning);
    }
}

// The `unsupported` of a variant that calls in pieces. OpenBLAS maps 128 MB for each core, and where it
// cannot, tries again without end.
static inline const char *sl_blas_cannot_load(const sl_call *call) {
    struct rlimit limit;
    double needed = 135e6 * (double)(sl_max(sysconf(_SC_NPROCESSORS_ONLN), call->threads) + 4);
    if (getrlimit(RLIMIT_AS, &limit) == 0 && (double)limit.rlim_cur < needed + 2 * call->problem->bytes)
        return "OpenBLAS needs more address space than `ulimit -v` allows; raise that limit";
    return NULL;
}

// The `unsupported` of a variant that passes the problem's sizes.
static inline const char *sl_blas_unsupported(const sl_call *call) {
    const int64_t *size = call->problem->size;
    if (sizeof(blasint) == 4 && sl_max(size[0], sl_max(size[1], size[2])) > INT32_MAX)
        return "this OpenBLAS counts in 32 bits; use a smaller size";
    return sl_blas_cannot_load(call);
}

#endif
