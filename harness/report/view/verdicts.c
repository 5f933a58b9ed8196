// Judges a paper's findings by this run. A finding's bounds decide on its direction, and the paper's own
// figure on its size.
#include "report/view/published.h"

#include "results/derived.h"

#include <stdlib.h>
#include <string.h>

// How far beyond its bound a ratio of figures without intervals must be to decide anything.
static const double MARGIN = 0.1;
// Other hardware gives other ratios, so two that are within this factor count as the same.
static const double SAME_SIZE = 1.5;
// The share of a sample that threads may spend waiting for a core.
static const double MOST_WAITING = 0.25;

typedef struct {
    const sl_view *view;
    const sl_view_run *run;
    sl_pattern condition;
    sl_finding result;
    sl_topics obstacles; // the variants that could not be compared, by the reason
} judgement;

const char *sl_verdict_text(sl_finding_verdict verdict) {
    static const char *const texts[] = {"holds here", "too close to call", "not tested",
                                        "does not hold here"};
    return texts[verdict];
}

// Threads that lose their cores hold each other up, so their time says little about the code.
static const char *lack_of_cores(const sl_view_row *row) {
    if (sl_case_cores(row->subject) > 1 && sl_median_of_rounds(row->cells, "waited") >= MOST_WAITING)
        return sl_or(sl_oversubscription(row), "its threads or ranks waited for cores, as on a busy machine");
    return sl_oversubscription(row);
}

static sl_estimate our_figure(void *context, sl_pattern pattern) {
    judgement *self = context;
    const sl_view *view = self->view;
    const sl_view_row *row = sl_find_row(view, pattern, (sl_our_line){self->run});
    const sl_column *measure = sl_pattern_measure(view, pattern);
    const char *obstacle = "it is not part of this run";
    sl_estimate found = sl_our_figure(row, measure);
    if (row)
        obstacle = isnan(found.value) ? sl_or(sl_row_text(row->cells, "reason"), "the run has no such figure")
                                      : lack_of_cores(row);
    if (row && row->suspect)
        obstacle = sl_join(view->pool, "it is suspect", ": ", row->suspect);
    if (obstacle) {
        // A reason's remedy follows a semicolon, and stands with the case itself.
        obstacle = sl_pool_format(view->pool, "%.*s", (int)strcspn(obstacle, ";"), obstacle);
        sl_topics_add(view->pool, &self->obstacles, obstacle,
                      sl_variant_label(view, sl_or(sl_values_text(pattern, "variant"), "a case")));
        return sl_exactly(NAN);
    }
    bool noisy = sl_is_time(measure) || measure->better == SL_HIGHER;
    double margin = noisy ? fabs(found.value) * MARGIN / 2 : 0;
    return isnan(found.lo) ? (sl_estimate){found.value, found.value - margin, found.value + margin} : found;
}

// The values of the test's axis at which the run has a case for each subject, or else the paper's.
static sl_patterns places_along(const judgement *self, const sl_published_test *test, sl_test_points theirs) {
    const sl_view *view = self->view;
    const char *axis = sl_pattern_axis(view, test->along);
    sl_patterns ours = {0}, papers = {0};
    SL_FOR_VALUE (rows, SL_GROUP_BY(self->run->rows, axis)) {
        sl_pattern at = {0};
        sl_values_set(view->pool, &at, test->along, sl_values_get(rows.at[0]->axes, axis));
        sl_pattern place = sl_pattern_with(view->pool, self->condition, at);
        if (at.count &&
            SL_ALL(subject, test->subjects,
                   sl_find_row(view, sl_pattern_with(view->pool, place, *subject), (sl_our_line){self->run})))
            *SL_ADD(view->pool, &ours) = at;
    }
    SL_FOR_EACH (point, theirs)
        *SL_ADD(view->pool, &papers) = point->at;
    return ours.count ? ours : papers;
}

static sl_finding_verdict verdict_of(sl_estimate found, sl_bounds bounds) {
    if (isnan(found.value))
        return SL_NOT_TESTED;
    if (found.lo > bounds.above && found.hi < bounds.below)
        return SL_HOLDS;
    return found.hi <= bounds.above || found.lo >= bounds.below ? SL_DOES_NOT_HOLD : SL_TOO_CLOSE;
}

