// One or more runs of an algorithm, laid out for reading: problems down, series across.
#ifndef SL_REPORT_VIEW_VIEW_H
#define SL_REPORT_VIEW_VIEW_H

#include "published/published.h"
#include "report/view/format.h"
#include "results/history.h"
#include "spec/program.h"

// A row of the results table, with its place in a view.
typedef struct {
    const sl_row *cells;
    const sl_case *subject;
    const struct sl_view *view;
    const struct sl_view_run *run;
    const struct sl_series *series;
    size_t number, problem; // among the view's rows and problems
    // Its settings, by the ids of their axes (see sl_axis). Rows can also be grouped by "@run", "@backend",
    // "@variant", "@suspect", "@problem" and "@series".
    sl_values axes;
    bool timed;          // it is ok, and not only checked
    bool resumed;        // --resume added it
    const char *suspect; // why its time is not to be believed, or NULL
} sl_view_row;

typedef SL_LIST(const sl_view_row *) sl_rows;
typedef SL_LIST(sl_rows) sl_groups;

// Lists of axes hold ids. An axis of ours has its declared name as its id, such as "threads". A parameter or
// a define has an id that none of ours can have, such as "param:threads", so it is never taken for ours.
typedef struct {
    const char *id;
    const sl_column *column; // among the view's
} sl_axis;

typedef struct sl_view_run {
    const sl_results *results;
    const sl_plan *plan;
    const char *label; // NULL for a lone run
    const char *name;  // the same before `labels`, and its folder's for a lone run
    sl_rows rows;
    const sl_program_spec *program; // NULL unless it timed commands; has no `folder`, `env` or `uses`
} sl_view_run;

// A variant in one run, at one value of each series axis: a column of a table, and a line of a chart.
typedef struct sl_series {
    const char *label, *variant, *toolchain; // the last is NULL unless it tells series apart
    sl_rows rows, *by_problem;
    sl_strings axes;    // that tell it from the variant's other series
    sl_strings swept;   // the tunable axes that it sweeps within a problem
    sl_strings changed; // those, and threads or ranks that follow the size
    bool sweeps_cores;  // threads or ranks
    const char *timer;  // by which its sweep is judged: the view's, or "compute_s" for a kernel's own axes
    bool ran;           // some case has times
    int colour, dash;   // from 1; the colour goes with the variant and toolchain; 0 if they never ran
} sl_series;

typedef struct {
    double width, font_size; // of a chart, in points
    double ems;              // the width in units of the font's size
    sl_word font;
    char decimal; // the mark
} sl_style;

// Words to replace, in any letter case. Without `to` they stay, and so do any others within them.
typedef struct {
    const char *from, *to;
    const char *label; // its key in `labels`
} sl_phrase;
typedef SL_LIST(sl_phrase) sl_phrases;

typedef struct sl_view {
    sl_pool *pool;
    SL_LIST(sl_view_run) runs;
    const sl_plan *plan; // the first run's
    const sl_experiment *spec;
    sl_style style;
    const char *title;
    sl_phrases column_phrases, phrases, plain_phrases; // see words.c
    sl_strings *used_labels;                           // so far

    sl_columns columns; // the first run's, and the other runs' further axes; no two have one name
    SL_LIST(sl_axis) axes;
    sl_rows rows;
    sl_strings keys;       // the axes that tell the problems apart
    const char *main_axis; // the key with the most different numbers; NULL if none has two
    sl_groups problems;
    size_t focus; // the largest of the problems on which most series ran
    const char *focus_label;
    size_t variants; // how many there are
    SL_LIST(sl_series) series;
    const sl_series *baseline; // NULL if nothing ran
    sl_rows ladder;     // the variants of the back end that has most, at one problem; empty if they are few
    sl_strings timers;  // "total_s", and also "compute_s" if some case copies its data or reports that time
    const char *timer;  // the first of those, which leads: "total_s", unless programs report their own time
    bool has_algorithm; // every run has
    bool has_programs;  // every run is of commands that speedlab timed
    sl_columns metrics; // without an algorithm: the other figures that samples have
    sl_columns usage;   // of programs: CPU time and memory, which are kept apart from the user's metrics
    bool has_shapes;    // some size is WxH, not one number
    sl_history history; // of a lone run
} sl_view;

