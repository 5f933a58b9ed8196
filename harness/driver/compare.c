// Compares two stored runs, two specs or two revisions, and writes the report on that.
#include "driver/paired.h"

#include "record/folder.h"
#include "report/report.h"
#include "system/files.h"
#include "system/progress.h"

#include <unistd.h>

static bool have_partners(const sl_comparison *comparison, const char *what, sl_error *error) {
    return comparison->partners ||
           sl_bad_input(error, "%s have no case in common; they need the same algorithm and sizes", what);
}

bool sl_compare_stored(sl_pool *pool, const char *old, const char *new, sl_import_options *reading,
                       double threshold, sl_comparison *comparison, sl_error *error) {
    const sl_run *was = sl_open_run(pool, old, reading, error),
                 *is = was ? sl_open_run(pool, new, reading, error) : NULL;
    if (is)
        *comparison = sl_compare_results(pool, sl_results_of(pool, was), sl_results_of(pool, is),
                                         (sl_comparison_rules){threshold});
    return is && have_partners(comparison, "the two", error);
}

const char *sl_comparison_folder(const sl_run_options *options) {
    return sl_or(options->out, "reports/compare");
}

static sl_plan *plan_side(sl_pool *pool, const char *target, const sl_run_options *options, sl_error *error) {
    sl_plans plans = sl_plan_targets(pool, SL_STRINGS(target), options, error);
    if (plans.count)
        sl_print_warnings(plans.at[0]->warnings);
    return plans.count ? plans.at[0] : NULL;
}

bool sl_compare_specs(sl_pool *pool, const char *old, const char *new, const sl_run_options *options,
                      double threshold, sl_comparison *comparison, sl_error *error) {
    sl_plan *was = plan_side(pool, old, options, error),
            *is = was ? plan_side(pool, new, options, error) : NULL;
    if (!is)
        return false;
    sl_pairing pairing = sl_usual_pairing(options, threshold, false);
    *comparison = sl_compare_results(pool, sl_results_of(pool, sl_run_new(was, "")),
                                     sl_results_of(pool, sl_run_new(is, "")), pairing.rules);
    return have_partners(comparison, "the two specs", error) &&
           sl_pair_plans(was, is, sl_comparison_folder(options), pairing, comparison, error);
}

static bool find_pair(const sl_repository *repository, sl_strings names, sl_revision pair[2],
                      sl_error *error) {
    if (names.count == 1 && sl_is_range(names.at[0]))
        return sl_find_range_ends(repository, names.at[0], pair, error);
    if (names.count != 2)
        return sl_bad_input(error, "needs two, as in main,HEAD or main...HEAD; for more, use `speedlab run`");
    return sl_find_revision(repository, names.at[0], &pair[0], error) &&
           sl_find_revision(repository, names.at[1], &pair[1], error);
}

bool sl_compare_revisions(sl_pool *pool, const char *target, sl_strings names, const sl_run_options *options,
                          double threshold, sl_comparison *comparison, sl_error *error) {
    sl_revision_planner planner;
    sl_revision pair[2];
    if (!sl_open_revisions_of(pool, target, options, &planner, error))
        return false;
    if (!find_pair(&planner.repository, names, pair, error))
        return sl_error_within(error, "--revisions");
    sl_plan *both = sl_plan_pair(&planner, pair[0], pair[1], error);
    if (!both || !sl_report_check(both, error))
        return false;
    sl_print_warnings(both->warnings);
    return sl_pair_revisions(both, sl_path_in(pool, sl_comparison_folder(options), "revisions"),
                             sl_usual_pairing(options, threshold, true), comparison, error);
}

bool sl_write_comparison(const sl_comparison *comparison, const char *folder, sl_error *error) {
    SL_LOCAL_POOL(pool);
    sl_report *report = sl_report_on_comparison(pool, comparison, error);
    int lock = report && sl_page_is_free(folder, error) ? sl_folder_lock(folder, error) : -1;
    bool written = lock >= 0 && sl_report_write(report, folder, SL_ALL_FILES, error);
    close(lock);
    if (written)
        sl_report_print_notices(report);
    return written;
}

static bool is_undecided(const sl_change *change) {
    return change->metric && change->verdict == SL_UNDECIDED;
}

static bool is_slower(const sl_change *change) {
    return change->verdict == SL_SLOWER;
}

static bool is_missing(const sl_change *change) {
    return !change->new;
}

// A case may have two changes, which lie side by side.
static size_t count_cases(const sl_comparison *comparison, bool (*counts)(const sl_change *)) {
    size_t count = 0;
    const sl_change *last = NULL;
    SL_FOR_EACH (change, comparison->changes)
        if (counts(change)) {
            count += !last || !change->old || change->old != last->old;
            last = change;
        }
    return count;
}

static bool check_strictly(const sl_comparison *comparison, sl_error *error) {
    size_t missing = count_cases(comparison, is_missing), undecided = count_cases(comparison, is_undecided);
    size_t suspect = count_cases(comparison, sl_change_became_suspect);
    return missing + undecided + suspect == 0 ||
           sl_failure(error, "--strict: %zu missing from the new run, %zu undecided, %zu newly suspect",
                      missing, undecided, suspect);
}

bool sl_check_for_regression(const sl_comparison *comparison, bool strict, sl_error *error) {
    size_t slower = count_cases(comparison, is_slower), broken = 0, ok = 0, faults = 0;
    SL_FOR_EACH (change, comparison->changes) {
        broken += sl_change_is_breakage(change);
        ok += sl_change_is_paired(change) && change->new->status == SL_OK;
        faults += comparison->rules.looks && change->new &&sl_is_fault(change->new->status);
    }
    if (slower || broken)
        return sl_failure(error, "regression: %zu slower by over %g%%, %zu no longer ok", slower,
                          100 * comparison->rules.threshold, broken);
    if (faults)
        return sl_failure(error, "a case of the new spec was wrong, failed or timed out");
    if (!ok)
        return sl_failure(error, "nothing could be compared: no case that both runs have is ok");
    return !strict || check_strictly(comparison, error);
}