// NULL if no value is known.
static const sl_test_point *last_known(sl_test_points points) {
    const sl_test_point *last = NULL;
    SL_FOR_EACH (point, points)
        last = isnan(point->value.value) ? last : point;
    return last;
}

// A test's values in the paper and here, and the comparisons that they give.
typedef struct {
    const sl_published_test *test;
    sl_test_points theirs, ours;
    SL_LIST(sl_evidence) comparisons;
} tested;

// Takes NULL.
static sl_evidence *comparison_at(const tested *done, const sl_test_point *point) {
    if (!point)
        return NULL;
    return SL_FIND(each, done->comparisons,
                   done->test->along ? sl_patterns_agree(each->at, point->at) : each->place == point->place);
}

static int by_place(const void *left, const void *right) {
    const sl_evidence *a = left, *b = right;
    return (a->place > b->place) - (a->place < b->place);
}

// One for each place that either side has, in rising order.
static void add_comparisons(sl_pool *pool, tested *done) {
    const sl_published_test *test = done->test;
    SL_FOR_EACH (ours, done->ours)
        *SL_ADD(pool, &done->comparisons) = (sl_evidence){test,
                                                          ours->at,
                                                          ours->place,
                                                          NAN,
                                                          ours->value,
                                                          verdict_of(ours->value, test->bounds),
                                                          !test->eventually};
    SL_FOR_EACH (theirs, done->theirs) {
        sl_evidence *shared = comparison_at(done, theirs);
        if (shared)
            shared->theirs = theirs->value.value;
        else
            *SL_ADD(pool, &done->comparisons) = (sl_evidence){
                test, theirs->at, theirs->place, theirs->value.value, sl_exactly(NAN), SL_NOT_TESTED};
    }
    if (done->comparisons.count)
        qsort(done->comparisons.at, done->comparisons.count, sizeof(sl_evidence), by_place);
}

// Of a test that holds eventually, the last place decides. To miss the bounds there says nothing if the paper
// still missed them too.
static sl_finding_verdict final_verdict(const tested *done) {
    const sl_test_point *last = last_known(done->ours),
                        *from = sl_within_from(done->theirs, done->test->bounds);
    sl_evidence *deciding = comparison_at(done, last);
    if (!deciding || (deciding->verdict == SL_DOES_NOT_HOLD && from && last->place < from->place))
        return SL_NOT_TESTED;
    deciding->counts = true;
    return deciding->verdict;
}

static sl_finding_verdict run_test(judgement *self, tested *done) {
    const sl_view *view = self->view;
    const sl_published_test *test = done->test;
    done->theirs =
        sl_papers_values(view->pool, view->spec->published, view->plan->columns, test, self->condition);
    sl_figures figures = {our_figure, self, test->along ? places_along(self, test, done->theirs) : test->at};
    done->ours = sl_test_values(view->pool, test, self->condition, figures);
    self->result.contradicted |= sl_contradicts(done->theirs, test);
    add_comparisons(view->pool, done);
    if (test->eventually)
        return final_verdict(done);
    sl_finding_verdict verdict = done->ours.count ? SL_HOLDS : SL_NOT_TESTED;
    SL_FOR_EACH (each, done->comparisons)
        verdict = each->counts && each->verdict > verdict ? each->verdict : verdict;
    return verdict;
}

// The last place before a point at which a value is known.
static double place_before(sl_test_points points, const sl_test_point *point) {
    const sl_test_point *last = last_known((sl_test_points){points.at, (size_t)(point - points.at)});
    return last ? last->place : -INFINITY;
}

// Each side crosses the bound somewhere between two of its places.
static void judge_crossing(sl_finding *finding, const tested *done) {
    const sl_test_point *theirs = sl_within_from(done->theirs, done->test->bounds);
    const sl_test_point *ours = sl_within_from(done->ours, done->test->bounds);
    finding->theirs = comparison_at(done, theirs ? theirs : last_known(done->theirs));
    finding->ours = comparison_at(done, ours ? ours : last_known(done->ours));
    if (!theirs || !ours)
        return;
    finding->size = "about the same";
    if (ours->place <= place_before(done->theirs, theirs))
        finding->size = "earlier";
    else if (place_before(done->ours, ours) >= theirs->place)
        finding->size = "later";
}

