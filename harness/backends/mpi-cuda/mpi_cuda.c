// The mpi-cuda back end: MPI's ranks, each with the CUDA back end on a GPU of its host. Ranks take the GPUs
// in turn, and share them if there are too few. Data pass through host memory, so any MPI will do.
#include "api/speedlab_cuda.h"
#include "backends/mpi/ranks.h"
#include "base/text.h"

#include <dlfcn.h>
#include <mpi.h>

static int own_device, ranks_here = 1, devices_here = 1;

// It goes by the same name as this back end, so it has to be asked for in its own library.
static const sl_backend *cuda(void) {
    static const sl_backend *backend;
    if (!backend)
        backend = dlsym(dlopen("libspeedlab-cuda.so", RTLD_NOW), "sl_this_backend");
    return backend;
}

static bool probe(cJSON *facts, sl_error *reason) {
    return cuda()->probe(facts, reason);
}

static bool admit_rank(sl_job *job, double *host_bytes, sl_error *reason) {
    if (job->variant.traits & SL_ALL_ROWS)
        return sl_failure(reason, "this code needs all the rows at once; run it on the cuda back end");
    return cuda()->admit(job, host_bytes, reason);
}

// A rank without a GPU must still follow the first, so the lack is reported when a job begins.
static bool open_rank(sl_error *error) {
    (void)error;
    MPI_Comm host;
    int place;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &place);
    MPI_Comm_size(host, &ranks_here);
    MPI_Comm_free(&host);
    if (cudaGetDeviceCount(&devices_here) != cudaSuccess || devices_here < 1)
        devices_here = 1;
    own_device = place % devices_here;
    cudaSetDevice(own_device);
    return true;
}

static void begin_rank(sl_job *job) {
    sl_set_number(job->point, "device", own_device);
    cuda()->begin(job);
}

static void report_sharing(const sl_job *job) {
    if (ranks_here <= devices_here)
        return;
    sl_note(&job->call,
            sl_word_of("%d ranks on %d GPU%s", ranks_here, devices_here, devices_here > 1 ? "s" : "").text);
    if (job->timed)
        sl_warn(&job->call,
                "mpi-cuda ranks share a GPU and take turns on it, so those rows show no scaling; ask "
                "for as many ranks as there are GPUs");
}

static void sample_rank(sl_job *job, sl_sample *sample) {
    // Only a few launches are ever batched on a GPU, and the time spent talking is divided by this.
    if (!(job->variant.traits & SL_FEW_LAUNCHES))
        job->batch = 1;
    cuda()->sample(job, sample);
}

static void end_rank(sl_job *job) {
    cuda()->end(job);
    report_sharing(job);
}

SL_ON_EACH_RANK(true, .probe = probe, .admit = admit_rank, .open = open_rank, .begin = begin_rank,
                .sample = sample_rank, .end = end_rank);
