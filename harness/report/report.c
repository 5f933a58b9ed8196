// Puts a report together, and writes its files.
#include "report/contents.h"

#include "record/folder.h"
#include "report/custom.h"
#include "results/csv.h"
#include "system/files.h"
#include "system/progress.h"

#include <unistd.h>

enum { MOST_MINOR_BARS = 3 };

bool sl_report_check(sl_plan *plan, sl_error *error) {
    return sl_read_style(&plan->spec, &(sl_style){0}, error) && sl_read_published(plan, error) &&
           sl_check_descriptions(plan, error);
}

// The spec's caption is that of the leading table, and the start of each other one's.
static void typeset(sl_report *report) {
    const sl_view *view = report->view;
    const sl_table *leading = report->published;
    SL_FOR_EACH (place, report->tables) {
        sl_table *table = *place;
        leading = leading || table == report->scoreboard ? leading : table;
        table->caption = view->spec->caption;
        if (table->caption && table != leading)
            table->caption = sl_join(view->pool, table->caption, ": ", sl_translated(view, table->title));
        *place = sl_typeset(table, SL_ON_SCREEN);
        report->scoreboard = table == report->scoreboard ? *place : report->scoreboard;
        report->published = table == report->published ? *place : report->published;
        if (sl_same(table->name, sl_our_column(view->timer)->field))
            sl_check_headings(*place, &report->notices);
    }
}

bool sl_write_joined_csv(sl_results_list runs, const char *folder, sl_error *error) {
    SL_LOCAL_POOL(pool);
    if (!sl_folder_is_users(folder, "results.csv"))
        return sl_folder_put_text(folder, "results.csv", sl_joined_csv(pool, runs, sl_name_runs(pool, runs)),
                                  error);
    sl_warning(
        "%s/results.csv is not speedlab's, so the runs' results are not written there; give another --out",
        folder);
    return true;
}

// In a terminal, their tables take the place of the usual ones, and the diagnoses that of the summary.
static void add_profiles(sl_report *report) {
    const sl_view *view = report->view;
    sl_rows rows = sl_profiled_rows(view);
    if (!rows.count)
        return;
    SL_FOR_VALUE (table, report->tables)
        table->printed = table->printed && sl_same(table->name, sl_our_column(view->timer)->field);
    sl_add_profile_tables(view, &report->tables);
    SL_FOR_VALUE (row, rows) {
        const char *text = sl_profile_cell(row, "diagnosis").text;
        if (text)
            sl_add_text(view->pool, &report->diagnoses, "%s: %s", sl_profiled_label(row), text);
        sl_strings_merge(view->pool, &report->notices, sl_profile_of(row)->notices);
    }
}

sl_report *sl_report_new(sl_pool *pool, sl_results_list runs, const sl_experiment *spec, sl_error *error) {
    sl_descriptions descriptions = {0};
    const sl_view *view =
        sl_descriptions_in(pool, spec, &descriptions, error) ? sl_view_new(pool, runs, spec, error) : NULL;
    if (!view)
        return NULL;
    sl_report *report = sl_pool_array(pool, 1, sizeof *report);
    *report = (sl_report){view, sl_summary(view), sl_judge_findings(view), .charts = {view}};
    report->scoreboard = sl_add_scoreboard(view, report->findings, &report->tables);
    report->published = sl_add_published_tables(view, &report->tables);
    sl_add_evidence_table(view, report->findings, &report->tables);
    sl_add_history_table(view, &report->tables);
    size_t first = report->tables.count;
    sl_add_time_tables(view, &report->tables);
    sl_add_sweep_tables(view, &report->tables);
    sl_add_detail_tables(view, &report->tables);
    sl_add_processor_table(view, &report->tables);
    // Over many revisions, these would bury the history in a terminal.
    for (size_t i = first;
         view->history.tracks.count && view->plan->revisions.count > 2 && i < report->tables.count; i++)
        report->tables.at[i]->printed = false;
    add_profiles(report);
    typeset(report);
    sl_add_described(report, runs, descriptions);
    return report;
}

static const char *show_run(sl_pool *pool, const sl_results *run) {
    const sl_plan *plan = run->plan;
    const char *text = plan->compared ? plan->spec.name : sl_or(run->folder, plan->spec.name);
    if (plan->imported.count)
        text = plan->imported.at[0].file;
    if (plan->git.commit)
        sl_extend(pool, &text, " ", "(%.10s%s)", plan->git.commit, plan->git.clean ? "" : ", changed");
    return text;
}

sl_report *sl_report_on_comparison(sl_pool *pool, const sl_comparison *comparison, sl_error *error) {
    const sl_results *runs[] = {comparison->old, comparison->new};
    const char *sides = sl_show_sides(pool, comparison);
    // The look of a run, without what the spec says of that run alone.
    const sl_experiment *own = &comparison->new->plan->spec;
    sl_experiment *spec = sl_pool_array(pool, 1, sizeof *spec);
    *spec = (sl_experiment){own->name,
                            own->title,
                            .font = own->font,
                            .width = own->width,
                            .decimal = own->decimal,
                            .labels = own->labels};
    const sl_view *view = sl_view_new(pool, (sl_results_list){runs, 2}, spec, error);
    if (!view)
        return NULL;
    for (int i = 0; sides && i < 2; i++)
        view->runs.at[i].label = view->plan->revisions.at[i].name;
    sl_report *report = sl_pool_array(pool, 1, sizeof *report);
    *report = (sl_report){view, .charts = {view}, .comparison = comparison};
    sides = sl_or(sides, sl_pool_format(pool, "Old is %s, and new is %s.", show_run(pool, runs[0]),
                                        show_run(pool, runs[1])));
    sl_add_comparison_table(view, comparison, sl_join(pool, sides, " ", sl_show_verdicts(pool, comparison)),
                            &report->tables);
    typeset(report);
    return report;
}

