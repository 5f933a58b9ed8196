// The MPI back end: ranks that compute on the CPU, with OpenMP threads if the spec asks for them.
#include "backends/mpi/ranks.h"
#include "backends/openmp/threads.h"

static const sl_backend on_each_rank = {
    .admit = sl_host_admit,
    .begin = sl_threads_begin,
    .sample = sl_host_sample,
    .end = sl_host_end,
};

static bool admit(sl_job *job, double *host_bytes, sl_error *reason) {
    return sl_ranks_admit(&on_each_rank, job, host_bytes, reason);
}

static bool open_backend(sl_error *error) {
    return sl_ranks_open(&on_each_rank, error);
}

const sl_backend sl_this_backend = {
    .probe = sl_ranks_probe,
    .admit = admit,
    .open = open_backend,
    .follow = sl_ranks_follow,
    .close = sl_ranks_close,
    .begin = sl_ranks_begin,
    .sample = sl_ranks_sample,
    .end = sl_ranks_end,
};
