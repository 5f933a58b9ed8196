// One sample of a job on the GPU.
//
// Pieces overlap, and each fills the GPU less well than the whole does. So where all the data fit, the pieces
// give total_s and one call on all the rows gives compute_s. Both are checked: the pieces by a round's first
// call, and the whole by its last.
#include "backends/cuda/sample.h"

#include "backends/cuda/launches.h"
#include "backends/cuda/partner.h"
#include "backends/cuda/pipeline.h"
#include "backends/cuda/trip.h"

enum { CPU, GPU, PROCESSORS };

typedef struct {
    sl_gear *gear;
    sl_sample *sample;
    double cpu_seconds, ends[PROCESSORS];
} race;

static void run_processors(void *context, int64_t begin, int64_t end) {
    race *self = context;
    sl_gear *gear = self->gear;
    if (begin <= CPU && gear->partner) {
        self->cpu_seconds = sl_partner_compute(gear->partner);
        self->ends[CPU] = sl_now();
    }
    if (end > GPU && gear->route.rows > 0 && SL_CUDA(&gear->job->call, cudaSetDevice(gear->device)))
        self->ends[GPU] = sl_pipeline_sample(gear, self->sample);
}

static void sample_in_pieces(sl_gear *gear, sl_sample *sample) {
    const sl_job *job = gear->job;
    bool also_whole = job->timed && !job->call.first && gear->route.fits_whole && gear->route.rows > 0;
    if (also_whole && job->checked_call)
        sl_cuda_forget_launches();
    sl_trip whole;
    double whole_seconds = also_whole ? sl_trip_compute(&whole, gear) : NAN;
    if (gear->partner)
        sl_partner_prepare(gear->partner);

    race both = {gear, sample};
    double start = sl_now();
    // The first share stays on this thread, and so does OpenMP's pool.
    if (!sl_failed(&job->call))
        sl_parallel_for(PROCESSORS, gear->partner ? INT32_MAX : 1, run_processors, &both);
    sample->total = fmax(both.ends[CPU], both.ends[GPU]) - start;
    sample->compute = fmax(also_whole ? whole_seconds : sample->compute, both.cpu_seconds);

    if (also_whole)
        sl_trip_finish(&whole, job->checked_call);
    start = sl_now();
    if (gear->partner && !sl_failed(&job->call))
        sl_partner_contribute(gear->partner);
    sample->total += sl_now() - start;
}

void sl_cuda_sample(sl_job *job, sl_sample *sample) {
    sl_gear *gear = job->backend_state;
    double start = sl_now();
    if (job->call.first)
        sl_gear_make_pools(gear);
    double pools = job->call.first ? sl_now() - start : 0;
    if (gear->route.slots || gear->partner)
        sample_in_pieces(gear, sample);
    else
        sl_trip_sample(gear, sample);
    sample->total += pools;
}
