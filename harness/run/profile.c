// A profile's own pass, after all the times have been taken, with workers of its own.
#include "run/session.h"

#include "launch/launch.h"
#include "system/interrupt.h"
#include "system/progress.h"

#include <stdlib.h>

// Counters are the likelier to fail, and the timeline is worth having without them.
static bool profile_case(sl_runner *runner, const sl_plan *plan, sl_request request, sl_profile *profile,
                         sl_error *error) {
    sl_round first, second;
    request.counters = true;
    if (!sl_runner_run(runner, plan, request, &first, error))
        return false;
    second = first;
    request.counters = false;
    if (!first.profile && !plan->programs && request.subject.backend->processor == SL_ON_GPU &&
        !sl_runner_run(runner, plan, request, &second, error))
        return false;
    *profile = second.profile ? *second.profile : (sl_profile){0};
    if (!first.profile)
        sl_add_text(plan->pool, &profile->notices, "%s has no %s, as the pass for %s ended thus: %s",
                    sl_case_label(plan->pool, &request.subject), second.profile ? "counters" : "profile",
                    second.profile ? "them" : "it", sl_or(first.reason, "it gave none"));
    return true;
}

bool sl_profile_results(sl_results_to_profile results, const sl_run *run, int journal, const char *scratch,
                        sl_error *error) {
    sl_plan *plan = run->plan;
    sl_runner runner = {0};
    bool well = true;
    if (!plan->programs)
        setenv(SL_PROFILING_VARIABLE, "1", 1);
    for (size_t i = 0; well && i < results.count; i++) {
        SL_LOCAL_POOL(pool);
        sl_result *result = results.at[i];
        sl_progress_show(sl_join(pool, plan->spec.name, ": ", "profiling"),
                         sl_case_label(pool, result->subject), (double)i / (double)results.count, NAN);
        sl_request request = sl_request_about(plan, SL_RUN_ROUND, result->subject);
        request.profile = request.untimed = true;
        request.scratch = scratch;
        sl_profile *profile = sl_pool_array(plan->pool, 1, sizeof *profile);
        sl_round line = sl_profile_line(result, profile);
        well = !sl_interrupted(error) && profile_case(&runner, plan, request, profile, error) &&
               sl_journal_append(journal, run->folder, &line, error);
        result->profile = well ? profile : NULL;
    }
    unsetenv(SL_PROFILING_VARIABLE);
    sl_runner_stop(&runner);
    sl_progress_clear();
    sl_error later;
    return sl_both(well, error, sl_journal_sync(journal, run->folder, &later), &later);
}
