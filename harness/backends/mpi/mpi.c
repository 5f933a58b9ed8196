// The MPI back end: ranks that compute on the CPU, with OpenMP threads if the spec asks for them.
#include "backends/mpi/ranks.h"
#include "backends/openmp/threads.h"

SL_ON_EACH_RANK(false, .admit = sl_host_admit, .begin = sl_threads_begin, .sample = sl_host_sample,
                .end = sl_host_end);
