// A profile's samples, as the host sees them. The variant's functions are wrapped for the sample, so the code
// that takes it is the same as in a timed one.
#include "backends/host/host.h"
#include "profile/cpu_counters.h"
#include "profile/events.h"
#include "profile/threads.h"
#include "tracers/tracers.h"

#include <dlfcn.h>
#include <sys/time.h>

static void run_logged(sl_call *call, void (*function)(sl_call *), sl_event_kind kind, const char *name) {
    double start = sl_log_now();
    function(call);
    sl_log_since(call->job->log, start, kind, name);
}

static sl_variant unwrapped;

static void traced_setup(sl_call *call) {
    run_logged(call, unwrapped.setup, SL_HOOK_EVENT, "setup");
}

static void traced_prepare(sl_call *call) {
    run_logged(call, unwrapped.prepare, SL_HOOK_EVENT, "prepare");
}

static void traced_run(sl_call *call) {
    run_logged(call, unwrapped.run, SL_CALL_EVENT, "run");
}

void sl_trace_sample(sl_job *job, sl_sampler *take, sl_sample *sample) {
    sl_profiling *profiling = job->profiling;
    __typeof__(sl_trace_openmp) *trace_openmp = dlsym(RTLD_DEFAULT, "sl_trace_openmp");
    if (!profiling->log) {
        take(job, sample);
        return;
    }
    unwrapped = job->variant;
    job->variant.setup = unwrapped.setup ? traced_setup : NULL;
    job->variant.prepare = unwrapped.prepare ? traced_prepare : NULL;
    job->variant.run = traced_run;
    sl_clear_log(job->log = profiling->log);
    sl_thread_watch *watch = sl_watch_threads(job->log, 0);
    if (trace_openmp)
        trace_openmp(job->log);
    take(job, sample);
    if (trace_openmp)
        trace_openmp(NULL);
    sl_stop_watching(job->pool, watch);
    job->variant = unwrapped;
    sl_read_timeline(job->pool, job->log, (sl_values){0}, &profiling->found);
    profiling->found.kernels = sl_read_kernels(job->pool, job->log);
    job->log = NULL;
}

static struct {
    sl_cpu_counters *counters;
    struct rusage before;
    int calls;
} counting;

static struct rusage used_since(struct rusage before) {
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    timersub(&used.ru_utime, &before.ru_utime, &used.ru_utime);
    timersub(&used.ru_stime, &before.ru_stime, &used.ru_stime);
    used.ru_minflt -= before.ru_minflt;
    used.ru_majflt -= before.ru_majflt;
    used.ru_nvcsw -= before.ru_nvcsw;
    used.ru_nivcsw -= before.ru_nivcsw;
    return used;
}

// The counters are read around a whole batch, in which the cost of reading is lost.
static void counted_run(sl_call *call) {
    sl_job *job = call->job;
    if (counting.calls++ == 0) {
        getrusage(RUSAGE_SELF, &counting.before);
        sl_restart_counters(counting.counters);
    }
    unwrapped.run(call);
    if (counting.calls == job->batch)
        sl_read_cpu_counters(job->pool, counting.counters, used_since(counting.before), job->batch,
                             &job->profiling->found);
}

void sl_host_profile(sl_job *job, sl_sampler *take, sl_sample *sample) {
    if (!job->profiling->counts) {
        sl_trace_sample(job, take, sample);
        return;
    }
    SL_LOCAL_POOL(pool);
    counting = (__typeof__(counting)){sl_count_own_threads(pool)};
    unwrapped = job->variant;
    job->variant.run = counted_run;
    take(job, sample);
    job->variant = unwrapped;
}

void sl_profile_without_counters(sl_job *job, sl_sampler *take, sl_sample *sample) {
    if (job->profiling->counts)
        sl_add_text(
            job->pool, &job->profiling->found.notices,
            "the %s back end has a timeline but no counters; the serial, openmp, mpi and cuda ones have both",
            job->subject.backend->name);
    else
        sl_trace_sample(job, take, sample);
}