// The runs and the spec must outlive the pool. NULL if the spec's style is at fault.
sl_view *sl_view_new(sl_pool *pool, sl_results_list runs, const sl_experiment *spec, sl_error *error);
// Also checks `labels`.
bool sl_read_style(const sl_experiment *spec, sl_style *style, sl_error *error);
bool sl_read_length(const char *key, const char *text, double least_cm, double *points, sl_error *error);

// The best timed row of a series at a problem, or NULL, as for no series; and that of each which has one. It
// is suspect only if all the series' timed rows there are.
const sl_view_row *sl_best_at(const sl_series *series, size_t problem, const char *column);
sl_rows sl_best_rows(const sl_view *view, size_t problem, const char *column);

bool sl_is_wanted_baseline(const sl_view *view, const sl_series *series); // any is, if the spec names none

// Of the series that these rows have: the first that is ranked, of those that the spec names or else of all;
// failing that, the first that ran.
const sl_series *sl_baseline_among(const sl_view *view, sl_rows rows);

int sl_nth_colour(size_t number); // for series that have none of their own; the most distinct come first

// words.c. Each takes NULL.
void sl_gather_phrases(sl_view *view);
const char *sl_translated(const sl_view *view, const char *text);     // by `labels`
const char *sl_in_plain_words(const sl_view *view, const char *text); // "compute time" for compute_s
const char *sl_with_decimal_mark(const sl_view *view, const char *text);

// rows.c. Lists grow in the pool of their rows' view.
void sl_rows_add(sl_rows *rows, const sl_view_row *row); // passes over NULL
double sl_number_in(const sl_view_row *row, const char *column);
// A metric with its interval. NaN if the row is NULL or has no times.
sl_estimate sl_metric(const sl_view_row *row, const char *column);
// The same by a column of any of the view's runs.
sl_estimate sl_metric_like(const sl_view_row *row, const sl_column *column);
// The range of a timer's rounds if they disagree, which makes its figure doubtful; NaN otherwise.
sl_estimate sl_disagreement(const sl_view_row *row, const char *column);
// Whether it has a time that is not suspect. No other row wins, ties or has a speed-up. Takes NULL.
bool sl_is_ranked(const sl_view_row *row);
// NaN unless both are ranked.
sl_estimate sl_metric_ratio(const sl_view_row *above, const sl_view_row *below, const char *column);
sl_word sl_show_gain(const sl_view_row *above, const sl_view_row *below, const char *column); // that ratio
bool sl_tied(const sl_view_row *a, const sl_view_row *b, const char *column); // see sl_times_tie
bool sl_copies_data(const sl_view_row *row);                                  // to a device or to other ranks
bool sl_has_two_times(const sl_view_row *row); // its compute time is worth showing beside its total
double
sl_ceiling_share(const sl_view_row *row); // NaN if it is suspect, has no ceiling, or a launch limits it
bool sl_is_far_above_ceiling(const sl_view_row *row); // too far for the machine to be the cause
// Why a case can seem to pass its ceiling; NULL unless its share reads above 100%.
const char *sl_why_above_ceiling(const sl_view_row *row);
// A remark if the case had more threads or ranks than cores; NULL otherwise.
const char *sl_oversubscription(const sl_view_row *row);

double sl_setting_number(const sl_view_row *row, const char *axis); // a shape's product; NaN for other text
bool sl_is_larger(const sl_view_row *a, const sl_view_row *b); // by its work, or else its size or main axis
bool sl_is_better(const sl_view_row *row, const sl_view_row *than, const char *column);
bool sl_is_longer(sl_rows rows, sl_rows than); // or as long, and begins at a larger problem

// Groups come in the order of their first rows.
sl_groups sl_group_by(sl_rows rows, sl_strings axes);
size_t sl_count_groups(sl_rows rows, sl_strings axes);
#define SL_GROUP_BY(rows, ...) sl_group_by(rows, SL_STRINGS(__VA_ARGS__))
#define SL_COUNT_BY(rows, ...) sl_count_groups(rows, SL_STRINGS(__VA_ARGS__))
sl_strings sl_varying(sl_rows rows, sl_strings axes); // those in which the rows differ
sl_rows sl_rows_in(sl_groups groups);
sl_rows sl_timed_rows(sl_rows rows);
// The ranked row with the best value; failing that the best suspect one; failing that the first, which has a
// reason; NULL if there are no rows.
const sl_view_row *sl_best_of(sl_rows rows, const char *column);

