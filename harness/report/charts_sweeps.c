// Sweeps of a kernel's knobs: a curve for each, and a heat map for each pair.
#include "report/charts.h"

#include "report/tables.h"
#include "report/words.h"

enum { MOST_MAPS = 4, MOST_MAP_VALUES = 40 };

// A series' cases of the largest problem at which it has more than one time.
static sl_rows largest_sweep(const sl_view *view, const sl_series *series) {
    sl_groups problems = sl_group_by(view->pool, series->rows, SL_FIELDS("@problem"));
    sl_rows largest = {0};
    for (const sl_rows *rows = problems.at; rows < problems.at + problems.count; rows++)
        if (sl_ok_rows(view->pool, *rows).count > 1 &&
            (!largest.count || sl_is_larger(rows->at[0], largest.at[0])))
            largest = *rows;
    return largest;
}

// Blocks of different shapes may have as many threads, and the curve has room for only the fastest.
static sl_groups by_number(const sl_view *view, sl_rows rows, const char *knob) {
    sl_rows numbered = sl_room_for_rows(view->pool, rows.count);
    SL_EACH_ROW (row, rows) {
        sl_set_number(row->fields, "@number", sl_field_number(row, knob));
        if (row->ok && sl_get(row->fields, "@number"))
            numbered.at[numbered.count++] = row;
    }
    sl_groups values = sl_group_by(view->pool, numbered, SL_FIELDS("@number"));
    sl_sort_groups(values, knob);
    return values;
}

static void add_curve(const sl_view *view, sl_chart **list, const char *knob) {
    sl_pool *pool = view->pool;
    sl_chart *chart = NULL;
    sl_rows shown = sl_room_for_rows(pool, view->rows.count);
    const char *clock = NULL;
    SL_EACH_SERIES (series, view) {
        sl_rows rows = !sl_fields_have(series->knobs, knob) ? (sl_rows){0}
                       : chart                              ? sl_view_cell(view, shown.at[0]->problem, series)
                                                            : largest_sweep(view, series);
        sl_groups values = by_number(view, rows, knob);
        if (values.count < 2 || (chart && !sl_chart_has_room(chart)))
            continue;
        if (!chart) {
            clock = sl_sweep_clock(series);
            chart = sl_chart_new(list, view, sl_pool_format(pool, "sweep %s", knob), "lines",
                                 sl_pool_format(pool, "time against the %s, at %s", knob,
                                                sl_problem_label(view, values.at[0].at[0]->problem)),
                                 SL_FIELDS("x", "y", "lo", "hi"));
        }
        sl_chart_series(chart, series);
        for (size_t i = 0; i < values.count; i++) {
            const sl_row *row = shown.at[shown.count++] = (sl_row *)sl_fastest(values.at[i], clock);
            sl_estimate time = sl_row_figure(row, clock);
            SL_RECORD(chart, sl_field_number(row, knob), time.value, time.lo, time.hi);
        }
    }
    if (!chart)
        return;
    sl_chart_axis_at(chart, shown, knob);
    sl_chart_axis(chart, "y", sl_same(clock, "total_s") ? "total time" : "compute time",
                  SL_FIELDS("y", "lo", "hi"), SL_SECONDS, SL_AS_SUITS);
    sl_chart_set(chart, "ring_least = 1");
    chart->caption =
        "A ring marks each variant's best. Whatever else is swept is at its best for each point.";
}

static size_t place_of(const sl_view *view, sl_groups values, const sl_row *row, const char *knob) {
    size_t place = 0;
    while (!sl_same(sl_field(view->pool, values.at[place].at[0], knob), sl_field(view->pool, row, knob)))
        place++;
    return place + 1;
}

static void set_tics(sl_chart *chart, const char *axis, sl_groups values, const char *knob) {
    sl_pool *pool = chart->view->pool;
    const char *texts = "";
    for (size_t i = 0; i < values.count; i++)
        texts = sl_join(pool, texts, ", ", sl_quoted(pool, sl_field(pool, values.at[i].at[0], knob)));
    sl_chart_set(chart, "array %s_name[%zu] = [%s]", axis, values.count, texts);
    sl_chart_label_axis(chart, axis, knob);
}

static bool add_map(const sl_view *view, sl_chart **list, const sl_series *series) {
    sl_pool *pool = view->pool;
    sl_rows rows = largest_sweep(view, series);
    const char *across = series->knobs[0], *down = series->knobs[1], *clock = sl_sweep_clock(series);
    sl_groups columns = sl_group_by(pool, rows, SL_FIELDS(across)),
              lines = sl_group_by(pool, rows, SL_FIELDS(down));
    if (columns.count < 2 || lines.count < 2 || columns.count > MOST_MAP_VALUES ||
        lines.count > MOST_MAP_VALUES)
        return false;
    sl_sort_groups(columns, across);
    sl_sort_groups(lines, down);
    const sl_row *best = sl_fastest(rows, clock);
    sl_chart *chart = sl_chart_new(
        list, view,
        sl_pool_format(pool, "heatmap %s %s", series->variant, sl_show_fields(pool, best, series->modes)),
        "heatmap",
        sl_pool_format(pool, "%s at %s: %s time as a multiple of the best, %s with %s", series->label,
                       sl_problem_label(view, best->problem), sl_same(clock, "total_s") ? "total" : "compute",
                       sl_show_time(sl_row_figure(best, clock)).text,
                       sl_show_fields(pool, best, series->knobs)),
        SL_FIELDS("x", "y", "seconds"));
    sl_groups cells = sl_group_by(pool, sl_ok_rows(pool, rows), SL_FIELDS(across, down));
    for (size_t i = 0; i < cells.count; i++) {
        const sl_row *row = sl_fastest(cells.at[i], clock);
        sl_chart_entry(chart, sl_show_fields(pool, row, series->knobs), series->style, 1);
        SL_RECORD(chart, (double)place_of(view, columns, row, across),
                  (double)place_of(view, lines, row, down), sl_number(row->cells, clock));
    }
    set_tics(chart, "x", columns, across);
    set_tics(chart, "y", lines, down);
    chart->caption = sl_pool_format(
        pool, "Each cell's %s over the best one's, which is framed. A blank cell did not run.", clock);
    return true;
}

void sl_add_sweep_charts(const sl_view *view, sl_chart **list) {
    sl_fields knobs = NULL;
    SL_EACH_SERIES (series, view)
        knobs = sl_fields_joined(view->pool, knobs, series->knobs);
    for (; knobs && *knobs; knobs++)
        if (!sl_in_list(*knobs, "threads,ranks"))
            add_curve(view, list, *knobs);
    int maps = 0;
    SL_EACH_SERIES (series, view) {
        if (!series->ran || sl_fields_count(series->knobs) < 2)
            continue;
        if (maps == MOST_MAPS) {
            sl_remark_on_last_chart(*list,
                                    "The other variants have no heat map; results.csv has their times.");
            break;
        }
        maps += add_map(view, list, series);
    }
}
