// Runs plans into their folders.
#include "driver/gather.h"

#include "published/published.h"
#include "record/folder.h"
#include "report/report.h"
#include "run/session.h"
#include "system/interrupt.h"
#include "system/progress.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const sl_run_options *options;
    const char *root; // the folder of several runs
    sl_index *index;  // NULL unless there are several reports
    size_t ok, faults;
    sl_error unmet; // about the first required case that was skipped
} execution;

const char *sl_folder_for(sl_pool *pool, const sl_plan *plan, const sl_run_options *options, bool alone) {
    const char *out = options->out;
    if (out && alone)
        return out;
    const char *ending = plan->untimed ? "-check" : "";
    ending = plan->profiled ? "-profile" : ending;
    return sl_pool_format(pool, "%s/%s%s", sl_or(out, "reports"), sl_folder_name(pool, plan->spec.name),
                          out ? "" : ending);
}

// Finds a folder that cannot be written or resumed, or that two specs want, before anything is measured.
static bool choose_folders(sl_pool *pool, const execution *self, sl_plans plans, sl_strings *folders,
                           sl_error *error) {
    SL_FOR_VALUE (plan, plans) {
        bool alone = plans.count == 1 || (self->options->nested && plan == plans.at[0]);
        const char *folder = sl_folder_for(pool, plan, self->options, alone);
        if (plan->part)
            folder = sl_pool_format(pool, "%s/parts/%s", folder, plan->part);
        if (sl_strings_have(*folders, folder))
            return sl_bad_input(error, "two specs would both write to %s; give each a \"name\" of its own",
                                folder);
        sl_strings_add(pool, folders, folder);
    }
    // A lone plan's session finds out for itself.
    for (size_t i = 0; plans.count > 1 && i < plans.count; i++)
        if (!sl_session_could_open(plans.at[i], folders->at[i], self->options->resume, error))
            return false;
    return true;
}

static void count_case(execution *self, const sl_case *c, sl_status status, const char *reason) {
    SL_LOCAL_POOL(pool);
    self->ok += status == SL_OK;
    self->faults += sl_is_fault(status);
    SL_FOR_STRING (selector, self->options->require)
        if (status == SL_SKIPPED && !self->unmet.status && sl_selects(selector, c->name))
            sl_failure(&self->unmet, "--require %s: %s is skipped: %s", selector, sl_case_label(pool, c),
                       reason);
}

static void print_plan(execution *self, const sl_plan *plan) {
    sl_print_warnings(plan->warnings);
    printf("%s: %zu case%s\n", plan->spec.name, plan->cases.count, sl_plural((double)plan->cases.count));
    SL_FOR_EACH (c, plan->cases) {
        SL_LOCAL_POOL(pool);
        printf("  %s", sl_case_label(pool, c));
        if (c->plan.skip || c->plan.failure)
            printf("  %s: %s", c->plan.skip ? "skipped" : "will fail", sl_or(c->plan.skip, c->plan.failure));
        putchar('\n');
        count_case(self, c, c->plan.skip ? SL_SKIPPED : SL_OK, c->plan.skip);
    }
}

static bool output_joins_errors(void) {
    struct stat out, err;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 && out.st_dev == err.st_dev &&
           out.st_ino == err.st_ino;
}

// A check has no times to lay out. Its faults have been printed on standard error as they came.
static void print_check(sl_pool *pool, const sl_results *results) {
    sl_topics reasons = {0};
    size_t passed = 0, skipped = 0;
    SL_FOR_EACH (row, results->rows) {
        passed += row->status == SL_OK;
        skipped += row->status == SL_SKIPPED;
        if (row->status == SL_SKIPPED)
            sl_topics_add(pool, &reasons, sl_row_text(row, "reason"), row->subject->name);
        else if (row->status != SL_OK && !output_joins_errors())
            printf("%s: %s: %s\n", sl_case_label(pool, row->subject), sl_status_name(row->status),
                   sl_row_text(row, "reason"));
    }
    SL_FOR_EACH (reason, reasons)
        printf("skipped %s: %s\n", sl_comma_list(pool, reason->texts), reason->heading);
    printf("%s: %zu of %zu case%s ok, %zu skipped\n", results->plan->spec.name, passed, results->rows.count,
           sl_plural((double)results->rows.count), skipped);
}