// labels.c
const char *sl_label_for(const sl_view *view, const char *name); // from `labels`; NULL if they have none
const char *sl_axis_id(sl_pool *pool, sl_origin origin, const char *field);
const sl_column *sl_axis_column(const sl_view *view, const char *axis); // NULL if no run has the axis
const char *sl_axis_name(const sl_view *view, const char *axis);        // its column's
sl_strings sl_axis_names(const sl_view *view, sl_strings axes);
const char *sl_setting_text(const sl_view_row *row, const char *axis); // "4"; "" if the case has none
const char *sl_show_setting(const sl_view *view, const char *axis, sl_value value); // "4 threads", "pinned"
const char *sl_show_settings(const sl_view_row *row, sl_strings axes);
const char *
sl_problem_label(const sl_view_row *row); // "size 512, steps 10"; "" if nothing tells problems apart
const char *sl_marked_label(const sl_view_row *row, const char *label); // adds " (suspect)" if the row is
const char *sl_variant_label(const sl_view *view, const char *variant);
// A sentence on the figures that speedlab did not take, or whose answers it did not check; NULL if there are
// none.
const char *sl_disclaimer(const sl_view *view);
const char *sl_show_some(sl_pool *pool, sl_strings names); // "a, b and 3 more"
sl_strings sl_name_runs(sl_pool *pool, sl_results_list runs);
void sl_merge_columns(sl_view *view);
// The column that holds the same values, whatever it is called among these; NULL if there is none.
const sl_column *sl_column_like(sl_columns columns, const sl_column *column);

// history.c
const sl_view_row *sl_view_row_of(const sl_view *view, const sl_row *row); // of the first run's results
const char *sl_track_label(const sl_view *view, const sl_track *track);
sl_strings sl_describe_steps(const sl_view *view); // in sentences

// profiles.c
const sl_profile *sl_profile_of(const sl_view_row *row); // NULL if it has none; the others need one
sl_rows sl_profiled_rows(const sl_view *view);           // problem by problem
const char *sl_profiled_label(const sl_view_row *row);   // which tells it from all the others
sl_value sl_profile_cell(const sl_view_row *row,
                         const char *name); // whatever the column is called in its run
bool sl_uses_device(const sl_view_row *row);
sl_word sl_show_ways(int ways); // "3-way"

// positions.c. A size counts its elements if sizes of different shapes share the axis.
double sl_position(const sl_view_row *row, const char *axis);
void sl_sort_groups(sl_groups groups, const char *axis);
sl_groups sl_groups_along(sl_rows rows, const char *axis); // by its values, in rising order
// The best timed row at each position, in rising order.
sl_rows sl_best_along(sl_rows rows, const char *axis, const char *column);
// The problems that differ from this one only along the axis, in rising order.
sl_groups sl_problems_along(const sl_view *view, size_t problem, const char *axis);
// The groups, which are by `axes`, keep the spec's order. One that --resume or a further run added moves up
// past those that are larger, judged by the first of `axes` in which they differ. Imported ones had no spec,
// and are sorted.
void sl_place_added_groups(sl_groups groups, sl_strings axes);

// scaling.c: how a variant scales along one of these axes.
#define SL_SCALING_AXES SL_STRINGS("threads", "ranks")

// Along a curve only one of the two counts changes, so a hybrid variant may have several.
typedef struct {
    const char *label;
    sl_rows rows; // two or more, in rising order; for each count the fastest by the view's timer
} sl_curve;
typedef SL_LIST(sl_curve) sl_curves;

// Whether the spec says that the problem grows with this axis, which then tells problems apart.
bool sl_size_is_per(const sl_view *view, const char *axis);
// Each curve keeps to one problem. If they are many, only those of one problem are given.
sl_curves sl_strong_scaling(const sl_view *view, const char *axis);
// Along each curve, the problem grows with the count.
sl_curves sl_weak_scaling(const sl_view *view, const char *axis);
double sl_growth_of_work(const sl_view_row *first, const sl_view_row *row); // NaN without a work model

#endif
