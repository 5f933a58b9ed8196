// One call of a variant, with its check.
#include "stats/effort.h"
#include "system/waiting.h"
#include "worker/measurement.h"

bool sl_end_round(sl_measurement *self, sl_status status, const sl_error *reason) {
    sl_round *round = &self->job.round;
    round->status = status;
    round->reason = sl_pool_copy(self->job.pool, reason->text);
    round->bad_input = reason->status == SL_EXIT_BAD_INPUT;
    return false;
}

bool sl_job_is_ok(sl_measurement *self) {
    return !self->job.failure.status || sl_end_round(self, self->job.failure_status, &self->job.failure);
}

static bool check(sl_measurement *self) {
    sl_problem *problem = self->job.problem;
    self->beat(SL_PAUSE_BEAT);
    double start = sl_now();
    bool passed = self->job.algorithm->check(problem);
    self->check_seconds = sl_now() - start;
    if (!sl_problem_is_drawn(problem))
        SL_RECORD(&self->job, "error", problem->state->answer_error);
    if (!passed && !problem->state->error.status)
        sl_wrong(problem, "the answer did not pass the check");
    if (passed && !sl_problem_is_drawn(problem))
        sl_note_answer(&self->job);
    return passed || sl_end_round(self, SL_WRONG, &problem->state->error);
}

void sl_keep_sample(sl_measurement *self) {
    sl_job *job = &self->job;
    for (int i = 0; sl_metric_at(i); i++)
        if (!isnan(self->last.of[i]))
            sl_round_add_sample(job->pool, &job->round, sl_metric_at(i)->field,
                                sl_seven_digits(self->last.of[i]));
    if (!isnan(self->last.waited))
        *SL_ADD(job->pool, &self->waits) = self->last.waited;
}

bool sl_make_call(sl_measurement *self, int how) {
    sl_job *job = &self->job;
    bool poisons = (how & SL_CHECKED) && !(how & SL_UNPOISONED);
    job->guarded = how & SL_GUARDED;
    job->watched = how & SL_WATCHED;
    job->batch = job->watched ? 1 : self->batch;
    job->checked_call = poisons ? ++self->checked_calls : 0;
    sl_problem_restore(job->problem);
    sl_problem_clear_outcomes(job->problem);
    if (poisons)
        sl_poison_outputs(&self->whole, job->checked_call);
    self->last = sl_empty_sample();
    self->beat(SL_CALL_BEAT);
    // The threads that flush the caches would keep the variant's own waiting.
    sl_watch watch = sl_watch_begin(job->timed && !self->backend->on_device && !job->cold_cache);
    fesetenv(&self->arithmetic);
    double start = job->services->now();
    if (job->profiling)
        self->backend->profile(job, self->backend->sample, &self->last);
    else
        self->backend->sample(job, &self->last);
    self->last_wall_seconds = job->services->now() - start;
    fegetenv(&self->arithmetic);
    fesetenv(FE_DFL_ENV);
    self->last.waited = fmax(self->last.waited, sl_watch_end(&watch));
    job->call.first = job->guarded = job->watched = false;
    self->calls++;
    if (job->timed && sl_job_repeats(job) && !job->cold_cache)
        self->batch = sl_batch_for(self->last.of[SL_COMPUTE]);
    if (how & SL_KEPT)
        sl_keep_sample(self);
    return sl_job_is_ok(self) && (!(how & SL_CHECKED) || check(self));
}
