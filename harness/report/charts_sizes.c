// Time and throughput against the size, or against whichever parameter is swept most; and solvers' traces.
#include "report/charts.h"

#include "report/words.h"

enum { MOST_FACETS = 3 };

sl_groups sl_problems_along(const sl_view *view, size_t problem, const char *axis) {
    sl_fields others = sl_fields_without(view->pool, view->keys, axis);
    const char *facet = sl_show_fields(view->pool, view->problems.at[problem].at[0], others);
    sl_groups along = {sl_pool_array(view->pool, view->problems.count, sizeof(sl_rows)), 0};
    for (size_t other = 0; other < view->problems.count; other++)
        if (sl_same(facet, sl_show_fields(view->pool, view->problems.at[other].at[0], others)))
            along.at[along.count++] = view->problems.at[other];
    for (size_t i = 0; i < along.count; i++)
        sl_set_number(along.at[i].at[0]->fields, "@position", sl_position(view, along.at[i].at[0], axis));
    sl_sort_groups(along, "@position");
    return along;
}

// The problems that have a time, a row of each.
static sl_rows timed_problems(const sl_view *view, sl_groups along) {
    sl_rows timed = {sl_pool_array(view->pool, along.count, sizeof(sl_row *)), 0};
    for (size_t i = 0; i < along.count; i++)
        if (sl_fastest(along.at[i], "total_s")->ok)
            timed.at[timed.count++] = along.at[i].at[0];
    return timed;
}

static sl_chart *add_curves(const sl_view *view, sl_chart **list, const char *name, const char *heading,
                            sl_rows problems, const char *axis, const char *column) {
    sl_chart *chart = sl_chart_new(list, view, name, "lines", heading, SL_FIELDS("x", "y", "lo", "hi"));
    const char *clock = sl_same(column, "total_s") ? column : "compute_s";
    SL_EACH_SERIES (series, view) {
        bool begun = false;
        SL_EACH_ROW (problem, problems) {
            const sl_row *row = sl_view_best(view, problem->problem, series, clock);
            if (!row)
                continue;
            if (!begun && cJSON_GetArraySize(chart->entries) == SL_MOST_LINES) {
                chart->caption = "Only the first variants fit; the tables have them all.";
                break;
            }
            if (!begun)
                sl_chart_series(chart, series);
            begun = true;
            sl_estimate time = sl_row_figure(row, clock), y = sl_row_figure(row, column);
            if (!sl_ends_with(column, "_s"))
                y = (sl_estimate){y.value, y.value * time.value / time.hi, y.value * time.value / time.lo};
            SL_RECORD(chart, sl_position(view, row, axis), y.value, y.lo, y.hi);
        }
    }
    sl_chart_axis_at(chart, problems, axis);
    chart->caption = sl_join(view->pool, "Medians, with their 95% intervals.", " ", chart->caption);
    return chart;
}

// Operations say most where there are several for each byte.
static const char *rate_column(const sl_view *view) {
    const sl_row *row = sl_fastest(view->problems.at[view->focus], "compute_s");
    double gbps = sl_number(row->cells, "gbps"), gflops = sl_number(row->cells, "gflops");
    return gflops > 0 && !(gflops < 2 * gbps) ? "gflops" : gbps > 0 ? "gbps" : NULL;
}

static void add_facet(const sl_view *view, sl_chart **list, sl_rows problems, const char *axis,
                      bool is_main) {
    sl_pool *pool = view->pool;
    const char *facet = sl_show_fields(pool, problems.at[0], sl_fields_without(pool, view->keys, axis));
    for (sl_fields clock = SL_FIELDS("total", view->copies && is_main ? "compute" : NULL); *clock; clock++) {
        const char *label = sl_pool_format(pool, "%s time", *clock);
        sl_chart *chart =
            add_curves(view, list, sl_pool_format(pool, "time %s %s", *clock, is_main ? "" : facet),
                       sl_join(pool, sl_pool_format(pool, "%s against %s", label, axis), ", at ", facet),
                       problems, axis, sl_word_of("%s_s", *clock).text);
        sl_chart_axis(chart, "y", label, SL_FIELDS("y", "lo", "hi"), SL_SECONDS, SL_AS_SUITS);
    }
    const char *rate = rate_column(view);
    if (!rate || !is_main || !sl_is_larger(problems.at[problems.count - 1], problems.at[0]))
        return;
    sl_chart *chart =
        add_curves(view, list, "throughput",
                   sl_join(pool, "throughput, with the data in place", ", at ", facet), problems, axis, rate);
    sl_chart_axis(chart, "y", sl_same(rate, "gbps") ? "GB/s" : "GFLOP/s", SL_FIELDS("y", "lo", "hi"),
                  SL_PLAIN, SL_AS_SUITS);
}

void sl_add_size_charts(const sl_view *view, sl_chart **list) {
    const char *axis = sl_view_axis(view);
    if (!axis)
        return;
    sl_rows main = timed_problems(view, sl_problems_along(view, view->focus, axis));
    if (main.count > 1)
        add_facet(view, list, main, axis, true);
    sl_groups facets = sl_group_by(view->pool, view->rows, sl_fields_without(view->pool, view->keys, axis));
    for (size_t i = 0; i < facets.count && i < MOST_FACETS; i++) {
        sl_rows problems = timed_problems(view, sl_problems_along(view, facets.at[i].at[0]->problem, axis));
        if (problems.count > 1 && problems.at[0] != main.at[0])
            add_facet(view, list, problems, axis, false);
    }
}

void sl_add_trace_chart(const sl_view *view, sl_chart **list) {
    const char *what = sl_text_or(view->algorithm, "trace", "value");
    sl_chart *chart = NULL;
    SL_EACH_ROW (row, sl_best_rows(view, view->focus, "total_s")) {
        const cJSON *trace = sl_get(sl_first(row->result->lines), "trace");
        if (cJSON_GetArraySize(trace) < 2 || (chart && cJSON_GetArraySize(chart->entries) == SL_MOST_LINES))
            continue;
        if (!chart)
            chart = sl_chart_new(list, view, "trace", "lines",
                                 sl_pool_format(view->pool, "%s against the iteration, at %s", what,
                                                sl_problem_label(view, view->focus)),
                                 SL_FIELDS("x", "y", "lo", "hi"));
        sl_chart_series(chart, &view->series[row->series]);
        SL_EACH (pair, trace)
            SL_RECORD(chart, cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 0)),
                      cJSON_GetNumberValue(cJSON_GetArrayItem(pair, 1)), NAN, NAN);
    }
    if (!chart)
        return;
    sl_chart_axis(chart, "x", "iteration", SL_FIELDS("x"), SL_PLAIN, SL_FROM_ZERO);
    sl_chart_axis(chart, "y", what, SL_FIELDS("y"), SL_PLAIN, SL_AS_SUITS);
    sl_chart_set(chart, "sparse = 1");
    chart->caption = "Variants that take the same steps lie on top of each other.";
}
