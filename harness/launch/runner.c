// Runs one round of one case at a time.
#include "launch/launch.h"

#include "system/interrupt.h"

#include <stdlib.h>
#include <sys/random.h>

// One for all the runs of this process, so that the two sides of a comparison get the same inputs.
static double chance_salt(void) {
    static uint64_t salt;
    if (!salt && getentropy(&salt, sizeof salt) != 0)
        salt = 1;
    return (double)(salt >> 32);
}

sl_request sl_request_about(const sl_plan *plan, sl_operation op, const sl_case *c) {
    sl_request request = sl_request_to(op);
    request.subject = *c;
    request.modules = c->modules;
    request.untimed = plan->untimed;
    if (sl_has_axis(c, "ranks"))
        request.ranks_on_first_host = sl_ranks_on_first_host(&plan->hosts, c);
    return request;
}

void sl_runner_stop(sl_runner *runner) {
    sl_worker_stop(runner->worker);
    free(runner->command);
    sl_pool_free(&runner->pool);
    *runner = (sl_runner){0};
}

static bool find_worker(sl_runner *runner, const sl_plan *plan, const sl_case *c, sl_error *error) {
    SL_LOCAL_POOL(pool);
    sl_strings command = sl_command_to_measure(pool, &plan->hosts, c);
    const char *text = sl_strings_join(pool, command, "\n", "\n");
    if (sl_has_axis(c, "cold") || !sl_same(text, runner->command)) {
        sl_runner_stop(runner);
        runner->worker = sl_worker_start(command, error);
        runner->command = sl_copy(text);
    }
    return runner->worker != NULL;
}

// Returns whether the round failed in a way that a lenient one might not.
static bool try_round(sl_runner *runner, const sl_plan *plan, sl_request request, sl_round *round,
                      sl_error *cause) {
    const sl_case *c = &request.subject;
    *round = (sl_round){0}; // a reply sets only what is stored
    if (!find_worker(runner, plan, c, cause) ||
        !sl_worker_ask(runner->worker, request, c->measure.timeout,
                       (sl_reply){plan->pool, &sl_round_schema, round}, cause))
        *round = sl_round_of(runner->worker && sl_worker_timed_out(runner->worker) ? SL_TIMED_OUT : SL_FAILED,
                             sl_pool_copy(plan->pool, cause->text));
    bool was_strict = runner->worker && sl_worker_was_strict(runner->worker);
    // After any other status, the process's heap, inputs or CUDA context may be corrupt.
    if (round->status != SL_OK)
        sl_runner_stop(runner);
    return was_strict && sl_is_fault(round->status) && cause->status != SL_EXIT_INTERRUPTED;
}

// A variant that fails only now and then is wrong, not suspect, so the strict round must fail a second time.
static void try_leniently(sl_runner *runner, const sl_plan *plan, sl_request request, sl_round *round,
                          sl_error *cause) {
    sl_request lenient = request;
    lenient.lenient = true;
    sl_round second, third;
    try_round(runner, plan, lenient, &second, cause);
    if (second.status != SL_OK)
        return;
    sl_runner_stop(runner);
    if (!try_round(runner, plan, request, &third, cause))
        return;
    const char *reason = sl_pool_format(
        plan->pool,
        "it is right only if its inputs stay the same, or if it may work outside `run` (otherwise: %s); "
        "one-off work on the data belongs in `prepare`",
        round->reason);
    *round = second;
    sl_values_set(plan->pool, &round->values, "suspect", sl_text_value(reason));
    sl_values_set(plan->pool, &round->values, "lenient", sl_flag_value(true));
}

bool sl_runner_run(sl_runner *runner, const sl_plan *plan, sl_request request, sl_round *round,
                   sl_error *error) {
    sl_case *c = &request.subject;
    if (c->plan.skip || c->plan.failure) {
        *round = sl_round_of(c->plan.skip ? SL_SKIPPED : SL_FAILED, sl_or(c->plan.skip, c->plan.failure));
        return true;
    }
    if (plan->programs) {
        *round =
            plan->programs->run_round(plan->programs, c, request.profile ? SL_PROFILE_PASS : request.round);
        sl_pool_free(&runner->pool);
        sl_pool_keep(&runner->pool, round->log);
        return !sl_interrupted(error);
    }
    if (isnan(c->measure.salt))
        c->measure.salt = chance_salt();
    sl_error cause = {0};
    if (try_round(runner, plan, request, round, &cause))
        try_leniently(runner, plan, request, round, &cause);
    if (cause.status == SL_EXIT_INTERRUPTED)
        *error = cause;
    return cause.status != SL_EXIT_INTERRUPTED && sl_build_is_unchanged(c->algorithm, error);
}
