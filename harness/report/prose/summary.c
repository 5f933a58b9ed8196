// The sentences that a report opens with.
#include "report/prose/prose.h"

enum { MOST_SWEEPS = 3, MOST_SUSPECTS = 5, MOST_RIVALS = 5 };

// Whether the winner is held against each of the others, in sentences of their own.
static bool names_rivals(const sl_view *view, size_t problem, const char *timer) {
    return view->has_programs && problem == view->focus && sl_same(timer, view->timer) &&
           view->series.count <= MOST_RIVALS + 1;
}

static const char *describe_winner(const sl_view *view, size_t problem, const char *timer) {
    sl_pool *pool = view->pool;
    sl_rows rows = sl_best_rows(view, problem, timer);
    const sl_view_row *best = sl_best_of(view->problems.at[problem], timer);
    const sl_view_row *base = sl_best_at(view->baseline, problem, timer);
    if (best->suspect)
        return "nothing is ranked, because every time is suspect";
    const char *label =
        sl_join(pool, best->series->label, " with ", sl_show_settings(best, best->series->changed));
    const char *time = sl_pool_copy(pool, sl_show_time(sl_metric(best, timer)).text);
    if (!isnan(sl_disagreement(best, timer).value))
        sl_extend(pool, &time, " ", "in rounds that disagree");
    if (rows.count == 1)
        return sl_pool_format(pool, "%s takes %s", label, time);
    if (sl_is_ranked(base) && base != best && !sl_tied(base, best, timer) &&
        !names_rivals(view, problem, timer))
        sl_extend(pool, &time, ", ", "%s as fast as %s", sl_show_gain(base, best, timer).text,
                  base->series->label);
    sl_strings ties = {0};
    SL_FOR_VALUE (row, rows)
        if (row != best && sl_tied(row, best, timer))
            sl_strings_add_once(pool, &ties, row->series->label);
    return sl_join(pool, sl_pool_format(pool, "%s is fastest (%s)", label, time), ", tied with ",
                   sl_prose_list(pool, ties));
}

// `processors` has a bit for each sl_processor that counts.
static const sl_view_row *fastest_on(sl_rows rows, unsigned processors) {
    sl_rows some = {0};
    SL_FOR_VALUE (row, rows)
        if (sl_is_ranked(row) && processors & 1u << row->subject->backend->processor)
            sl_rows_add(&some, row);
    return sl_best_of(some, "total_s");
}

// From where on the GPU's best stays ahead of the rivals' best; NULL if the two never meet.
static const char *describe_overtaking(const sl_view *view, unsigned rivals, const char *whom) {
    sl_pool *pool = view->pool;
    const char *axis = sl_or(view->main_axis, "size");
    sl_strings axes = SL_STRINGS(axis);
    const sl_view_row *last_behind = NULL, *last_ahead = NULL, *ahead_since = NULL;
    SL_FOR_VALUE (rows, sl_problems_along(view, view->focus, axis)) {
        const sl_view_row *gpu = fastest_on(rows, 1u << SL_ON_GPU), *cpu = fastest_on(rows, rivals);
        if (!gpu || !cpu)
            continue;
        if (sl_is_better(gpu, cpu, "total_s") && !sl_tied(gpu, cpu, "total_s")) {
            last_ahead = gpu;
            ahead_since = ahead_since ? ahead_since : gpu;
        } else {
            last_behind = gpu;
            ahead_since = NULL;
        }
    }
    if (!last_behind)
        return last_ahead ? sl_pool_format(pool, "is ahead of %s wherever both ran", whom) : NULL;
    if (ahead_since)
        return sl_pool_format(pool, "overtakes %s between %s and %s", whom,
                              sl_show_settings(last_behind, axes), sl_setting_text(ahead_since, axis));
    if (last_ahead)
        return sl_pool_format(pool, "is ahead of %s at %s, but not at %s", whom,
                              sl_show_settings(last_ahead, axes), sl_setting_text(last_behind, axis));
    return sl_pool_format(pool, "never overtakes %s", whom);
}

static void add_overtaking(const sl_view *view, sl_strings *sentences) {
    const unsigned one_core = 1u << SL_ON_ONE_CORE, cores = 1u << SL_ON_CORES;
    const char *text = describe_overtaking(view, one_core, "one CPU core");
    if (fastest_on(view->rows, cores))
        text = sl_join(view->pool, text, ", and ",
                       describe_overtaking(view, one_core | cores, "the fastest CPU variant"));
    if (text && *text)
        sl_add_text(view->pool, sentences, "With copies counted, the fastest GPU variant %s.", text);
}

static void add_sweeps(const sl_view *view, sl_strings *sentences) {
    int count = 0;
    SL_FOR_EACH (series, view->series) {
        const sl_view_row *best = sl_best_at(series, view->focus, series->timer), *worst = best;
        SL_FOR_VALUE (row, series->by_problem[view->focus])
            if (sl_is_ranked(row) && sl_is_better(worst, row, series->timer))
                worst = row;
        if (worst != best && !sl_tied(best, worst, series->timer) && count++ < MOST_SWEEPS)
            sl_add_text(view->pool, sentences, "%s does best with %s; with %s its %s is %s as long.",
                        series->label, sl_show_settings(best, series->swept),
                        sl_show_settings(worst, series->swept), series->timer,
                        sl_show_gain(worst, best, series->timer).text);
    }
}

