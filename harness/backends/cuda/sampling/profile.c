// A profile's samples on the GPU. The timeline is of the job's own route, as total_s is. The kernels and
// their counters are of one call on all the rows, as compute_s is, if those fit.
#include "backends/cuda/sampling/sampling.h"
#include "modules/loading.h"
#include "profile/events.h"
#include "tracers/tracers.h"

#include <dlfcn.h>

static const sl_cuda_tracer *tracer;

static bool load_tracer(sl_job *job) {
    sl_error error;
    __typeof__(sl_trace_cuda) *describe =
        tracer ? NULL : sl_library_symbol("trace-cuda", "sl_trace_cuda", RTLD_LOCAL, &error);
    tracer = describe ? describe() : tracer;
    if (!tracer)
        sl_add_text(job->pool, &job->profiling->found.notices, "no GPU timeline or counters: %s", error.text);
    return tracer && job->profiling->log;
}

static void wait_for_gpu(const sl_call *call) {
    sl_cuda_ok(call, cudaDeviceSynchronize(), "the kernel failed");
}

// ---- The timeline ----

static sl_sampler *take_sample;

// Flushing the cache would show as a kernel of the variant's.
static void sample_with_tracer(sl_job *job, sl_sample *sample) {
    bool cold_cache = job->cold_cache, traces = load_tracer(job) && tracer->start_tracing(job->log);
    job->cold_cache = false;
    take_sample(job, sample);
    job->cold_cache = cold_cache;
    wait_for_gpu(&job->call);
    if (traces)
        tracer->stop_tracing();
}

// ---- The kernels, which the first pass lists, and their counters, which the others take ----

static void (*variants_run)(sl_call *call);
static sl_strings launches;
static bool is_in_pass;

// Counters start from an empty cache, as ncu's do, since CUPTI does not keep what the cache held.
static void begin_pass(const sl_call *call) {
    sl_profiling *profiling = call->job->profiling;
    if (profiling->pass > 0 || call->job->cold_cache)
        sl_cuda_flush_cache(call);
    wait_for_gpu(call);
    is_in_pass = profiling->pass == 0 ? tracer->start_tracing(profiling->log) : tracer->begin_pass();
}

static void end_pass(const sl_call *call) {
    sl_profiling *profiling = call->job->profiling;
    wait_for_gpu(call);
    if (is_in_pass && profiling->pass == 0)
        tracer->stop_tracing();
    profiling->wants_pass = is_in_pass && (profiling->pass == 0 || tracer->end_pass()) && !sl_failed(call);
}

static void run_in_pass(sl_call *call) {
    begin_pass(call);
    variants_run(call);
    end_pass(call);
}

static void take_pass(sl_job *job, sl_sample *sample) {
    sl_cuda_state *state = job->backend_state;
    if (state->route.fits_whole) {
        variants_run = job->variant.run;
        job->variant.run = run_in_pass;
        sl_round_trip_sample(state, sample);
        job->variant.run = variants_run;
        return;
    }
    sl_call call = job->call;
    call.stream = sl_cuda_stream();
    begin_pass(&call);
    sl_pipeline_sample(state, sample);
    end_pass(&call);
}

// CUPTI only numbers the launches that it counts, so their names come from the first pass.
static void keep_counters(sl_job *job) {
    sl_profiling *profiling = job->profiling;
    sl_event_log *log = profiling->log;
    tracer->close_counters();
    size_t counted = (size_t)fmin((double)log->counted_count, SL_MOST_COUNTED);
    if (counted != (size_t)fmin((double)launches.count, SL_MOST_COUNTED)) {
        if (!*log->notice)
            sl_add_text(
                job->pool, &profiling->found.notices,
                "no GPU counters, as CUPTI counted %zu of a call's %zu launches; each call must launch the "
                "same kernels, and outside a graph",
                counted, launches.count);
        return;
    }
    for (size_t i = 0; i < counted; i++)
        snprintf(log->counted[i].kernel, sizeof log->counted[i].kernel, "%s", launches.at[i]);
    sl_read_gpu_counters(job->pool, log, &profiling->found);
}

static void count(sl_job *job, sl_sample *sample) {
    sl_profiling *profiling = job->profiling;
    const sl_cuda_state *state = job->backend_state;
    if (state->route.rows == 0 || !load_tracer(job))
        return;
    sl_clear_log(profiling->log);
    take_pass(job, sample);
    if (profiling->pass > 0 && !profiling->wants_pass)
        keep_counters(job);
    if (profiling->pass > 0 || !profiling->wants_pass)
        return;
    profiling->found.kernels = sl_read_kernels(job->pool, profiling->log);
    launches = sl_launches_in(job->pool, profiling->log);
    // With room for one more, it shows if a later call launches more.
    profiling->wants_pass =
        job->request->counters && launches.count && tracer->open_counters(profiling->log, launches.count + 1);
}

void sl_cuda_profile(sl_job *job, sl_sampler *take, sl_sample *sample) {
    sl_profiling *profiling = job->profiling;
    take_sample = take;
    if (profiling->counts)
        count(job, sample);
    else
        sl_trace_sample(job, sample_with_tracer, sample);
    if (profiling->log)
        sl_take_notice(job->pool, profiling->log, &profiling->found);
}
