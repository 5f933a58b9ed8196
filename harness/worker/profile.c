// The calls of a profile's own pass: one that is checked, some that are traced, and some that are counted.
#include "profile/events.h"
#include "worker/measurement.h"

enum { MOST_TRACED = 5 };
static const double TRACING_SECONDS = 1;
// Short calls are counted in batches of about this length.
static const double BATCH_SECONDS = 0.02;
enum { LARGEST_BATCH = 100000 };

// Starting the tracers and other programs' work only ever add time, so the shortest timeline is the one to
// keep.
static bool trace_calls(sl_measurement *self) {
    sl_profile *found = &self->job.profiling->found, best = {.seconds = NAN};
    double spent = 0;
    for (int calls = 0; calls < MOST_TRACED && spent < TRACING_SECONDS; calls++) {
        if (!sl_make_call(self, SL_PLAIN))
            return false;
        spent += self->last.of[SL_COMPUTE];
        sl_trim_timeline(found, NAN, NAN);
        best = best.seconds <= found->seconds ? best : *found;
    }
    best.notices = found->notices;
    *found = best;
    return true;
}

void sl_take_profile(sl_measurement *self) {
    sl_job *job = &self->job;
    if (!sl_make_call(self, SL_CHECKED))
        return;
    sl_profiling *profiling = job->profiling = sl_pool_array(job->pool, 1, sizeof *profiling);
    profiling->log = sl_new_log(job->pool, NULL, &profiling->found);
    bool well = trace_calls(self);
    if (sl_job_repeats(job) && !job->cold_cache && !self->backend->on_device)
        self->batch = (int)fmin(1 + BATCH_SECONDS / self->last.of[SL_COMPUTE], LARGEST_BATCH);
    profiling->counts = profiling->wants_pass = true;
    for (; well && profiling->wants_pass; profiling->pass++) {
        profiling->wants_pass = false;
        well = sl_make_call(self, SL_PLAIN);
    }
    job->round.profile = well ? &profiling->found : NULL;
    job->profiling = NULL;
}