static void add_weak_scaling(const sl_view *view, sl_strings *sentences, const char *axis) {
    sl_curves curves = sl_weak_scaling(view, axis);
    for (size_t i = 0; i < curves.count && i < MOST_SWEEPS; i++) {
        sl_rows rows = curves.at[i].rows;
        const sl_view_row *first = rows.at[0], *last = rows.at[rows.count - 1];
        double gain = sl_metric_ratio(first, last, view->timer).value;
        double efficiency = gain * sl_growth_of_work(first, last) * sl_case_cores(first->subject) /
                            sl_case_cores(last->subject);
        sl_add_text(view->pool, sentences,
                    "As the problem grows with the %s, %s keeps an efficiency of %s from %s to %s.", axis,
                    curves.at[i].label, sl_show_share(isnan(efficiency) ? gain : efficiency).text,
                    sl_setting_text(first, axis), sl_show_settings(last, SL_STRINGS(axis)));
    }
}

static void add_limit(const sl_view *view, sl_strings *sentences) {
    const sl_view_row *best = sl_best_of(view->problems.at[view->focus], "compute_s");
    const char *limit = sl_row_text(best->cells, "limit"), *label = best->series->label;
    const char *cause = sl_why_above_ceiling(best);
    sl_word share = sl_show_share(sl_ceiling_share(best));
    if (best->suspect)
        return;
    if (limit && sl_is_far_above_ceiling(best))
        sl_add_text(view->pool, sentences, "%s comes to %s of the measured %s ceiling: %s.", label,
                    share.text, limit, cause);
    else if (limit && cause)
        sl_add_text(view->pool, sentences,
                    "The measured %s ceiling is too low to judge %s, which comes to %s of it: %s.", limit,
                    label, share.text, cause);
    else if (limit && *share.text)
        sl_add_text(view->pool, sentences, "%s reaches %s of the measured %s ceiling.", label, share.text,
                    limit);
    else if (sl_same(limit, "launch"))
        sl_add_text(view->pool, sentences, "At this size the cost of a launch limits %s.", label);
}

static void add_rivals(const sl_view *view, sl_strings *sentences) {
    const char *timer = view->timer;
    const sl_view_row *best = sl_best_of(view->problems.at[view->focus], timer);
    SL_FOR_VALUE (row, sl_best_rows(view, view->focus, timer)) {
        sl_estimate gain = sl_metric_ratio(row, best, timer);
        if (isnan(gain.value) || sl_tied(row, best, timer))
            continue;
        sl_word span = sl_word_of(" (%s× to %s×)", sl_show_digits(gain.lo, gain.lo < 1 ? 2 : 3).text,
                                  sl_show_digits(gain.hi, 3).text);
        sl_add_text(view->pool, sentences, "It is %s%s as fast as %s%s.", sl_show_ratio(gain).text,
                    gain.lo < gain.hi ? span.text : "", row->series->label,
                    gain.lo <= 1 ? ", which may be noise" : "");
    }
}

static void add_winners(const sl_view *view, sl_strings *sentences) {
    const char *label = sl_our_column(view->timer)->label, *other = view->timers.at[view->timers.count - 1];
    const char *winner = describe_winner(view, view->focus, view->timer);
    const char *by_other = describe_winner(view, view->focus, other);
    if (*view->focus_label)
        sl_add_text(view->pool, sentences, "At %s, by %s, %s.", view->focus_label, label, winner);
    else
        sl_add_text(view->pool, sentences, "By %s, %s.", label, winner);
    if (names_rivals(view, view->focus, view->timer))
        add_rivals(view, sentences);
    if (!sl_same(by_other, winner) && view->has_algorithm)
        sl_add_text(view->pool, sentences, "With the data in place, %s.", by_other);
    else if (!sl_same(by_other, winner))
        sl_add_text(view->pool, sentences, "By %s, %s.", sl_our_column(other)->label, by_other);
    add_limit(view, sentences);
    // Slow variants may have stopped short of the largest problem.
    const sl_view_row *largest = view->problems.at[view->focus].at[0];
    SL_FOR_VALUE (row, view->rows)
        largest = row->timed && sl_is_larger(row, largest) ? row : largest;
    if (largest->problem != view->focus)
        sl_add_text(view->pool, sentences, "At %s, where fewer variants ran, by %s, %s.",
                    sl_problem_label(largest), label, describe_winner(view, largest->problem, view->timer));
}

static void add_suspects(const sl_view *view, sl_strings *sentences) {
    sl_strings labels = {0};
    size_t count = 0;
    SL_FOR_VALUE (row, view->rows)
        if (row->suspect) {
            count++;
            sl_strings_add_once(view->pool, &labels, row->series->label);
        }
    if (labels.count > MOST_SUSPECTS) {
        labels.count = MOST_SUSPECTS - 1;
        sl_strings_add(view->pool, &labels, "others");
    }
    if (count)
        sl_add_text(view->pool, sentences, "%zu of %zu cases %s suspect, and not ranked: see %s.", count,
                    view->rows.count, count == 1 ? "is" : "are", sl_prose_list(view->pool, labels));
}

sl_strings sl_summary(const sl_view *view) {
    sl_strings sentences = sl_describe_steps(view);
    if (view->baseline)
        add_winners(view, &sentences);
    else
        sl_add_text(view->pool, &sentences, "No case has a time; the tables' footnotes say why.");
    if (view->baseline && view->runs.count == 1 && view->has_algorithm)
        add_overtaking(view, &sentences);
    add_sweeps(view, &sentences);
    SL_FOR_STRING (axis, SL_SCALING_AXES)
        add_weak_scaling(view, &sentences, axis);
    add_suspects(view, &sentences);
    size_t faults = 0;
    SL_FOR_VALUE (row, view->rows)
        faults += sl_is_fault(row->cells->status);
    if (faults)
        sl_add_text(view->pool, &sentences, "%zu of %zu cases %s wrong, failed or timed out.", faults,
                    view->rows.count, faults == 1 ? "was" : "were");
    sl_strings_add(view->pool, &sentences, sl_disclaimer(view));
    return sentences;
}
