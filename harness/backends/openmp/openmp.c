// The OpenMP back end: sets the number of threads, so that a variant needs only its pragmas.
#include "backends/openmp/threads.h"

#include <stdlib.h>

static bool probe(sl_pool *pool, sl_probe *found, sl_error *reason) {
    SL_SET_VALUE(pool, &found->facts, "version", _OPENMP);
    return sl_host_probe(pool, found, reason);
}

// OpenBLAS 0.3.21 runs its oldest, slowest kernels on CPUs that it does not know, which would make it an
// unfair peer. It reads this variable when it loads. A value that the user has set is kept.
static bool open_backend(sl_error *error) {
    (void)error;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw"))
        setenv("OPENBLAS_CORETYPE", "SkylakeX", 0);
    else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        setenv("OPENBLAS_CORETYPE", __builtin_cpu_is("amd") ? "Zen" : "Haswell", 0);
#endif
    return true;
}

static void end(sl_job *job) {
    SL_RECORD(job, "cpu_ids", job->on_threads ? sl_cpus_of_threads(job) : NULL);
    sl_host_end(job);
}

sl_backend sl_this_backend(void) {
    return (sl_backend){
        .probe = probe,
        .plan = sl_host_plan,
        .open = open_backend,
        .ceilings = sl_cpu_ceilings,
        .begin = sl_threads_begin,
        .sample = sl_host_sample,
        .watts = sl_host_watts,
        .end = end,
        .profile = sl_host_profile,
    };
}
