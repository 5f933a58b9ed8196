// Finds the curves of strong and weak scaling among a view's cases.
#include "report/scaling.h"

#include "report/words.h"

enum { FEW_CURVES = 5, FEWEST_ON_A_DIAGONAL = 3 };
enum { MOST_STARTS = 50 }; // of diagonals; each costs a pass over the rows

// How far a worker's share of the work may drift along a diagonal through a sweep of sizes and counts.
static const double DRIFT = 1.1;

static const char *other_count(const char *field) {
    return sl_same(field, "ranks") ? "threads" : "ranks";
}

// The timed rows that have the field, grouped by series, by the other count and by `kept`.
static sl_groups families(const sl_view *view, const char *field, sl_fields kept) {
    sl_rows rows = sl_room_for_rows(view->pool, view->rows.count);
    SL_EACH_SERIES (series, view)
        SL_EACH_ROW (row, series->rows)
            if (row->ok && sl_fields_have(series->told, field) && sl_get(row->fields, field))
                rows.at[rows.count++] = row;
    kept = sl_fields_with(view->pool, sl_fields_with(view->pool, kept, "@series"), other_count(field));
    return sl_group_by(view->pool, rows, kept);
}

static sl_groups by_count(const sl_view *view, sl_rows rows, const char *field) {
    sl_groups counts = sl_group_by(view->pool, rows, SL_FIELDS(field));
    sl_sort_groups(counts, field);
    return counts;
}

static sl_curve curve_of(const sl_view *view, sl_rows rows, const char *field, sl_fields named) {
    const sl_row *first = rows.at[0];
    if (sl_number(first->fields, other_count(field)) > 1)
        named = sl_fields_with(view->pool, named, other_count(field));
    return (sl_curve){sl_join(view->pool, view->series[first->series].label, ", ",
                              sl_show_fields(view->pool, first, named)),
                      rows};
}

// Longer, or as long and on a larger problem.
static bool says_more(sl_rows rows, sl_rows than) {
    return rows.count > than.count ||
           (rows.count && rows.count == than.count && sl_is_larger(rows.at[0], than.at[0]));
}

sl_curves sl_strong_scaling(const sl_view *view, const char *field) {
    sl_groups all = families(view, field, SL_FIELDS("@problem"));
    sl_rows longest = {0}, firsts = sl_room_for_rows(view->pool, all.count);
    for (sl_rows *rows = all.at; rows < all.at + all.count; rows++) {
        sl_groups counts = by_count(view, *rows, field);
        rows->count = counts.count;
        for (size_t i = 0; i < counts.count; i++)
            rows->at[i] = (sl_row *)sl_fastest(counts.at[i], "total_s");
        longest = says_more(*rows, longest) ? *rows : longest;
        if (rows->count > 1)
            firsts.at[firsts.count++] = rows->at[0];
    }
    if (!longest.count)
        return (sl_curves){0};
    bool few = firsts.count <= FEW_CURVES;
    sl_fields named = few ? sl_varying(view->pool, firsts, view->keys) : NULL;
    sl_curves curves = {sl_pool_array(view->pool, firsts.count, sizeof(sl_curve)), 0};
    for (const sl_rows *rows = all.at; rows < all.at + all.count; rows++)
        if (rows->count > 1 && (few || rows->at[0]->problem == longest.at[0]->problem))
            curves.at[curves.count++] = curve_of(view, *rows, field, named);
    return curves;
}

// The factor, 1 or more, between two rows' work for each worker; NaN without a work model.
static double drift(const sl_row *first, const sl_row *row, double growth) {
    double ratio = row->work / first->work / growth;
    return fmax(ratio, 1 / ratio);
}

// From `first` on, each count's row whose workers have most nearly as much to do.
static sl_rows diagonal(const sl_view *view, sl_groups counts, sl_row *first, double most_drift) {
    sl_rows rows = sl_room_for_rows(view->pool, counts.count);
    rows.at[rows.count++] = first;
    for (const sl_rows *count = counts.at + 1; count < counts.at + counts.count; count++) {
        double growth = sl_row_workers(count->at[0]) / sl_row_workers(first);
        sl_row *nearest = count->at[0];
        SL_EACH_ROW (row, *count)
            if (row->problem == nearest->problem
                    ? sl_number(row->cells, "total_s") < sl_number(nearest->cells, "total_s")
                    : drift(first, row, growth) < drift(first, nearest, growth))
                nearest = row;
        if (sl_is_larger(nearest, rows.at[rows.count - 1]) &&
            (isinf(most_drift) || drift(first, nearest, growth) <= most_drift))
            rows.at[rows.count++] = nearest;
    }
    return rows;
}

// Where each problem has a count of its own, the user has paired them. Where counts are swept as well, only
// steady work for each worker shows that weak scaling was meant.
static sl_rows weak_rows(const sl_view *view, sl_rows family, const char *field) {
    sl_groups counts = by_count(view, family, field);
    bool paired = sl_group_by(view->pool, family, SL_FIELDS("@problem", field)).count == counts.count &&
                  !sl_fields_have(view->series[family.at[0]->series].knobs, field);
    sl_groups starts = sl_group_by(view->pool, counts.at[0], SL_FIELDS("@problem"));
    sl_rows best = {0};
    for (size_t i = 0; i < starts.count && i < MOST_STARTS; i++) {
        sl_rows rows =
            diagonal(view, counts, (sl_row *)sl_fastest(starts.at[i], "total_s"), paired ? INFINITY : DRIFT);
        best = says_more(rows, best) ? rows : best;
    }
    return best.count >= (paired ? counts.count : FEWEST_ON_A_DIAGONAL) ? best : (sl_rows){0};
}

sl_curves sl_weak_scaling(const sl_view *view, const char *field) {
    sl_fields kept = sl_fields_without(view->pool, view->keys, sl_view_axis(view));
    sl_groups all = families(view, field, kept);
    sl_curves curves = {sl_pool_array(view->pool, all.count, sizeof(sl_curve)), 0};
    sl_fields named = sl_varying(view->pool, view->rows, kept);
    for (size_t i = 0; i < all.count; i++) {
        sl_rows rows = weak_rows(view, all.at[i], field);
        if (rows.count > 1)
            curves.at[curves.count++] = curve_of(view, rows, field, named);
    }
    return curves;
}

// A solver's work is known only once it has run.
static double work_done(const sl_row *row) {
    const cJSON *line = sl_first(row->result->lines);
    return sl_number(line, sl_number(line, "flops") > 0 ? "flops" : "bytes");
}

sl_estimate sl_scaling_gain(const sl_row *first, const sl_row *row, const char *column) {
    if (row == first)
        return sl_exactly(1);
    sl_estimate gain = sl_quotient(sl_row_figure(first, column), sl_row_figure(row, column));
    // Sizes seldom grow exactly as the workers do. Without a work model they are taken to.
    double scale = row->problem != first->problem && work_done(first) > 0
                       ? work_done(row) / sl_row_workers(row) / (work_done(first) / sl_row_workers(first))
                       : 1;
    return (sl_estimate){scale * gain.value, scale * gain.lo, scale * gain.hi};
}
