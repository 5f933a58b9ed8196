// The sentences that a report opens with.
#include "report/prose.h"

#include "report/scaling.h"
#include "report/tables.h"
#include "report/words.h"

enum { MOST_SWEEPS_TOLD = 3 };

static const char *label_of(const sl_view *view, const sl_row *row) {
    const sl_series *series = &view->series[row->series];
    return sl_join(view->pool, series->label, " with ", sl_show_fields(view->pool, row, series->told));
}

static const char *tell_winner(const sl_view *view, size_t problem, const char *column) {
    sl_pool *pool = view->pool;
    sl_rows rows = sl_best_rows(view, problem, column);
    const sl_row *best = sl_fastest(view->problems.at[problem], column);
    const sl_row *base = sl_view_best(view, problem, view->baseline, column);
    const char *figures = sl_pool_format(pool, "%s", sl_show_time(sl_row_figure(best, column)).text);
    if (rows.count == 1)
        return sl_pool_format(pool, "%s takes %s", label_of(view, best), figures);
    if (base && base != best && !sl_tied(base, best, column))
        figures = sl_pool_format(
            pool, "%s, %s as fast as %s", figures,
            sl_show_ratio(sl_quotient(sl_row_figure(base, column), sl_row_figure(best, column))).text,
            view->baseline->label);
    sl_fields ties = NULL;
    SL_EACH_ROW (row, rows)
        if (row != best && sl_tied(row, best, column))
            ties = sl_fields_with(pool, ties, view->series[row->series].label);
    return sl_join(pool, sl_pool_format(pool, "%s is fastest (%s)", label_of(view, best), figures),
                   ", tied with ", sl_list(pool, ties, ", ", " and "));
}

static const sl_row *fastest_on(const sl_view *view, sl_rows rows, const char *backends) {
    sl_rows some = sl_room_for_rows(view->pool, rows.count);
    SL_EACH_ROW (row, rows)
        if (row->ok && sl_in_list(sl_text_or(row->fields, "backend", ""), backends))
            some.at[some.count++] = row;
    return sl_fastest(some, "total_s");
}

// From where on the GPU's best stays ahead of the rivals' best; NULL if the two never meet.
static const char *tell_overtaking(const sl_view *view, const char *rivals, const char *whom) {
    sl_pool *pool = view->pool;
    const char *axis = sl_view_axis(view) ? sl_view_axis(view) : "size";
    sl_groups along = sl_problems_along(view, view->focus, axis);
    const sl_row *behind = NULL, *ahead = NULL, *led = NULL;
    for (size_t i = 0; i < along.count; i++) {
        const sl_row *gpu = fastest_on(view, along.at[i], "cuda,mpi-cuda"),
                     *cpu = fastest_on(view, along.at[i], rivals);
        if (!gpu || !cpu)
            continue;
        bool leads = sl_number(gpu->cells, "total_s") < sl_number(cpu->cells, "total_s") &&
                     !sl_tied(gpu, cpu, "total_s");
        ahead = !leads ? NULL : ahead ? ahead : gpu;
        behind = leads ? behind : gpu;
        led = leads ? gpu : led;
    }
    if (ahead && behind)
        return sl_pool_format(pool, "overtakes %s between %s and %s", whom,
                              sl_show_fields(pool, behind, SL_FIELDS(axis)), sl_field(pool, ahead, axis));
    if (ahead)
        return sl_pool_format(pool, "is ahead of %s wherever both ran", whom);
    if (led)
        return sl_pool_format(pool, "is ahead of %s at %s, but not at %s", whom,
                              sl_show_fields(pool, led, SL_FIELDS(axis)), sl_field(pool, behind, axis));
    return behind ? sl_pool_format(pool, "never overtakes %s", whom) : NULL;
}

static void add_overtaking(const sl_view *view, cJSON *sentences) {
    const char *of_one = tell_overtaking(view, "serial", "one CPU core");
    const char *of_all = fastest_on(view, view->rows, "openmp,mpi")
                             ? tell_overtaking(view, "serial,openmp,mpi", "the fastest CPU variant")
                             : NULL;
    if (of_one || of_all)
        sl_add_once(sentences, sl_pool_format(view->pool, "With copies counted, the fastest GPU variant %s.",
                                              sl_join(view->pool, of_one, ", and ", of_all)));
}

