// The mpi-cuda back end: MPI's ranks, each with the CUDA back end on a GPU of its host. Ranks take the GPUs
// in turn, and share them if there are too few. Data pass through host memory, so any MPI will do.
#include "api/speedlab_cuda.h"
#include "backends/host/host.h"
#include "backends/mpi/ranks.h"

#include <dlfcn.h>
#include <mpi.h>

static int own_device, ranks_here = 1, devices_here = 1;
static sl_backend cuda;

static bool plan_rank(sl_job *job, double *host_bytes, sl_error *reason) {
    if (job->variant.traits & SL_ALL_ROWS)
        return sl_failure(reason, "this code needs all the rows at once; run it on the cuda back end");
    return cuda.plan(job, host_bytes, reason);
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
    sl_case_set(job->pool, &job->subject, SL_FROM_CASE, "device", sl_number_value(own_device));
    cuda.begin(job);
}

static void end_rank(sl_job *job) {
    cuda.end(job);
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
    // Only a few launches are ever batched on a GPU, and the communication time is divided by this.
    if (!(job->variant.traits & SL_FEW_LAUNCHES))
        job->batch = 1;
    cuda.sample(job, sample);
}

// Ranks that share a GPU cannot share its counters.
static void profile_rank(sl_job *job, sl_sampler *take, sl_sample *sample) {
    (job->profiling->counts ? sl_profile_without_counters : cuda.profile)(job, take, sample);
}

sl_backend sl_this_backend(void) {
    // The CUDA back end's entry point has the same name as this one, so it is looked up in its own library.
    sl_backend (*describe_cuda)(void) = dlsym(dlopen("libspeedlab-cuda.so", RTLD_NOW), "sl_this_backend");
    cuda = describe_cuda();
    return sl_on_each_rank((sl_backend){true, cuda.probe, plan_rank, open_rank, .begin = begin_rank,
                                        .sample = sample_rank, .end = end_rank, .profile = profile_rank});
}
