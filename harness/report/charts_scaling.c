// Scaling over threads and ranks: strong, weak, and communication against computing.
#include "report/charts.h"

#include "report/words.h"

// The fastest case for each count, in rising order.
static sl_rows by_count(const sl_view *view, sl_rows rows, const char *field) {
    sl_groups counts = sl_group_by(view->pool, sl_ok_rows(view->pool, rows), SL_FIELDS(field));
    sl_sort_groups(counts, field);
    sl_rows fastest = {sl_pool_array(view->pool, counts.count, sizeof(sl_row *)), counts.count};
    for (size_t i = 0; i < counts.count; i++)
        fastest.at[i] = (sl_row *)sl_fastest(counts.at[i], "total_s");
    return fastest;
}

static void add_communication(const sl_view *view, sl_chart **list, sl_rows rows, sl_fields fields) {
    rows.count = rows.count < SL_MOST_BARS ? rows.count : SL_MOST_BARS;
    const char **names = sl_pool_array(view->pool, rows.count, sizeof *names);
    for (size_t i = 0; i < rows.count; i++)
        names[i] = sl_join(view->pool, view->series[rows.at[i]->series].label, ", ",
                           sl_show_fields(view->pool, rows.at[i], fields));
    if (rows.count)
        sl_add_parts_chart(view, list, "communication", "communication against computing", rows, names);
}

// Strong scaling keeps the problem; in weak scaling each count has a problem of its own, which grows with it.
static sl_rows scaled_rows(const sl_view *view, const sl_series *series, const char *field, size_t problem,
                           bool weak) {
    if (sl_fields_have(series->knobs, field) == weak)
        return (sl_rows){0};
    sl_rows rows = by_count(view, weak ? series->rows : sl_view_cell(view, problem, series), field);
    for (size_t i = 1; weak && i < rows.count; i++)
        if (!(sl_row_work(rows.at[i]) > sl_row_work(rows.at[i - 1])))
            return (sl_rows){0};
    return rows.count > 1 ? rows : (sl_rows){0};
}

static void add_points(sl_chart *chart, sl_rows rows, const char *field, bool weak) {
    const sl_row *first = rows.at[0];
    SL_EACH_ROW (row, rows) {
        sl_estimate gain = row == first
                               ? sl_exactly(1)
                               : sl_quotient(sl_row_figure(first, "total_s"), sl_row_figure(row, "total_s"));
        double count = sl_field_number(row, field), fewest = sl_field_number(first, field);
        double scale = weak ? sl_row_work(row) / count / (sl_row_work(first) / fewest) : 1;
        SL_RECORD(chart, count, scale * gain.value, scale * gain.lo, scale * gain.hi);
    }
}

static void add_ideal(sl_chart *chart, sl_rows rows, const char *field, bool weak) {
    sl_chart_entry(chart, "ideal", SL_GUIDE, 2);
    sl_rows counts = by_count(chart->view, rows, field);
    SL_EACH_ROW (row, counts)
        SL_RECORD(chart, sl_field_number(row, field),
                  weak ? 1 : sl_field_number(row, field) / sl_field_number(counts.at[0], field), NAN, NAN);
    bool logarithmic = sl_field_number(counts.at[counts.count - 1], field) >=
                       SL_LOGARITHMIC_SPAN * sl_field_number(counts.at[0], field);
    sl_chart_axis_at(chart, counts, field);
    sl_chart_axis(chart, "y", weak ? "efficiency" : "speed-up", SL_FIELDS("y", "lo", "hi"),
                  weak ? SL_SHARE : SL_TIMES, logarithmic && !weak ? SL_LOGARITHMIC : SL_FROM_ZERO);
}

// The largest problem at which some series has times for several counts.
static size_t scaled_problem(const sl_view *view, const char *field) {
    const sl_row *largest = NULL;
    SL_EACH_SERIES (series, view)
        for (size_t problem = 0; problem < view->problems.count; problem++) {
            sl_rows rows = scaled_rows(view, series, field, problem, false);
            if (rows.count && (!largest || sl_is_larger(rows.at[0], largest)))
                largest = rows.at[0];
        }
    return largest ? largest->problem : 0;
}

static void add_scaling(const sl_view *view, sl_chart **list, const char *field, bool weak) {
    sl_pool *pool = view->pool;
    size_t problem = weak ? 0 : scaled_problem(view, field);
    sl_rows shown = {sl_pool_array(pool, view->rows.count, sizeof(sl_row *)), 0};
    sl_chart *chart = NULL;
    SL_EACH_SERIES (series, view) {
        sl_rows rows = scaled_rows(view, series, field, problem, weak);
        if (!rows.count || (chart && cJSON_GetArraySize(chart->entries) == SL_MOST_LINES))
            continue;
        if (!chart)
            chart = sl_chart_new(
                list, view, sl_pool_format(pool, "%sscaling-%s", weak ? "weak-" : "", field), "lines",
                weak ? sl_pool_format(pool, "weak scaling: the size grows with the %s", field)
                     : sl_pool_format(pool, "scaling over %s, at %s", field, sl_problem_label(view, problem)),
                SL_FIELDS("x", "y", "lo", "hi"));
        sl_chart_series(chart, series);
        add_points(chart, rows, field, weak);
        SL_EACH_ROW (row, rows)
            shown.at[shown.count++] = row;
    }
    if (!chart)
        return;
    add_ideal(chart, shown, field, weak);
    chart->caption = sl_pool_format(
        pool,
        weak ? "The work done per second of total time by each of the %s, against that of the fewest."
             : "By total time, each variant against itself on the fewest %s.",
        field);
    if (sl_same(field, "ranks"))
        add_communication(view, list, shown, SL_FIELDS("ranks", weak ? "size" : NULL));
}

void sl_add_scaling_charts(const sl_view *view, sl_chart **list) {
    for (sl_fields field = SL_FIELDS("threads", "ranks"); *field; field++) {
        add_scaling(view, list, *field, false);
        add_scaling(view, list, *field, true);
    }
}