// The comparison that gave the verdict, best at a place that the paper has too; of several, the last.
static void choose_figures(sl_finding *finding, const tested *done) {
    int best = 0;
    SL_FOR_EACH (each, done->comparisons) {
        int rank =
            isnan(each->ours.value) ? 0 : 1 + !isnan(each->theirs) + 2 * (each->verdict == finding->verdict);
        finding->theirs = isnan(each->theirs) ? finding->theirs : each;
        finding->ours = rank && rank >= best ? each : finding->ours;
        best = rank > best ? rank : best;
    }
    if (finding->ours && !isnan(finding->ours->theirs))
        finding->theirs = finding->ours;
}

// Of a ratio below 1, the smaller is the larger effect.
static void judge_size(sl_finding *finding) {
    const sl_evidence *found = finding->ours;
    const sl_published_test *test = found->test;
    double ours = found->ours.value, growth = ours / found->theirs;
    bool is_ratio = test->subjects.count > 1, inverse = is_ratio && test->bounds.below <= 1;
    bool directed = inverse || (is_ratio && test->bounds.above >= 1);
    if (directed && found->verdict == SL_DOES_NOT_HOLD && (ours < 1) != inverse) {
        finding->size = "reversed";
    } else if (isfinite(test->claimed.above) || isfinite(test->claimed.below)) {
        sl_finding_verdict verdict = verdict_of(found->ours, test->claimed);
        finding->size = verdict == SL_HOLDS ? "as claimed" : sl_verdict_text(verdict);
        if (verdict == SL_DOES_NOT_HOLD)
            finding->size =
                (ours >= test->claimed.below) != inverse ? "larger than claimed" : "smaller than claimed";
    } else if (growth > 1 / SAME_SIZE && growth < SAME_SIZE) {
        finding->size = "about the same";
    } else if (growth > 0 && isfinite(growth)) {
        finding->size = (growth > 1) != inverse ? "larger" : "smaller";
        finding->factor = fmax(growth, 1 / growth);
    }
}

static sl_finding judge(const sl_view *view, const sl_view_run *run, const sl_published_finding *finding,
                        sl_pattern condition) {
    judgement self = {view, run, condition, {finding->claim, condition, .factor = NAN}};
    sl_finding *result = &self.result;
    const char *where = sl_join(view->pool, run->label, ", ", sl_show_pattern(view, condition));
    if (*where)
        sl_extend(view->pool, &result->claim, " ", "(%s)", where);
    tested deciding = {0};
    SL_FOR_EACH (test, finding->tests) {
        tested done = {test};
        sl_finding_verdict verdict = run_test(&self, &done);
        if (!deciding.test || verdict > result->verdict) {
            deciding = done;
            result->verdict = verdict;
        }
        SL_FOR_EACH (each, done.comparisons)
            *SL_ADD(view->pool, &result->comparisons) = *each;
    }
    if (deciding.test)
        (deciding.test->eventually ? judge_crossing : choose_figures)(result, &deciding);
    if (result->ours && !result->ours->test->eventually && result->verdict != SL_NOT_TESTED)
        judge_size(result);
    SL_FOR_EACH (why, result->verdict == SL_HOLDS ? (sl_topics){0} : self.obstacles)
        sl_extend(view->pool, &result->obstacles, " ", "Not compared, for %s: %s.",
                  sl_prose_list(view->pool, why->texts), why->heading);
    return *result;
}

sl_findings sl_judge_findings(const sl_view *view) {
    sl_findings judged = {0};
    if (view->spec->published)
        SL_FOR_EACH (finding, view->spec->published->findings)
            SL_FOR_EACH (run, view->runs)
                SL_FOR_VALUE (condition, finding->for_each)
                    *SL_ADD(view->pool, &judged) = judge(view, run, finding, condition);
    return judged;
}
