// One round of a program's case: its warm-up runs and its samples.
#include "programs/trial.h"

#include "stats/effort.h"
#include "stats/stats.h"
#include "system/waiting.h"

// A longer run gains little from finding its files in the page cache, and is worth more as a sample.
static const double WARM_FIRST_SECONDS = 1, WARM_EACH_SECONDS = 0.05;

typedef struct {
    const char *field; // lasts as long as the plan
    double value;
} figure;
typedef SL_LIST(figure) figures;

static void set(sl_pool *pool, figures *sample, const char *field, double value) {
    figure *known = SL_FIND(each, *sample, sl_same(each->field, field));
    *(known ? known : SL_ADD(pool, sample)) = (figure){field, value};
}

// The user's metrics come last, since they may take the place of any of ours but the wall time.
static bool read_sample(sl_trial *trial, figures *sample) {
    SL_LOCAL_POOL(pool);
    sl_launch launch = trial->last.launch;
    set(trial->pool, sample, "total", sl_rounded(launch.seconds, 7));
    set(trial->pool, sample, "compute", sl_rounded(launch.seconds, 7));
    set(trial->pool, sample, "cpu", sl_rounded(launch.user_seconds + launch.system_seconds, 7));
    set(trial->pool, sample, "metric:user_s", launch.user_seconds);
    set(trial->pool, sample, "metric:system_s", launch.system_seconds);
    set(trial->pool, sample, "metric:max_rss_bytes", launch.max_rss_bytes);
    SL_FOR_EACH (metric, trial->state->spec.metrics) {
        const char *text, *name = metric->column.name;
        double number;
        if (!sl_trial_figure(trial, pool, &metric->source, name, SL_FAILED, metric->per_second, &text,
                             &number))
            return false;
        if (!sl_is_users(&metric->column) && number <= 0)
            return sl_trial_fail(trial, SL_FAILED, &trial->last,
                                 "%s: it printed a time of %s; use a larger size, or the wall time", name,
                                 text);
        set(trial->pool, sample, metric->column.field, number);
    }
    return true;
}

static bool run(sl_trial *trial, sl_round *round, figures *sample) {
    if (!sl_trial_run(trial) || !read_sample(trial, sample) || !sl_trial_check(trial))
        return false;
    sl_pool *pool = trial->state->plan->pool;
    if (trial->last.launch.strays && !sl_values_text(round->values, "suspect"))
        sl_values_set(
            pool, &round->values, "suspect",
            sl_text_value("it left processes running, whose work is not in its time; have it wait for them"));
    double longest = 1.5 * trial->last.launch.seconds + 0.02;
    if (SL_ANY(each, *sample, sl_same(each->field, "compute") && each->value > longest))
        sl_strings_add_once(
            pool, &round->warnings,
            "compute_s is longer than the program ran; check its \"unit\", and that it is no CPU time");
    return true;
}

static void keep(const sl_trial *trial, sl_round *round, figures sample) {
    SL_FOR_EACH (each, sample)
        sl_round_add_sample(trial->state->plan->pool, round, each->field, each->value);
}

static bool take_samples(sl_trial *trial, sl_round *round, int number) {
    sl_measuring measure = trial->subject->measure;
    figures sample = {0};
    double start = sl_now();
    if (!run(trial, round, &sample))
        return false;
    if (trial->state->plan->untimed)
        return true;
    double first = trial->last.launch.seconds, each = sl_now() - start;
    if (number == 1)
        sl_values_set(trial->state->plan->pool, &round->values, "first_s",
                      sl_number_value(sl_rounded(first, 7)));
    int warmups = measure.warmup;
    if (warmups == SL_AUTOMATIC)
        warmups = first < (number == 1 ? WARM_FIRST_SECONDS : WARM_EACH_SECONDS);
    round->planned = sl_rounds_for_program(each, measure.iterations, measure.rounds);
    int count = sl_samples_in_round(each, measure.iterations, round->planned, number);
    sl_numbers waits = {0};
    for (int made = 1;; made++) {
        if (made > warmups) {
            keep(trial, round, sample);
            sl_launch launch = trial->last.launch;
            *SL_ADD(trial->pool, &waits) =
                sl_seconds_waited(launch.waited_seconds, launch.turns) / launch.seconds;
        }
        if (made >= warmups + count)
            break;
        if (!run(trial, round, &sample))
            return false;
    }
    // In a shorter run, an idle core's waking would pass for a wait.
    sl_numbers totals = sl_round_samples(round, "total");
    if (sl_median(totals.at, totals.count) > 2e-3)
        sl_values_set(trial->state->plan->pool, &round->values, "waited",
                      sl_number_value(sl_rounded(fmax(sl_median(waits.at, waits.count), 0), 4)));
    return true;
}

sl_round sl_program_round(sl_programs *programs, const sl_case *c, int number) {
    sl_program_state *state = (sl_program_state *)programs;
    SL_LOCAL_POOL(pool);
    sl_trial trial;
    sl_round round = sl_round_of(SL_OK, NULL);
    bool begun = sl_trial_begin(&trial, pool, state, c);
    if (begun && number == SL_PROFILE_PASS && (round.profile = sl_trial_profile(&trial)))
        return round;
    if (begun && number != SL_PROFILE_PASS && sl_trial_expect(&trial) &&
        take_samples(&trial, &round, (int)sl_max(number, 1)))
        return round;
    round = sl_round_of(trial.status, sl_pool_copy(state->plan->pool, trial.reason));
    round.log = trial.log ? sl_copy(trial.log) : NULL;
    return round;
}
