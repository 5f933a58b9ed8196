// Runs plans into their folders.
#include "cli/execute.h"

#include "base/files.h"
#include "base/memory.h"
#include "record/case.h"
#include "record/folder.h"
#include "report/report.h"
#include "run/progress.h"
#include "run/session.h"
#include "spec/selectors.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const sl_arguments *arguments;
    cJSON *required, *unmet; // selectors, and those of them that no case has matched yet
    size_t ok, bad;
    sl_error shortfall; // the first required case that was skipped
} tally;

static char *folder_for(const cJSON *plan, const sl_arguments *arguments, bool one_of_several) {
    const char *out = sl_option_value(arguments, "out");
    if (out && !one_of_several)
        return sl_copy(out);
    // A name is the user's text, and must not lead out of the folder.
    SL_AUTO char *name = sl_copy(sl_text(sl_get(plan, "spec"), "name"));
    for (char *at = name; *at; at++)
        if (*at == '/' || (unsigned char)*at < ' ' || (at == name && *at == '.'))
            *at = '_';
    return sl_format("%s/%s%s", out ? out : "reports", name,
                     sl_flag(plan, "untimed") && !out ? "-check" : "");
}

// Finds a folder that cannot be written, or that two specs want, before anything is measured.
static cJSON *choose_folders(const cJSON *plans, const sl_arguments *arguments, sl_error *error) {
    SL_AUTO_JSON cJSON *folders = cJSON_CreateArray();
    SL_EACH (plan, plans) {
        SL_AUTO char *folder = folder_for(plan, arguments, plans->child->next != NULL);
        if (sl_has_text(folders, folder)) {
            sl_bad_input(error, "two specs would both write to %s; give each a \"name\" of its own", folder);
            return NULL;
        }
        sl_add_once(folders, folder);
    }
    SL_EACH (folder, folders) {
        int lock = sl_folder_lock(folder->valuestring, error);
        if (lock < 0)
            return NULL;
        close(lock);
    }
    return sl_take(&folders);
}

static void count_case(tally *sum, const cJSON *point, const char *status, const char *reason) {
    bool skipped = sl_same(status, "skipped");
    sum->ok += sl_same(status, "ok");
    sum->bad += !skipped && !sl_same(status, "ok");
    SL_EACH (selector, sum->required) {
        if (!sl_selects(selector->valuestring, point))
            continue;
        sl_set(sum->unmet, selector->valuestring, NULL);
        SL_AUTO char *label = sl_case_label(point);
        if (skipped && !sum->shortfall.status)
            sl_failure(&sum->shortfall, "--require %s: %s is skipped: %s", selector->valuestring, label,
                       reason);
    }
}

static void print_warnings(const cJSON *warnings, const cJSON *already) {
    SL_EACH (warning, warnings)
        if (!sl_has_text(already, warning->valuestring))
            sl_warning("%s", warning->valuestring);
}

static void print_plan(const cJSON *plan, tally *sum) {
    print_warnings(sl_get(plan, "warnings"), NULL);
    printf("%s: %d cases\n", sl_text(sl_get(plan, "spec"), "name"),
           cJSON_GetArraySize(sl_get(plan, "cases")));
    SL_EACH (entry, sl_get(plan, "cases")) {
        SL_AUTO char *label = sl_case_label(sl_get(entry, "case"));
        const char *skip = sl_text(sl_get(entry, "plan"), "skip");
        printf("  %s%s%s\n", label, skip ? "  skipped: " : "", skip ? skip : "");
        count_case(sum, sl_get(entry, "case"), skip ? "skipped" : "ok", skip);
    }
}

static bool run_plan(const cJSON *plan, const char *folder, tally *sum, sl_error *error) {
    print_warnings(sl_get(plan, "warnings"), NULL);
    sl_session *session = sl_session_open(plan, folder, sl_given(sum->arguments, "resume"), error);
    if (!session)
        return false;
    bool well = true;
    while (well && !sl_session_is_done(session))
        well = sl_session_round(session, error);
    well = sl_session_finish(session, well ? error : &(sl_error){0}) && well;
    const sl_run *run = sl_session_run(session);
    print_warnings(sl_get(run->head, "warnings"), sl_get(plan, "warnings"));
    sl_report_print(run);
    for (const sl_result *result = run->results; result < run->results + run->count; result++)
        count_case(sum, result->point, sl_result_status(result), sl_result_reason(result));
    sl_session_close(session);
    if (!well && error->status == SL_EXIT_INTERRUPTED)
        snprintf(error->text, sizeof error->text,
                 "interrupted; what was finished is in %s, and --resume goes on from there", folder);
    return well;
}

static sl_exit verdict(const tally *sum, sl_error *error) {
    if (sum->bad)
        sl_failure(error, "%zu case%s wrong, failed or timed out", sum->bad,
                   sum->bad == 1 ? " was" : "s were");
    else if (sum->shortfall.status)
        *error = sum->shortfall;
    else if (sl_first(sum->unmet))
        sl_failure(error, "--require %s: the run has no such case", sl_first(sum->unmet)->string);
    else if (sum->ok == 0 && !sl_given(sum->arguments, "dry-run"))
        sl_failure(error, "nothing could run; `speedlab list` shows what can");
    else
        return SL_EXIT_OK;
    return SL_EXIT_FAILED;
}

sl_exit sl_execute(const cJSON *plans, const sl_arguments *arguments, sl_error *error) {
    SL_AUTO_JSON cJSON *required = sl_option_list(arguments, "require");
    SL_AUTO_JSON cJSON *unmet = cJSON_CreateObject();
    SL_EACH (selector, required)
        sl_set_flag(unmet, selector->valuestring, true);
    tally sum = {.arguments = arguments, .required = required, .unmet = unmet};
    if (sl_given(arguments, "dry-run")) {
        SL_EACH (plan, plans)
            print_plan(plan, &sum);
        return verdict(&sum, error);
    }
    SL_AUTO_JSON cJSON *folders = choose_folders(plans, arguments, error);
    if (!folders)
        return error->status;
    const cJSON *plan = sl_first(plans);
    SL_EACH (folder, folders) {
        if (!run_plan(plan, folder->valuestring, &sum, error))
            return error->status;
        plan = plan->next;
    }
    return verdict(&sum, error);
}
