// Runs one round of one case.
#include "base/map.h"
#include "stats/effort.h"
#include "stats/stats.h"
#include "worker/measurement.h"

#include <inttypes.h>

// A first call says little of how long the others take, least of all on a device or with a compiler at run
// time.
static bool wants_warm_up(const sl_measurement *self) {
    int warmups = self->settings.warmup;
    return warmups == SL_AUTOMATIC
               ? self->backend->on_device || self->job.interpreter || self->last.of[SL_TOTAL] < 0.05
               : warmups > 0;
}

// The second call is a warm-up or, without one, a sample. Unless the round is lenient, it has new inputs.
static bool second_call(sl_measurement *self, bool *counts) {
    bool warms = wants_warm_up(self);
    *counts = !warms;
    if (self->job.request->lenient)
        return sl_make_call(self, warms ? SL_GUARDED : SL_CHECKED | SL_KEPT);
    self->beat(SL_STRICT_BEAT);
    if (!sl_call_on_new_inputs(self, warms ? SL_GUARDED : SL_PLAIN))
        return false;
    *counts = !warms && sl_new_call_counts(self);
    if (*counts)
        sl_keep_sample(self);
    return true;
}

static bool warm_up(sl_measurement *self, bool *second_counts) {
    bool warms = wants_warm_up(self);
    if (!second_call(self, second_counts))
        return false;
    int asked = self->settings.warmup;
    int more = !warms ? 0 : asked == SL_AUTOMATIC ? sl_warmups_for(self->last.of[SL_TOTAL]) : asked - 1;
    if (asked != 0 && !self->job.request->lenient && sl_caches_matter(self))
        more = (int)sl_max(more, 1);
    for (int i = 0; i < more; i++)
        if (!sl_make_call(self, SL_PLAIN))
            return false;
    return true;
}

// A device loads code during a first call, so only the compute time shows whether the work is long. An
// interpreter may compile for any length of time, and again at each size.
static bool first_call_counts(const sl_measurement *self) {
    if (self->job.interpreter)
        return false;
    static sl_map called;
    size_t known = called.count;
    sl_word code = sl_word_of("%" PRIxPTR, (uintptr_t)self->job.variant.run);
    bool has_run_before = sl_map_number(&called, code.text) < known && !self->backend->on_device;
    return self->settings.warmup <= 0 && sl_first_call_counts(self->last.of[SL_COMPUTE], has_run_before);
}

// The last sample is checked, and so is one that the variant cannot foresee, if a check is quick.
static bool take_samples(sl_measurement *self) {
    bool has_sample = first_call_counts(self);
    if (has_sample)
        sl_keep_sample(self);
    else if (!warm_up(self, &has_sample))
        return false;
    int iterations = self->settings.iterations;
    int rounds = sl_rounds_for(self->last.of[SL_TOTAL], iterations, self->settings.rounds);
    int number = (int)sl_max(self->job.request->round, 1);
    int count = sl_samples_in_round(self->last_wall_seconds, iterations, rounds, number);
    self->job.round.planned = rounds;
    double chance = sl_random(sl_round_salt(self), 0, (uint64_t)number);
    int surprise = count > 4 && self->check_seconds < 0.02 ? (int)(chance * (count - 1)) : -1;
    for (int taken = has_sample; taken < count; taken++)
        if (!sl_make_call(self, taken == count - 1 || taken == surprise ? SL_CHECKED | SL_KEPT : SL_KEPT))
            return false;
    if (!isnan(self->new_seconds) && !sl_confirm_samples(self))
        return false;
    // The time is a median, which a wait in a few samples does not change, so this is one too.
    if (2 * self->waits.count > (size_t)count)
        SL_RECORD(&self->job, "waited", sl_seven_digits(sl_median(self->waits.at, self->waits.count)));
    return true;
}

// A reading takes half a second, and at least two calls. Unless the spec says, it is left out where that
// would outweigh the samples, or where the spec sets the number of calls.
static void measure_power(sl_measurement *self) {
    sl_job *job = &self->job;
    sl_value asked = self->settings.energy;
    double seconds = self->last.of[SL_COMPUTE];
    bool usual = self->settings.iterations == SL_AUTOMATIC && seconds >= 1e-4 && seconds < 1;
    if (!self->backend->watts || job->request->round > 1 || job->cold_cache ||
        !(asked.type ? asked.number != 0 : usual))
        return;
    job->checked_call = 0;
    job->batch = self->batch;
    sl_problem_restore(job->problem);
    self->beat(SL_PAUSE_BEAT);
    SL_RECORD(job, "watts", sl_seven_digits(self->backend->watts(job, seconds)));
}

static void take_calls(sl_measurement *self) {
    sl_job *job = &self->job;
    job->timed = !job->request->untimed;
    job->call.first = true;
    if (job->request->profile) {
        sl_take_profile(self);
    } else if (!job->timed) {
        // Canaries would hide a stray read from a memory checker, so the first of two calls has none.
        if ((job->request->once || sl_make_call(self, SL_CHECKED)) &&
            sl_make_call(self, SL_CHECKED | SL_GUARDED))
            sl_draw_pictures(job);
    } else if (sl_make_call(self, SL_CHECKED)) {
        double prepare = self->last.of[sl_metric_index("prepare")];
        SL_RECORD(job, "first_s", sl_seven_digits(self->last.of[SL_TOTAL] + fmax(prepare, 0)));
        SL_RECORD(job, "salt", self->settings.salt);
        sl_draw_pictures(job);
        if (take_samples(self))
            measure_power(self);
    }
}

static void run(sl_measurement *self, const sl_services *services, sl_pool *pool, const sl_request *request) {
    sl_job *job = &self->job;
    sl_error error;
    self->beat(SL_PAUSE_BEAT);
    bool loaded = services->load_job(services, pool, request, job, &error);
    sl_problem *problem = loaded ? sl_problem_for(job->algorithm, &job->subject, &error) : NULL;
    if (!problem || !sl_problem_prepare(problem, request->scratch, &error)) {
        sl_end_round(self, SL_FAILED, &error);
        return;
    }
    sl_job_attach(job, problem);
    self->whole = job->call;
    self->backend->begin(job);
    if (sl_job_is_ok(self))
        take_calls(self);
    self->beat(SL_PAUSE_BEAT);
    self->backend->end(job);
    if (job->round.status != SL_OK || !sl_job_is_ok(self))
        return;
    if (!sl_problem_intact(problem))
        sl_end_round(self, SL_WRONG, &problem->state->error);
    else if (!sl_collect_results(job))
        sl_end_round(self, SL_FAILED, &problem->state->error);
}

sl_round sl_measure_round(const sl_worker_context *worker, sl_pool *pool, const sl_request *request) {
    sl_measurement self = {&worker->backend, worker->beat, request->subject.measure, .batch = 1,
                           .new_seconds = NAN};
    self.settings.salt = fmax(self.settings.salt, 0);
    fegetenv(&self.arithmetic);
    run(&self, &worker->services, pool, request);
    fesetenv(FE_DFL_ENV);
    sl_round *round = &self.job.round;
    if (round->status != SL_OK) {
        round->samples.count = round->outcomes.count = round->trace.count = round->pictures.count = 0;
        round->profile = NULL;
        SL_RECORD(&self.job, "first_s", NAN);
        sl_problem_forget();
    }
    return self.job.round;
}