// The files come first, so that a closed pipe or a lost terminal costs none of them.
static bool report_on(execution *self, const sl_results *results, bool writable, sl_error *error) {
    SL_LOCAL_POOL(pool);
    if (results->plan->untimed) {
        print_check(pool, results);
        return true;
    }
    sl_report *report = sl_report_new(pool, (sl_results_list){&results, 1}, &results->plan->spec, error);
    if (!report)
        return false;
    bool wanted = writable && !self->options->no_report, brief = self->options->brief || self->index;
    bool written = wanted && sl_report_write(report, results->folder, SL_ALL_FILES, error);
    if (written && self->index) {
        sl_index_add(self->index, report, strrchr(results->folder, '/') + 1);
        written = sl_index_write(self->index, self->root, error);
    }
    sl_report_print(report, brief);
    if (writable && !brief)
        printf("\nData:   %s/results.csv\n", results->folder);
    if (written)
        sl_report_print_paths(report, results->folder, brief);
    fflush(stdout);
    return written || !wanted;
}

static bool run_plan(execution *self, sl_plan *plan, const char *folder, sl_error *error) {
    SL_LOCAL_POOL(pool);
    sl_strings printed = plan->warnings;
    sl_print_warnings(printed);
    sl_session *session = sl_session_open(plan, folder, self->options->resume, error);
    if (!session)
        return false;
    bool well = true;
    while (well && (!sl_session_is_done(session) || sl_session_prolong_steps(session, plan)))
        well = sl_session_round(session, error);
    well = well && (!plan->profiled || sl_session_profile(session, error));
    sl_error later;
    const sl_results *results = sl_session_results(pool, session);
    bool saved = sl_session_finish(session, results, &later);
    well = sl_both(well, error, saved, &later);
    SL_FOR_STRING (warning, results->warnings)
        if (!sl_strings_have(printed, warning))
            sl_warning("%s", warning);
    well = sl_both(well, error, report_on(self, results, saved, &later), &later) && !sl_interrupted(error);
    sl_session_close(session);
    SL_FOR_EACH (row, results->rows)
        count_case(self, row->subject, row->status, sl_row_text(row, "reason"));
    if (!well && error->status == SL_EXIT_INTERRUPTED)
        snprintf(error->text, sizeof error->text,
                 "interrupted; what was finished is in %s, and --resume goes on from there", folder);
    return well;
}

static bool judge(const execution *self, sl_error *error) {
    if (self->faults)
        return sl_failure(error, "%zu case%s wrong, failed or timed out", self->faults,
                          self->faults == 1 ? " was" : "s were");
    if (self->unmet.status)
        return sl_failure(error, "%s", self->unmet.text);
    return self->ok || self->options->dry_run || self->options->part ||
           sl_failure(error, "nothing could run; `speedlab list` shows what can");
}

// Of a part, another may have it.
static bool has_case(const sl_plan *plan, const char *selector) {
    return plan->part || SL_ANY(variant, plan->variants, sl_selects(selector, *variant));
}

static bool join_results(sl_strings folders, const char *root, sl_error *error) {
    SL_LOCAL_POOL(pool);
    sl_gathering all;
    return sl_gather(pool, folders, (sl_strings){0}, &all, error) &&
           sl_write_joined_csv(sl_gathered_results(&all), root, error);
}

bool sl_execute(sl_plans plans, const sl_run_options *options, sl_error *error) {
    SL_LOCAL_POOL(pool);
    SL_FOR_VALUE (plan, plans) {
        if ((plan->profiled = options->profile))
            sl_choose_columns(plan, false);
        if (!sl_report_check(plan, error))
            return sl_error_within(error, "%s", plan->spec.name);
        if (!plan->untimed)
            sl_leave_out_slow_cases(plan, options->quick);
    }
    SL_FOR_STRING (selector, options->require)
        if (!SL_ANY(plan, plans, has_case(*plan, selector)))
            return sl_failure(error,
                              "--require %s: the run has no such case; see --only and the spec's backends",
                              selector);
    bool indexed =
        plans.count > 1 && !options->nested && !options->part && !options->no_report && !options->check;
    execution self = {options, sl_or(options->out, "reports"), indexed ? &(sl_index){pool} : NULL};
    if (options->dry_run) {
        SL_FOR_VALUE (plan, plans)
            print_plan(&self, plan);
        return judge(&self, error);
    }
    sl_strings folders = {0};
    if ((indexed && !sl_page_is_free(self.root, error)) ||
        !choose_folders(pool, &self, plans, &folders, error))
        return false;
    for (size_t i = 0; i < folders.count; i++)
        if (!run_plan(&self, plans.at[i], folders.at[i], error))
            return false;
    if (indexed && !join_results(folders, self.root, error))
        return false;
    if (indexed)
        sl_index_print(self.index, self.root);
    return judge(&self, error);
}
