// Gathers stored runs into groups that stand side by side, and draws a report for each.
#include "driver/gather.h"

#include "description/description.h"
#include "record/folder.h"
#include "report/report.h"
#include "report/view/view.h"
#include "results/csv.h"
#include "system/files.h"
#include "system/interrupt.h"
#include "system/progress.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    sl_gathering all;
    sl_strings folders;
    const sl_run_options *options;
} redrawing;

// Runs stand side by side if they are of one experiment or, where each was named singly, of one algorithm or
// of none.
static const char *group_of(const redrawing *self, const sl_run *run) {
    if (self->all.nested && self->folders.count == 1)
        return strrchr(run->folder, '/') + 1;
    return self->all.nested ? run->plan->spec.name : sl_or(run->plan->algorithm.name, "other");
}

static bool describes(const char *assignment) {
    return sl_starts_with(assignment, "tables=") || sl_starts_with(assignment, "charts=");
}

// Without a group, it is the report on them all, which has only the tables and charts that are described.
static bool draw(const redrawing *self, const char *group, const char *folder, sl_index *index,
                 sl_error *error) {
    SL_LOCAL_POOL(pool);
    sl_results_list runs = {0};
    SL_FOR_VALUE (run, self->all.runs)
        if (!group || sl_same(group_of(self, run), group))
            *SL_ADD(pool, &runs) = sl_results_of(pool, run);
    sl_experiment spec;
    bool changed = runs.count && sl_changed_spec(&self->all, runs.at[0]->plan, &spec, error);
    sl_report *report =
        changed ? (group ? sl_report_new : sl_report_on_suite)(pool, runs, &spec, error) : NULL;
    // One that was stored with the run must not keep the rest from being drawn.
    if (report && SL_ANY(look, self->all.looks, describes(*look)) && !sl_report_is_whole(report, error))
        return false;
    bool in_place = runs.count == 1 &&
                    sl_same(sl_absolute_path(pool, folder), sl_absolute_path(pool, runs.at[0]->folder));
    int lock = report && (in_place || sl_page_is_free(folder, error)) ? sl_folder_lock(folder, error) : -1;
    if (lock < 0)
        return false;
    const sl_run_options *options = self->options;
    sl_report_files files = options->no_chart_files ? SL_NO_CHART_FILES : SL_ALL_FILES;
    // A run that was killed outright has only its record.
    bool written = (options->page_only || !in_place || sl_write_csv_files(runs.at[0], error)) &&
                   (options->page_only || runs.count == 1 || sl_write_joined_csv(runs, folder, error)) &&
                   sl_report_write(report, folder, options->page_only ? SL_PAGE_ONLY : files, error);
    close(lock);
    if (written && !index)
        sl_report_check_labels(report, sl_new_labels(pool, runs.at[0]->plan, &spec));
    if (written && index)
        sl_index_add(index, report, strrchr(folder, '/') + 1);
    sl_report_print(report, index != NULL);
    fputs(index ? "" : "\n", stdout);
    if (written)
        sl_report_print_paths(report, folder, index != NULL);
    return written && !sl_interrupted(error);
}

// A lone file is stored as a run beside its report, once the look is known to be right.
static bool draw_file(const redrawing *self, sl_run *run, sl_error *error) {
    const char *folder = sl_folder_for(self->all.pool, run->plan, self->options, true);
    const sl_run *earlier =
        sl_folder_has_run(folder) ? sl_run_load(self->all.pool, folder, &(sl_error){0}) : NULL;
    sl_experiment spec;
    return sl_changed_spec(&self->all, run->plan, &spec, error) &&
           sl_read_style(&spec, &(sl_style){0}, error) &&
           ((earlier && earlier->plan->imported.count) || sl_page_is_free(folder, error)) &&
           sl_store_imported(run, folder, error) && draw(self, group_of(self, run), folder, NULL, error);
}

bool sl_redraw(sl_strings folders, const sl_run_options *options, sl_error *error) {
    SL_LOCAL_POOL(pool);
    redrawing self = {.folders = folders, .options = options};
    sl_strings looks = {0};
    if ((options->look && !sl_read_look(pool, options->look, &looks, error)) ||
        !sl_gather(pool, folders, options->set, &self.all, error))
        return false;
    sl_strings_append(pool, &looks, self.all.looks);
    self.all.looks = looks;
    if (self.all.imports && self.all.runs.count == 1)
        return draw_file(&self, self.all.runs.at[0], error);
    const char *out = sl_or(options->out, folders.count > 1 ? "reports/side-by-side" : folders.at[0]);
    sl_strings groups = {0};
    SL_FOR_VALUE (run, self.all.runs)
        sl_strings_add_once(pool, &groups, group_of(&self, run));
    if (!self.all.nested && groups.count == 1)
        return draw(&self, groups.at[0], out, NULL, error);
    sl_index index = {pool};
    bool well = sl_page_is_free(out, error);
    if (groups.count > 1 && SL_ANY(look, looks, describes(*look))) {
        const char *name = sl_strings_have(groups, "suite") ? "whole-suite" : "suite";
        well = well && draw(&self, NULL, sl_path_in(pool, out, name), &index, error);
        self.all.looks = (sl_strings){0};
        SL_FOR_STRING (look, looks)
            sl_strings_add(pool, &self.all.looks, describes(look) ? NULL : look);
    }
    SL_FOR_STRING (group, groups) {
        const char *folder = sl_path_in(pool, out, sl_folder_name(pool, group));
        well = well && draw(&self, group, folder, &index, error);
    }
    well = well && (options->page_only || sl_write_joined_csv(sl_gathered_results(&self.all), out, error));
    if (!well || !sl_index_write(&index, out, error))
        return false;
    sl_index_print(&index, out);
    return true;
}