static sl_charts charts_of_runs(const sl_view *view, sl_tables tables) {
    sl_charts made = {view};
    sl_add_timeline_charts(view, &made);
    sl_add_published_chart(view, &made);
    sl_add_history_charts(view, &made);
    sl_add_scaling_charts(view, &made);
    sl_add_solver_charts(view, &made);
    sl_add_size_charts(view, &made);
    sl_add_sweep_charts(view, &made);
    sl_add_variant_charts(view, &made);
    sl_add_metric_charts(view, &made);
    sl_add_limit_charts(view, &made);
    sl_add_trace_chart(view, &made);
    SL_FOR_VALUE (table, tables)
        if (!table->described &&
            sl_in_list(table->name, view->timers.count > 1 ? "published,total,compute" : "published,total"))
            sl_add_table_picture(table, &made);
    return made;
}

static void make_charts(sl_report *report) {
    const sl_view *view = report->view;
    sl_charts made = {view};
    // A lone time needs no chart, and drawing one can take longer than timing a quick program.
    bool lone = view->has_programs && view->rows.count == 1 && !report->published;
    if (report->comparison)
        sl_add_comparison_chart(view, report->comparison, &made);
    else if (view->baseline && !lone && !report->is_suite)
        made = charts_of_runs(view, report->tables);
    else if (!report->is_suite)
        sl_add_timeline_charts(view, &made);
    SL_FOR_VALUE (chart, report->described.all)
        *SL_ADD(view->pool, &report->charts.all) = chart;
    SL_FOR_VALUE (chart, made.all) {
        // A single bar has nothing to be compared with, and a few say no more than the table.
        bool has_bars = sl_same(chart->kind->script, "bars") && !report->comparison;
        if (chart->entries.count <= has_bars ||
            SL_ANY(own, report->described.all, sl_same_name((*own)->name, chart->name)))
            continue;
        chart->minor = has_bars && chart->entries.count <= MOST_MINOR_BARS;
        sl_finish_chart(chart);
        *SL_ADD(view->pool, &report->charts.all) = chart;
    }
}

// What an earlier report of ours left, and this one has no use for, would pass for part of it. A file that
// cannot be removed does not make this report less true, so that is no error.
static void remove_stale(sl_pool *pool, const char *folder, const char *subfolder, sl_strings stems) {
    const char *path = sl_join(pool, folder, "/", subfolder);
    SL_FOR_STRING (file, sl_names_in(pool, path)) {
        const char *stem = sl_pool_keep(pool, sl_stem_of(file));
        if (!sl_strings_have(stems, stem) &&
            !sl_folder_is_users(folder, sl_join(pool, subfolder, "/", file)) &&
            !sl_folder_is_users(folder, sl_pool_format(pool, "%s/%s.gp", subfolder, stem)))
            unlink(sl_join(pool, path, "/", file));
    }
    rmdir(path); // only if that left it empty
}

static bool write_tables(const sl_report *report, const char *folder, sl_error *error) {
    sl_pool *pool = report->view->pool;
    sl_strings stems = {0};
    SL_FOR_VALUE (table, report->tables) {
        if (report->page_only)
            break;
        const char *path = sl_join(pool, "tables", "/", table->name);
        if (!sl_folder_put_text(folder, sl_join(pool, path, ".", "md"), sl_markdown_table(table), error) ||
            !sl_folder_put_text(folder, sl_join(pool, path, ".", "tex"), sl_latex_table(table), error))
            return false;
        if (table->described &&
            !sl_folder_put_text(folder, sl_join(pool, path, ".", "csv"), sl_csv_table(table), error))
            return false;
        sl_strings_add(pool, &stems, table->name);
    }
    remove_stale(pool, folder, "tables", stems);
    return true;
}

bool sl_report_write(sl_report *report, const char *folder, sl_report_files files, sl_error *error) {
    sl_pool *pool = report->view->pool;
    bool chart_files = files == SL_ALL_FILES;
    report->page_only = files == SL_PAGE_ONLY;
    make_charts(report);
    if (!write_tables(report, folder, error) ||
        !sl_write_charts(report->charts, folder, chart_files, &report->notices, error))
        return false;
    sl_strings stems = {0};
    SL_FOR_VALUE (chart, report->charts.all)
        sl_strings_add(pool, &stems, chart_files ? chart->name : NULL);
    remove_stale(pool, folder, "charts", stems);
    SL_FOR_VALUE (chart, report->charts.all)
        if (chart_files && chart->svg &&
            !sl_folder_put_text(folder, sl_pool_format(pool, "charts/%s.tex", chart->name),
                                sl_latex_figure(chart, sl_join(pool, chart->name, ".", "pdf")), error))
            return false;
    SL_FOR_VALUE (chart, report->charts.all)
        SL_FOR_STRING (ending, SL_CHART_ENDINGS)
            if (sl_exists(sl_pool_format(pool, "%s/charts/%s.%s", folder, chart->name, ending)))
                sl_strings_add(pool, &chart->endings, ending);
    report->has_trace = !report->page_only && !report->comparison && !report->is_suite &&
                        sl_profiled_rows(report->view).count;
    return (!report->has_trace ||
            sl_folder_put_text(folder, "trace.json", sl_trace_events(report->view), error)) &&
           sl_write_page(report, folder, error);
}
