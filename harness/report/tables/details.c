// Tables with the variants down: outcomes, metrics, preparation, the ladder's gains, and rates.
#include "report/tables/table.h"

enum { MOST_LINES = 200, LONG_LADDER = 6 };

// The best row of each series at each problem, if it has any of the values. Sets whether all fit.
static sl_query *query_each_best(const sl_view *view, const char *name, const char *title, sl_columns values,
                                 bool *all_fit) {
    sl_rows rows = {0};
    size_t problem = 0;
    for (; problem < view->problems.count && rows.count < MOST_LINES; problem++)
        SL_FOR_VALUE (row, sl_best_rows(view, problem, "total_s"))
            sl_rows_add(&rows, SL_ANY(column, values, sl_row_cell(row->cells, column).type) ? row : NULL);
    *all_fit = problem == view->problems.count;
    sl_query *query = sl_our_query(
        view, rows,
        (sl_description){.name = name,
                         .title = title,
                         .mark = SL_STRINGS("none"),
                         .rows = sl_strings_union(view->pool, view->keys, SL_STRINGS("@series"))});
    SL_FOR_EACH (column, values)
        sl_strings_add(view->pool, &query->asked.value, sl_field_of_column(query, column)->name);
    return query;
}

static void add_outcomes(const sl_view *view, sl_tables *tables) {
    sl_columns outcomes = {0};
    SL_FOR_EACH (column, view->columns)
        if (column->origin == SL_FROM_OUTCOMES)
            *SL_ADD(view->pool, &outcomes) = *column;
    bool all_fit;
    sl_query *query =
        outcomes.count ? query_each_best(view, "outcomes", "outcomes", outcomes, &all_fit) : NULL;
    if (!query || !query->rows.count)
        return;
    sl_table *table = sl_add_our_table(query, view->keys.count, tables);
    if (!all_fit)
        SL_HINT(table, "results.csv has the outcomes of every case.");
    SL_FOR_EACH (column, outcomes)
        SL_FOR_EACH (outcome, view->plan->algorithm.outcomes)
            if (outcome->help && sl_same(outcome->name, column->field) &&
                SL_ANY(row, query->rows, sl_row_cell((*row)->cells, column).type))
                SL_LEGEND(table, "%s: %s.", column->name, outcome->help);
    table->printed = true;
}

static sl_estimate calls_as_long(const sl_field *field, const sl_view_row *row) {
    (void)field;
    return sl_exactly(sl_metric_like(row, sl_our_column("prepare_s")).value / sl_number_in(row, "total_s"));
}

static sl_estimate calls_to_pay(const sl_field *field, const sl_view_row *row) {
    (void)field;
    const sl_column *preparation = sl_our_column("prepare_s");
    double rival = NAN;
    SL_FOR_VALUE (other, row->run->rows)
        if (other->problem == row->problem && other->subject->backend == row->subject->backend &&
            other->timed && !other->suspect && !sl_row_cell(other->cells, preparation).type)
            rival = fmin(rival, sl_number_in(other, "compute_s"));
    double saved = rival - sl_number_in(row, "compute_s");
    return sl_exactly(saved > 0 ? ceil(sl_metric_like(row, preparation).value / saved) : NAN);
}

// One-off work is in no other time, so it must be seen beside them.
static void add_preparation(const sl_view *view, sl_tables *tables) {
    sl_column column = *sl_our_column("prepare_s");
    if (!view->has_algorithm ||
        !SL_ANY(row, view->rows, (*row)->timed && sl_row_cell((*row)->cells, &column).type))
        return;
    bool all_fit;
    sl_query *query = query_each_best(view, "preparation", column.label, (sl_columns){&column, 1}, &all_fit);
    sl_add_field(query, (sl_field){"@calls", "in calls", .digits = 2, .measure = calls_as_long});
    sl_add_field(query, (sl_field){"@pays", "pays after", .measure = calls_to_pay});
    sl_set_headings(query,
                    sl_pool_format(view->pool, "%s=preparation,total_s=total", query->asked.value.at[0]));
    SL_APPEND(view->pool, &query->asked.value, "total_s", "@calls", "@pays");
    sl_table *table = sl_add_our_table(query, view->keys.count, tables);
    if (!all_fit)
        SL_HINT(table, "results.csv has the preparation time of every case.");
    table->legend =
        "Median prepare_s: a variant's one-off work, which no other time includes; how many calls take as "
        "long; and after how many its gain in compute time has paid for it, against the fastest variant "
        "of its back end that prepares nothing.";
    table->printed = true;
}

static sl_estimate over_first_rung(const sl_field *field, const sl_view_row *row) {
    (void)field;
    const sl_view_row *first = row->view->ladder.at[0];
    return sl_metric_ratio(row == first ? NULL : first, row, "compute_s");
}

