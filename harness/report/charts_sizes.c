// Time and throughput against the size, or against whichever parameter is swept most; and solvers' traces.
#include "report/charts.h"

#include "report/words.h"

enum { MOST_OTHER_FACETS = 3 };

// The problems that have a time, a row of each.
static sl_rows timed_problems(const sl_view *view, sl_groups along) {
    sl_rows timed = sl_room_for_rows(view->pool, along.count);
    for (size_t i = 0; i < along.count; i++)
        if (sl_fastest(along.at[i], "total_s")->ok)
            timed.at[timed.count++] = along.at[i].at[0];
    return timed;
}

// A curve along which the threads or ranks change would otherwise pass for one of the size alone.
static const char *with_settings(const sl_view *view, const char *heading) {
    sl_fields following = NULL;
    SL_EACH_SERIES (series, view)
        for (sl_fields name = series->ran ? series->told : NULL; name && *name; name++)
            if (!sl_fields_have(series->knobs, *name))
                following = sl_fields_with(view->pool, following, *name);
    heading = sl_with_best_knobs(view, heading);
    return following ? sl_pool_format(view->pool, "%s; the %s change too", heading,
                                      sl_list(view->pool, following, ", ", " and "))
                     : heading;
}

static sl_chart *add_curves(const sl_view *view, sl_chart **list, const char *name, const char *heading,
                            sl_rows problems, const char *axis, const char *column) {
    sl_chart *chart = sl_chart_new(list, view, name, "lines", with_settings(view, heading),
                                   SL_FIELDS("x", "y", "lo", "hi"));
    const char *clock = sl_same(column, "total_s") ? column : "compute_s";
    SL_EACH_SERIES (series, view) {
        bool begun = false;
        SL_EACH_ROW (problem, problems) {
            const sl_row *row = sl_view_best(view, problem->problem, series, clock);
            if (!row || (!begun && !sl_chart_has_room(chart)))
                continue;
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
    chart->caption = "Medians, with their 95% intervals.";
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
    int others = 0;
    for (size_t i = 0; i < facets.count && others <= MOST_OTHER_FACETS; i++) {
        if (sl_group_by(view->pool, sl_ok_rows(view->pool, facets.at[i]), SL_FIELDS("@problem")).count < 2)
            continue;
        sl_rows problems = timed_problems(view, sl_problems_along(view, facets.at[i].at[0]->problem, axis));
        if (problems.at[0] != main.at[0] && others++ < MOST_OTHER_FACETS)
            add_facet(view, list, problems, axis, false);
    }
    if (others > MOST_OTHER_FACETS)
        sl_remark_on_last_chart(*list, "The other settings have no such chart; the tables have them all.");
}

void sl_add_trace_chart(const sl_view *view, sl_chart **list) {
    const char *what = sl_text_or(view->algorithm, "trace", "value");
    sl_chart *chart = NULL;
    SL_EACH_ROW (row, sl_best_rows(view, view->focus, "total_s")) {
        const cJSON *trace = sl_get(sl_first(row->result->lines), "trace");
        if (cJSON_GetArraySize(trace) < 2 || (chart && !sl_chart_has_room(chart)))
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