static void add_sweeps(const sl_view *view, cJSON *sentences) {
    int told = 0;
    SL_EACH_SERIES (series, view) {
        const char *clock = sl_sweep_clock(series);
        const sl_row *best = sl_view_best(view, view->focus, series, clock), *worst = best;
        SL_EACH_ROW (row, sl_view_cell(view, view->focus, series))
            if (row->ok && sl_number(row->cells, clock) > sl_number(worst->cells, clock))
                worst = row;
        if (worst != best && told++ < MOST_SWEEPS_TOLD)
            sl_add_once(sentences,
                        sl_pool_format(view->pool, "%s does best with %s; with %s its %s is %s as long.",
                                       series->label, sl_show_fields(view->pool, best, series->knobs),
                                       sl_show_fields(view->pool, worst, series->knobs), clock,
                                       sl_show_ratio(sl_quotient(sl_row_figure(worst, clock),
                                                                 sl_row_figure(best, clock)))
                                           .text));
    }
}

static void add_weak_scaling(const sl_view *view, cJSON *sentences, const char *field) {
    sl_curves curves = sl_weak_scaling(view, field);
    for (size_t i = 0; i < curves.count && i < MOST_SWEEPS_TOLD; i++) {
        const sl_row *first = curves.at[i].rows.at[0],
                     *last = curves.at[i].rows.at[curves.at[i].rows.count - 1];
        sl_add_once(
            sentences,
            sl_pool_format(
                view->pool, "As the problem grows with the %s, %s keeps an efficiency of %s from %s to %s.",
                field, curves.at[i].label, sl_show_share(sl_scaling_gain(first, last, "total_s").value).text,
                sl_field(view->pool, first, field), sl_show_fields(view->pool, last, SL_FIELDS(field))));
    }
}

static void add_limit(const sl_view *view, cJSON *sentences) {
    const sl_row *best = sl_fastest(view->problems.at[view->focus], "compute_s");
    const char *limit = sl_text(best->cells, "limit"), *label = view->series[best->series].label;
    double share = sl_row_share(best);
    const char *doubt = sl_why_above_ceiling(share, limit);
    if (limit && doubt)
        sl_add_once(
            sentences,
            sl_pool_format(view->pool,
                           "The measured %s ceiling is too low to judge %s, which comes to %s of it: %s.",
                           limit, label, sl_show_share(share).text, doubt));
    else if (limit && !isnan(share))
        sl_add_once(sentences, sl_pool_format(view->pool, "%s reaches %s of the measured %s ceiling.", label,
                                              sl_show_share(share).text, limit));
    else if (sl_same(limit, "launch"))
        sl_add_once(sentences,
                    sl_pool_format(view->pool, "At this size the cost of a launch limits %s.", label));
}

// Slow variants may have stopped short of it.
static void add_largest(const sl_view *view, cJSON *sentences) {
    const sl_row *largest = view->problems.at[view->focus].at[0];
    SL_EACH_ROW (row, view->rows)
        if (row->ok && sl_is_larger(row, largest))
            largest = row;
    if (largest->problem != view->focus)
        sl_add_once(sentences,
                    sl_pool_format(view->pool, "At %s, where fewer variants ran, by total time, %s.",
                                   sl_problem_label(view, largest->problem),
                                   tell_winner(view, largest->problem, "total_s")));
}

const cJSON *sl_summary(const sl_view *view) {
    sl_pool *pool = view->pool;
    cJSON *sentences = sl_pool_json(pool, cJSON_CreateArray());
    size_t bad = 0;
    SL_EACH_ROW (row, view->rows)
        bad += !sl_in_list(sl_text_or(row->cells, "status", ""), "ok,skipped");
    if (view->baseline) {
        const char *by_total = tell_winner(view, view->focus, "total_s"),
                   *in_place = tell_winner(view, view->focus, "compute_s");
        sl_add_once(sentences, sl_pool_format(pool, "At %s, by total time, %s.",
                                              sl_problem_label(view, view->focus), by_total));
        if (view->copies && !sl_same(in_place, by_total))
            sl_add_once(sentences, sl_pool_format(pool, "With the data in place, %s.", in_place));
        add_limit(view, sentences);
        add_largest(view, sentences);
        if (view->run_count == 1)
            add_overtaking(view, sentences);
        add_sweeps(view, sentences);
        add_weak_scaling(view, sentences, "threads");
        add_weak_scaling(view, sentences, "ranks");
    } else {
        sl_add_once(sentences, "No case has a time; the tables' footnotes say why.");
    }
    if (bad)
        sl_add_once(sentences, sl_pool_format(pool, "%zu of %zu cases %s wrong, failed or timed out.", bad,
                                              view->rows.count, bad == 1 ? "was" : "were"));
    return sentences;
}