static void add_ladder(const sl_view *view, sl_tables *tables) {
    sl_rows rungs = view->ladder;
    const char *title = sl_pool_format(view->pool, "each rung's gain at %s", sl_problem_label(rungs.at[0]));
    sl_query *query = sl_our_query(view, rungs,
                                   (sl_description){.name = "ladder",
                                                    .title = title,
                                                    .rows = SL_STRINGS("@variant"),
                                                    .value = SL_STRINGS("compute_s", "@speedup", "@first"),
                                                    .mark = SL_STRINGS("none"),
                                                    .by = "compute_s"});
    for (size_t i = 0; i < rungs.count; i++)
        sl_set_base(query, rungs.at[i], i ? rungs.at[i - 1] : NULL);
    sl_add_field(query, (sl_field){"@first", "over the first", "×", .measure = over_first_rung});
    sl_set_headings(query, "variant=rung,compute_s=compute,@speedup=over the one before");
    sl_table *table = sl_add_our_table(query, 0, tables);
    table->legend = "By compute_s, each variant at its best setting.";
    table->printed = rungs.count >= LONG_LADDER; // a short one can be read off the table of times
}

static sl_value with_best_settings(const sl_field *field, const sl_view_row *row) {
    (void)field;
    return sl_text_value(
        sl_join(row->view->pool, row->series->label, ", ", sl_show_settings(row, row->series->swept)));
}

// Some of the columns of speedlab 1.0, with short headings, and then every later metric.
static void add_rates(const sl_view *view, sl_tables *tables) {
    sl_pool *pool = view->pool;
    const char *title = sl_pool_format(pool, "rates and limits at %s", view->focus_label);
    sl_query *query = sl_our_query(
        view, sl_best_rows(view, view->focus, "compute_s"),
        (sl_description){.name = "rates",
                         .title = title,
                         .rows = SL_STRINGS("@best"),
                         .mark = SL_STRINGS("none"),
                         .by = "compute_s",
                         .value = sl_split_list(pool, "compute_s,first_s,gbps,gflops,peak_share,limit,joules,"
                                                      "gflops_per_watt,gflops_per_price,error,samples")});
    SL_FOR_EACH (column, view->columns)
        if (column->role == SL_METRIC && !sl_is_users(column) && !sl_is_reserved_column(column->name))
            sl_strings_add(pool, &query->asked.value, column->name);
    sl_add_field(query, (sl_field){"@best", "variant", .describe = with_best_settings});
    sl_set_headings(query,
                    "compute_s=compute,gbps=GB/s,gflops=GFLOP/s,peak_share=of the ceiling,limit=limited by,"
                    "gflops_per_watt=GFLOP/s/W,gflops_per_price=GFLOP/s per price");
    sl_add_our_table(query, 0, tables)->legend =
        "Rates come from the algorithm's work model and compute_s; ceilings were measured in the same run. "
        "The error is the distance from an independent answer.";
}

static sl_table *add_metrics(const sl_view *view, sl_tables *tables, const char *name, const char *title,
                             sl_columns metrics) {
    sl_pool *pool = view->pool;
    sl_strings swept = {0};
    SL_FOR_EACH (series, view->series)
        sl_strings_merge(pool, &swept, series->swept);
    sl_rows rows = {0};
    for (size_t problem = 0; problem < view->problems.count && rows.count < MOST_LINES; problem++)
        SL_FOR_VALUE (of_series, sl_groups_along(sl_timed_rows(view->problems.at[problem]), "@series")) {
            sl_groups settings = sl_group_by(of_series, swept);
            sl_place_added_groups(settings, swept);
            SL_FOR_VALUE (setting, settings)
                if (rows.count < MOST_LINES &&
                    !SL_ALL(metric, metrics, isnan(sl_metric_like(setting.at[0], metric).value)))
                    sl_rows_add(&rows, setting.at[0]);
        }
    sl_strings keys =
        sl_strings_union(pool, view->keys, sl_strings_union(pool, SL_STRINGS("@series"), swept));
    sl_query *query = sl_our_query(
        view, rows, (sl_description){.name = name, .title = title, .rows = keys, .mark = SL_STRINGS("none")});
    SL_FOR_EACH (metric, metrics) {
        const char *own = sl_field_of_column(query, metric)->name;
        sl_strings_add(pool, &query->asked.value, own);
        sl_values_set(pool, &query->headings, own, sl_text_value(metric->name));
    }
    sl_table *table = sl_add_our_table(query, view->keys.count, tables);
    table->legend = "Medians.";
    SL_HINT(table, "results.csv has the intervals%s.", rows.count < MOST_LINES ? "" : ", and every case");
    return table;
}

void sl_add_detail_tables(const sl_view *view, sl_tables *tables) {
    if (view->metrics.count)
        add_metrics(view, tables, "metrics", "metrics", view->metrics)->printed = true;
    if (view->usage.count) {
        sl_table *usage = add_metrics(view, tables, "usage", "CPU time and memory", view->usage);
        SL_LEGEND(usage, "max_rss_bytes is the peak of the largest single process.");
        usage->printed = !view->metrics.count && view->rows.count == view->series.count;
    }
    add_outcomes(view, tables);
    add_preparation(view, tables);
    if (view->ladder.count)
        add_ladder(view, tables);
    if (view->baseline && view->has_algorithm)
        add_rates(view, tables);
}
