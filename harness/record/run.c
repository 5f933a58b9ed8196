// The rounds of a run, case by case.
#include "record/run.h"

sl_run *sl_run_new(sl_plan *plan, const char *folder) {
    sl_run *run = sl_pool_array(plan->pool, 1, sizeof *run);
    *run = (sl_run){sl_pool_copy(plan->pool, folder), plan, .by_id = sl_pool_map(plan->pool)};
    SL_FOR_EACH (c, plan->cases) {
        sl_map_put(run->by_id, c->id, run->results.count);
        SL_ADD(plan->pool, &run->results)->subject = c;
    }
    return run;
}

sl_result *sl_run_find(const sl_run *run, const char *id) {
    size_t index;
    return id && sl_map_find(run->by_id, id, &index) ? &run->results.at[index] : NULL;
}

const sl_round *sl_result_fault(const sl_result *result, sl_status status) {
    const sl_round *found = NULL;
    SL_FOR_EACH (fault, result->faults) {
        const char *digest = sl_values_text(fault->values, "input_digest");
        if (fault->status == status && (!digest || sl_same(digest, result->subject->input_digest)))
            found = fault;
    }
    return found;
}

sl_round sl_profile_line(const sl_result *result, const sl_profile *profile) {
    return (sl_round){result->subject->id, .number = 1, .planned = -1, .profile = profile};
}

void sl_result_add(sl_pool *pool, sl_result *result, sl_round round) {
    if (round.profile) {
        result->profile = round.profile;
        return;
    }
    if (!sl_result_is_ok(result) || round.number <= sl_result_rounds_done(result)) {
        result->rounds.count = 0;
        result->profile = NULL;
    }
    const sl_round *wrong = sl_result_fault(result, SL_WRONG);
    if (wrong && round.status == SL_OK) {
        const char *reason = sl_pool_format(pool,
                                            "the same build was wrong on the same data before --resume (%s); "
                                            "look for a race, or for memory that is read before it is set",
                                            sl_or(wrong->reason, "no reason was kept"));
        sl_values_set(pool, &round.values, "suspect", sl_text_value(reason));
    }
    if (round.status == SL_WRONG || (round.status == SL_FAILED && !round.bad_input))
        *SL_ADD(pool, &result->faults) = round;
    *SL_ADD(pool, &result->rounds) = round;
}

static const sl_round NO_ROUND = {.status = SL_SKIPPED};

const sl_round *sl_first_round(const sl_result *result) {
    return result->rounds.count ? result->rounds.at : &NO_ROUND;
}

static const sl_round *last_round(const sl_result *result) {
    return result->rounds.count ? &result->rounds.at[result->rounds.count - 1] : &NO_ROUND;
}

sl_status sl_result_status(const sl_result *result) {
    return last_round(result)->status;
}

const char *sl_result_reason(const sl_result *result) {
    const char *reason = last_round(result)->reason;
    reason = reason ? reason : result->subject->plan.skip;
    if (sl_result_is_ok(result))
        return NULL;
    return reason ? reason : "the run ended before its turn; go on with --resume";
}

bool sl_result_is_ok(const sl_result *result) {
    return sl_result_status(result) == SL_OK;
}

int sl_result_rounds_done(const sl_result *result) {
    return sl_result_is_ok(result) ? last_round(result)->number : 0;
}

int sl_result_rounds_wanted(const sl_result *result) {
    return sl_result_is_ok(result) ? (int)sl_max(last_round(result)->planned, 1) : 0;
}

sl_numbers sl_result_samples(sl_pool *pool, const sl_result *result, const char *field) {
    sl_numbers all = {0};
    for (size_t i = 0; sl_result_is_ok(result) && i < result->rounds.count; i++)
        SL_FOR_EACH (value, sl_round_samples(&result->rounds.at[i], field))
            *SL_ADD(pool, &all) = *value;
    return all;
}

sl_numbers sl_result_medians(sl_pool *pool, const sl_result *result, const char *field) {
    sl_numbers medians = {0};
    for (size_t i = 0; sl_result_is_ok(result) && i < result->rounds.count; i++) {
        sl_numbers samples = sl_round_samples(&result->rounds.at[i], field);
        if (samples.count)
            *SL_ADD(pool, &medians) = sl_median(samples.at, samples.count);
    }
    return medians;
}

void sl_state_summary(sl_pool *pool, sl_round *round, const char *field, double count, sl_estimate estimate) {
    sl_values_set(pool, &round->values, "stated.samples", sl_number_value(count));
    sl_values_set(pool, &round->values, sl_word_of("stated.%s_lo", field).text, sl_number_value(estimate.lo));
    sl_values_set(pool, &round->values, sl_word_of("stated.%s_hi", field).text, sl_number_value(estimate.hi));
}

// Once other samples have joined it, a summary is one of them.
double sl_result_stated_count(const sl_result *result) {
    const sl_round *round = sl_first_round(result);
    bool alone =
        result->rounds.count == 1 && round->values.count && sl_round_samples(round, "total").count == 1;
    return alone ? sl_values_number(round->values, "stated.samples") : NAN;
}

sl_estimate sl_result_estimate(const sl_result *result, const char *field) {
    if (!SL_ANY(round, result->rounds, sl_round_samples(round, field).count))
        return sl_exactly(NAN);
    if (sl_result_is_ok(result) && sl_result_stated_count(result) > 0) {
        const sl_round *round = sl_first_round(result);
        return (sl_estimate){*sl_round_samples(round, field).at,
                             sl_values_number(round->values, sl_word_of("stated.%s_lo", field).text),
                             sl_values_number(round->values, sl_word_of("stated.%s_hi", field).text)};
    }
    if (sl_result_is_ok(result) && result->rounds.count == 1) {
        sl_numbers samples = sl_round_samples(result->rounds.at, field);
        return samples.count == 1 ? sl_exactly(*samples.at) : sl_median_estimate(samples.at, samples.count);
    }
    SL_LOCAL_POOL(pool);
    size_t rounds = sl_result_is_ok(result) ? result->rounds.count : 0;
    size_t *sizes = sl_pool_array(pool, rounds, sizeof *sizes);
    for (size_t i = 0; i < rounds; i++)
        sizes[i] = sl_round_samples(&result->rounds.at[i], field).count;
    return sl_rounds_estimate(sl_result_samples(pool, result, field).at, sizes, rounds);
}
