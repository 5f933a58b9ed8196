// Fuzzes a file's way to a run, to its record, to a report's tables, and to a replayed search. The first byte
// picks the options.
#include "fuzz/fuzz.h"

#include "import/import.h"
#include "report/report.h"
#include "results/comparison.h"
#include "tune/guided.h"

static void replay(sl_pool *pool, const sl_run *run, sl_strings problem) {
    sl_error error = {0};
    sl_objective objective;
    sl_recorded_spaces spaces = {0};
    insist((sl_read_objective(NULL, run->plan, &objective, &error) &&
            sl_recorded_spaces_of(pool, run, problem, (sl_constraints){0}, &spaces, &error)) ||
           error.status == SL_EXIT_BAD_INPUT);
    size_t tried = 0;
    SL_FOR_VALUE (space, spaces)
        tried += sl_replay(pool, space, objective, (sl_budget){12, INFINITY}, 1).candidates.count;
    insist(tried >= spaces.count && tried <= run->results.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    if (!length)
        return 0;
    SL_LOCAL_POOL(pool);
    sl_import_options options = {.unit = *bytes & 1 ? "ms" : NULL, .variant = *bytes & 2 ? "file" : NULL};
    if (*bytes & 4)
        SL_APPEND(pool, &options.variants, "a", "b");
    if (*bytes & 8)
        SL_APPEND(pool, &options.problem, "size");
    put_file("input", bytes + 1, length - 1);
    sl_error error = {0};
    sl_run *run = sl_import(pool, SL_STRINGS("input"), &options, &error);
    insist(run || (error.status == SL_EXIT_BAD_INPUT && *error.text));
    if (!run)
        return 0;
    run->folder = ".";
    const sl_run *stored = sl_run_save(run, &error) ? sl_run_load(pool, ".", &error) : NULL;
    insist(stored && stored->results.count == run->results.count);
    const sl_results *results = sl_results_of(pool, stored);
    insist(sl_report_new(pool, (sl_results_list){&results, 1}, &stored->plan->spec, &error));
    SL_FOR_EACH (change, sl_compare_results(pool, results, results, (sl_comparison_rules){0.1}).changes)
        insist(change->verdict != SL_SLOWER);
    if (*bytes & 16)
        replay(pool, run, options.problem);
    return 0;
}
