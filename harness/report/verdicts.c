// Judges a paper's findings by this run. A finding is a set of bounds on ratios of times, or on outcomes.
#include "report/published.h"

#include "report/words.h"

// How far beyond its bound a time without an interval must be to decide anything.
static const double MARGIN = 0.1;

typedef struct {
    const sl_view *view;
    sl_verdict verdict;
    cJSON *obstacles; // why some comparisons could not be made
} trial;

const char *sl_verdict_text(sl_verdict verdict) {
    static const char *const texts[] = {"holds here", "too close to call", "not tested",
                                        "does not hold here"};
    return texts[verdict];
}

static const char *show_pattern(const sl_view *view, const cJSON *pattern) {
    if (cJSON_IsString(pattern))
        return sl_variant_label(view, pattern->valuestring);
    if (sl_text(pattern, "label"))
        return sl_text(pattern, "label");
    const char *text = "";
    SL_EACH (field, pattern)
        text = sl_join(view->pool, text, " ",
                       sl_in_list(field->string, "variant,measure")
                           ? show_pattern(view, field)
                           : sl_show_field(view->pool, field->string, field));
    return text;
}

static const char *obstacle(const sl_view *view, const sl_row *row, double figure) {
    if (isnan(figure))
        return row ? sl_text_or(row->cells, "reason", "the run has no such figure")
                   : "it is not part of this run";
    return sl_row_crowding(view->pool, row);
}

static sl_estimate figure_of(trial *self, const cJSON *place, const cJSON *subject) {
    const sl_view *view = self->view;
    const cJSON *pattern = sl_pattern_with(view->pool, place, subject);
    const sl_row *row = sl_find_case(view, pattern);
    const char *measure = sl_pattern_measure(view, pattern);
    sl_estimate figure = sl_row_figure(row, measure);
    const char *why = obstacle(view, row, figure.value);
    if (why) {
        sl_add_once(sl_array_at(self->obstacles, why),
                    sl_variant_label(view, sl_text_or(pattern, "variant", "a case")));
        return sl_exactly(NAN);
    }
    double margin = sl_ends_with(measure, "_s") ? MARGIN / 2 : 0;
    return isnan(figure.lo)
               ? (sl_estimate){figure.value, figure.value * (1 - margin), figure.value * (1 + margin)}
               : figure;
}

static sl_estimate ratio_of(trial *self, const cJSON *place, const cJSON *pair) {
    sl_estimate above = figure_of(self, place, cJSON_GetArrayItem(pair, 0));
    return sl_quotient(above, figure_of(self, place, cJSON_GetArrayItem(pair, 1)));
}

static const char *show_ratio(const sl_view *view, const cJSON *pair) {
    return sl_join(view->pool, show_pattern(view, cJSON_GetArrayItem(pair, 0)), " ÷ ",
                   show_pattern(view, cJSON_GetArrayItem(pair, 1)));
}

static sl_verdict verdict_of(sl_estimate figure, double above, double below) {
    if (isnan(figure.value))
        return SL_NOT_TESTED;
    if (figure.lo > above && figure.hi < below)
        return SL_HOLDS;
    return figure.hi <= above || figure.lo >= below ? SL_DOES_NOT_HOLD : SL_TOO_CLOSE;
}

// Returns a sentence with the figures that were found, or "" if none was.
static const char *run_test(trial *self, const cJSON *context, const cJSON *test) {
    const sl_view *view = self->view;
    sl_pool *pool = view->pool;
    const cJSON *value = sl_get(test, "value"), *over = sl_get(test, "over"),
                *at = sl_first(sl_get(test, "at"));
    double above = sl_number_or(test, "above", -INFINITY), below = sl_number_or(test, "below", INFINITY);
    const char *found = "";
    do {
        cJSON *place = (cJSON *)sl_pattern_with(pool, context, at);
        if (sl_get(test, "measure"))
            sl_set_copy(place, "measure", sl_get(test, "measure"));
        sl_estimate figure =
            value ? figure_of(self, place, value) : ratio_of(self, place, sl_get(test, "ratio"));
        figure = over ? sl_quotient(figure, ratio_of(self, place, over)) : figure;
        sl_verdict verdict = verdict_of(figure, above, below);
        self->verdict = verdict > self->verdict ? verdict : self->verdict;
        const char *number = sl_pool_format(pool, "%s", sl_show_digits(figure.value, value ? 4 : 3).text);
        if (verdict == SL_TOO_CLOSE)
            number = sl_pool_format(pool, "%s (%s to %s)", number, sl_show_digits(figure.lo, 3).text,
                                    sl_show_digits(figure.hi, 3).text);
        if (verdict != SL_NOT_TESTED)
            found =
                sl_join(pool, found, ", ", sl_join(pool, number, " at ", at ? show_pattern(view, at) : NULL));
    } while (at && (at = at->next));
    const char *what = value  ? sl_join(pool, sl_text(test, "measure"), " of ", show_pattern(view, value))
                       : over ? sl_pool_format(pool, "(%s) ÷ (%s)", show_ratio(view, sl_get(test, "ratio")),
                                               show_ratio(view, over))
                              : show_ratio(view, sl_get(test, "ratio"));
    sl_word bounds = isinf(below)   ? sl_word_of("above %g", above)
                     : isinf(above) ? sl_word_of("below %g", below)
                                    : sl_word_of("%g to %g", above, below);
    return *found ? sl_pool_format(pool, "%s is %s; the claim needs %s.", what, found, bounds.text) : "";
}

static sl_finding *judge(const sl_view *view, const cJSON *finding, const cJSON *condition, const char *run) {
    sl_pool *pool = view->pool;
    trial self = {view, SL_HOLDS, sl_pool_json(pool, cJSON_CreateObject())};
    cJSON *context = (cJSON *)sl_pattern_with(pool, condition, NULL);
    sl_set_text(context, "@run", run);
    const char *evidence = "";
    SL_EACH (test, sl_get(finding, "tests"))
        evidence = sl_join(pool, evidence, " ", run_test(&self, context, test));
    SL_EACH (why, self.obstacles) {
        const char *who = sl_list(pool, sl_texts_of(pool, why), ", ", " and ");
        evidence =
            sl_join(pool, evidence, " ", sl_pool_format(pool, "Not compared, for %s: %s.", who, why->string));
    }
    const char *claim = sl_text_or(finding, "claim", ""),
               *where = sl_join(pool, run, ", ", show_pattern(view, condition));
    sl_finding *judged = sl_pool_array(pool, 1, sizeof *judged);
    *judged =
        (sl_finding){*where ? sl_pool_format(pool, "%s (%s)", claim, where) : claim, evidence, self.verdict};
    return judged;
}

const sl_finding *sl_judge_findings(const sl_view *view) {
    sl_finding *first = NULL, **end = &first;
    SL_EACH (finding, sl_get(sl_get(view->spec, "published"), "findings"))
        for (size_t run = 0; run < view->run_count; run++) {
            const cJSON *condition = sl_first(sl_get(finding, "for_each"));
            do {
                *end = judge(view, finding, condition, view->run_labels[run]);
                end = &(*end)->next;
            } while (condition && (condition = condition->next));
        }
    return first;
}
