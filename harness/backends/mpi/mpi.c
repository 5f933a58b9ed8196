// The MPI back end: ranks that compute on the CPU, with OpenMP threads if the spec asks for them.
#include "backends/host/runtimes.h"
#include "backends/mpi/ranks.h"
#include "backends/openmp/threads.h"

static void begin(sl_job *job) {
    sl_find_openmp(job);
    sl_runtimes_begin(job);
    sl_threads_begin(job);
}

sl_backend sl_this_backend(void) {
    return sl_on_each_rank((sl_backend){.plan = sl_host_plan,
                                        .open = sl_runtimes_open,
                                        .begin = begin,
                                        .sample = sl_host_sample,
                                        .end = sl_host_end,
                                        .profile = sl_host_profile});
}
