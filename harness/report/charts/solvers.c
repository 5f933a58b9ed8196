// A solver's iterations and time against the size, with a line for each method, such as each preconditioner.
#include "report/charts/chart.h"

#include "base/memory.h"

enum { MOST_PANELS = 6 };

static const char ITERATIONS[] = "solver_iterations";

// The first of the algorithm's choices that the run sweeps; NULL if there is none.
static const char *method_axis(const sl_view *view) {
    SL_FOR_EACH (param, view->plan->algorithm.params) {
        const char *axis = sl_axis_id(view->pool, SL_FROM_PARAMS, param->name);
        if (param->kind == SL_CHOICE && sl_strings_have(view->keys, axis))
            return axis;
    }
    return NULL;
}

// A series' best row of each problem in which it iterated.
static sl_rows solved_rows(const sl_view *view, const sl_series *series) {
    sl_rows rows = {0};
    for (size_t problem = 0; problem < view->problems.count; problem++) {
        const sl_view_row *row = sl_best_at(series, problem, "compute_s");
        if (row && sl_number_in(row, ITERATIONS) > 0 && !isnan(sl_position(row, view->main_axis)))
            sl_rows_add(&rows, row);
    }
    return rows;
}

static double log_of_times(sl_rows rows) {
    double sum = 0;
    SL_FOR_VALUE (row, rows)
        sum += log(sl_number_in(row, "compute_s"));
    return sum;
}

// Of the series that solved most problems, the fastest.
static sl_rows rows_to_draw(const sl_view *view) {
    sl_rows chosen = {0};
    SL_FOR_EACH (series, view->series) {
        sl_rows rows = solved_rows(view, series);
        if (rows.count > chosen.count ||
            (rows.count == chosen.count && log_of_times(rows) < log_of_times(chosen)))
            chosen = rows;
    }
    return chosen;
}

void sl_add_solver_charts(const sl_view *view, sl_charts *charts) {
    sl_pool *pool = view->pool;
    const char *method = view->main_axis ? method_axis(view) : NULL;
    sl_rows all = method ? rows_to_draw(view) : (sl_rows){0};
    if (!all.count || SL_COUNT_BY(all, method) < 2 || SL_COUNT_BY(all, view->main_axis) < 2)
        return;
    sl_strings others =
        sl_strings_without(pool, sl_strings_without(pool, view->keys, view->main_axis), method);
    sl_groups panels = sl_group_by(all, others);
    sl_rows rows = sl_rows_in((sl_groups){panels.at, (size_t)sl_min((int64_t)panels.count, MOST_PANELS)});
    static const struct {
        const char *name, *what, *y;
    } kinds[] = {{"solver-iterations", "iterations", ITERATIONS},
                 {"solver-time", "compute time", "compute_s"}};
    for (size_t i = 0; i < SL_LENGTH(kinds); i++) {
        const char *title = sl_pool_format(pool, "%s against %s for each %s, in %s", kinds[i].what,
                                           sl_axis_name(view, view->main_axis), sl_axis_name(view, method),
                                           rows.at[0]->series->label);
        sl_chart *chart = sl_add_our_chart(sl_our_query(view, rows,
                                                        (sl_description){.name = kinds[i].name,
                                                                         .title = title,
                                                                         .kind = "lines",
                                                                         .x = view->main_axis,
                                                                         .y = SL_STRINGS(kinds[i].y),
                                                                         .series = SL_STRINGS(method),
                                                                         .facet = sl_varying(rows, others)}),
                                           charts);
        if (panels.count > MOST_PANELS)
            SL_CAPTION(chart, "The other settings have no panel; the tables have them all.");
    }
}
