// How close each variant comes to the machine's measured ceilings: the roofline, and each one's share.
#include "report/charts/chart.h"

#include "results/derived.h"

typedef struct {
    const char *hardware, *arithmetic;
    double units, peak, bandwidth;
    double intensity; // the row's operations per byte
} roof;
typedef SL_LIST(roof) roofs;

static double counted_bytes(const sl_view_row *row) {
    return sl_as_number(sl_profile_cell(row, "memory_bytes"));
}

static roof roof_over(const sl_view_row *row) {
    const sl_ceilings *ceilings = sl_ceilings_for(row->run->plan, row->subject);
    roof over = {ceilings->name, sl_or(row->subject->plan.arithmetic, "f32"), sl_units_used(row->cells)};
    over.peak = over.units * sl_ceiling_gflops(ceilings, over.arithmetic);
    over.bandwidth = over.units * ceilings->memory_gbps;
    double counted_gbps = 1e-9 * counted_bytes(row) / sl_number_in(row, "compute_s");
    over.intensity =
        sl_number_in(row, "gflops") / (counted_gbps > 0 ? counted_gbps : sl_number_in(row, "gbps"));
    return over;
}

static void add_roofs(sl_chart *chart, roofs all) {
    sl_pool *pool = chart->pool;
    double least = INFINITY, most = 0;
    SL_FOR_EACH (each, all) {
        least = fmin(least, fmin(each->intensity, each->peak / each->bandwidth) / 3);
        most = fmax(most, fmax(each->intensity, each->peak / each->bandwidth) * 3);
    }
    sl_strings drawn = {0};
    SL_FOR_EACH (each, all) {
        sl_strings sharers = {0}; // OpenMP and MPI run on the same cores
        SL_FOR_EACH (other, all)
            if (other->peak == each->peak && other->bandwidth == each->bandwidth)
                sl_strings_add_once(pool, &sharers, other->hardware);
        const char *name =
            sl_pool_format(pool, "%s %s roof%s", sl_comma_list(pool, sharers), each->arithmetic,
                           each->units > 1 ? sl_word_of(" of %.0f GPUs", each->units).text : "");
        if (sl_strings_have(drawn, name))
            continue;
        sl_strings_add(pool, &drawn, name);
        sl_chart_entry(chart, name, SL_GUIDE, (int)drawn.count);
        SL_POINT(chart, least, least * each->bandwidth, NAN, NAN);
        SL_POINT(chart, each->peak / each->bandwidth, each->peak, NAN, NAN);
        SL_POINT(chart, most, each->peak, NAN, NAN);
    }
}

static void add_roofline(const sl_view *view, sl_charts *charts, sl_rows rows) {
    sl_chart *chart = sl_chart_new(charts, &sl_lines, "roofline", "roofline, at %s", view->focus_label);
    roofs all = {0};
    SL_FOR_VALUE (row, rows) {
        roof over = roof_over(row);
        if (!(sl_row_text(row->cells, "limit") && over.intensity > 0 && over.peak > 0 && over.bandwidth > 0))
            continue;
        *SL_ADD(view->pool, &all) = over;
        if (sl_chart_row(chart, row, NULL))
            SL_POINT(chart, over.intensity, sl_number_in(row, "gflops"), NAN, NAN);
    }
    add_roofs(chart, all);
    sl_fit_side(chart, 'x', (sl_side){"operations per byte", .scale = SL_LOGARITHMIC});
    sl_fit_side(chart, 'y', (sl_side){"GFLOP/s", .scale = SL_LOGARITHMIC});
    SL_FOR_EACH (entry, chart->entries)
        entry->form = entry->colour == SL_GUIDE ? SL_LINE_ONLY : SL_POINTS_ONLY;
    chart->caption = "A roof's slope is the memory's measured bandwidth, and its flat part the arithmetic "
                     "peak. Data that fit in cache can lie above the slope.";
    if (SL_ANY(row, rows, counted_bytes(*row) > 0))
        SL_CAPTION(chart, "%s",
                   SL_ALL(row, rows, counted_bytes(*row) > 0)
                       ? "Bytes are the memory traffic that the counters measured."
                       : "Bytes are the memory traffic that the counters measured, or the model's where "
                         "there are none.");
}

static void add_shares(const sl_view *view, sl_charts *charts, sl_rows rows) {
    static const sl_chart_kind kind = {"bars", "value,lo,hi,ceiling", "value,ceiling"};
    sl_chart *chart =
        sl_chart_new(charts, &kind, "limits", "what limits each variant, at %s", view->focus_label);
    SL_FOR_VALUE (row, rows) {
        const char *limit = sl_row_text(row->cells, "limit");
        if (limit && sl_chart_row(chart, row, sl_join(view->pool, row->series->label, ": ", limit)))
            SL_POINT(chart, sl_ceiling_share(row), NAN, NAN, 1);
    }
    sl_fit_side(chart, 'x', (sl_side){"share of the ceiling", "%"});
    SL_SET(chart, "unit = \"%%\"\nbase = 0");
    chart->caption = "Each variant is held against the lower of its back end's ceilings, as measured in "
                     "this run. Data that fit in cache have none, and nor has a call that a launch "
                     "limits. A share above 100% means that the ceiling is too low: part of the data "
                     "stays in cache, or the machine was busy when it was measured.";
}

void sl_add_limit_charts(const sl_view *view, sl_charts *charts) {
    sl_rows rows = sl_best_rows(view, view->focus, "compute_s");
    if (view->runs.count == 1)
        add_roofline(view, charts, rows);
    if (SL_ANY(row, rows, !isnan(sl_ceiling_share(*row))))
        add_shares(view, charts, rows);
}
