// A chart: its data, and the settings that go before one of the scripts in plots/.
#ifndef SL_REPORT_CHARTS_CHART_H
#define SL_REPORT_CHARTS_CHART_H

#include "report/tables/table.h"

enum { SL_GUIDE = 0 };        // the colour of a line that is no measurement
enum { SL_SUSPECT_DASH = 2 }; // turns a solid line into a dotted one

typedef struct {
    const char *script;  // in plots/, without its ending
    const char *columns; // of its CSV, between "entry" and "name"
    const char *x, *y;   // those that lie along each axis, if it is fitted to them
} sl_chart_kind;
extern const sl_chart_kind sl_lines, sl_bars;

typedef enum { SL_JOINED_POINTS, SL_POINTS_ONLY, SL_LINE_ONLY, SL_OPEN_POINTS } sl_entry_form;

// A line, a bar or a row.
typedef struct {
    const char *name;
    int colour, dash;
    sl_entry_form form;
    const char *rgb;    // "0x0072B2" in place of the colour's own, or NULL
    const char *detail; // follows its name in a legend of lines, or NULL
    size_t joins;       // the entry, from 1, whose key in that legend stands for it too; or 0
} sl_entry;

typedef struct {
    size_t entry;     // from 1
    double values[6]; // one for each of the kind's columns, or NaN
    size_t panel;     // from 1; 0 in a chart without panels
} sl_point;

typedef struct {
    const sl_view *view;
    sl_pool *pool;
    const sl_chart_kind *kind;
    const char *name; // of its files
    const char *heading, *caption;
    sl_strings settings; // lines of gnuplot
    SL_LIST(sl_entry) entries;
    SL_LIST(sl_point) points;
    sl_strings panels; // their titles, if there are several
    size_t panel;      // that new points and settings go to, from 1; or 0
    double height;     // in points; 0 leaves it to the script
    bool full;
    char cut_side;  // whose range leaves some of the data out, or 0
    bool crowded;   // some labels were left out, since they would collide
    bool minor;     // says no more than a table does, so the page leaves it out
    bool own_title; // the user asked for the heading, so the PDF has it too
    bool bare;      // no format has a heading
    const char *own_caption, *caption_tex, *label; // the user's, or NULL
    const char *svg;                               // once it is drawn
    sl_strings endings;                            // of its files in charts/, once it is written
} sl_chart;

typedef struct {
    const sl_view *view;
    SL_LIST(sl_chart *) all;
    bool keeps_names; // as the user wrote them
} sl_charts;

// Adds a chart to the list, with a heading from the format. One that gets no entries is dropped later.
sl_chart *sl_chart_new(sl_charts *charts, const sl_chart_kind *kind, const char *name, const char *format,
                       ...) SL_PRINTF(4);
// Adds a sentence.
#define SL_CAPTION(chart, ...) sl_extend((chart)->pool, &(chart)->caption, " ", __VA_ARGS__)

// Whether one more entry would fit. Once one does not, the heading says so.
bool sl_chart_has_room(sl_chart *chart);
sl_entry *sl_chart_entry(sl_chart *chart, const char *name, int colour, int dash);
// An entry in the style of a row's series, if it fits; its name says if the row is suspect. NULL stands for
// the series' own label.
bool sl_chart_row(sl_chart *chart, const sl_view_row *row, const char *name);
// A point of the latest entry.
#define SL_POINT(chart, ...)                                                                                 \
    (*SL_ADD((chart)->pool, &(chart)->points) =                                                              \
         (sl_point){(chart)->entries.count, {__VA_ARGS__}, (chart)->panel})
#define SL_INTERVAL(estimate) (estimate).value, (estimate).lo, (estimate).hi

void sl_chart_set(sl_chart *chart, const char *setting);
#define SL_SET(chart, ...) sl_chart_set(chart, sl_pool_format((chart)->pool, __VA_ARGS__))
// Text as a gnuplot string, in which nothing is run or interpreted. The second translates it first.
const char *sl_quoted(sl_pool *pool, const char *text);
const char *sl_said(const sl_chart *chart, const char *text);
void sl_set_texts(sl_chart *chart, const char *array, sl_strings texts); // likewise
size_t sl_panels_across(const sl_chart *chart);
// Translates its words, and says in its caption what its whiskers are, if it has any.
void sl_finish_chart(sl_chart *chart);

// axes.c
typedef enum { SL_FROM_ZERO, SL_LOGARITHMIC, SL_DOUBLING, SL_AS_SUITS } sl_scale;

// Where a named value lies along a side.
typedef struct {
    double position;
    const char *text;
} sl_tic;
typedef SL_LIST(sl_tic) sl_tics;

typedef struct {
    const char *label, *unit; // the unit is as in sl_figure
    sl_scale scale;
    sl_multiple multiple; // that the user asks for, if its factor is above 0
    double ends[2];       // likewise, where `has_end` says so
    bool has_end[2];
    sl_tics places;  // of the tics, as far as they fit; without any, tics are at round numbers
    bool all_named;  // no place can be read off its neighbours
    bool doubles;    // if it turns out logarithmic, its tics are powers of two
    double headroom; // a linear side's end over its largest value, if that is to be more than usual
} sl_side;

typedef struct {
    double least, most;
} sl_span;
// Of the points along the side 'x' or 'y', in one panel or, for 0, in all. NaN if there are none.
sl_span sl_span_of(const sl_chart *chart, char side, size_t panel);
// Fits a side to the points. Returns whether it is logarithmic.
bool sl_fit_side(sl_chart *chart, char name, sl_side side);
// Fits both. Those that are SL_AS_SUITS become both linear or both logarithmic, if the data allow it.
void sl_fit_sides(sl_chart *chart, sl_side x, sl_side y);
sl_side sl_side_along(sl_rows rows, const char *axis); // with a place for each value that the rows have
// Fits 'x' to ratios, on both sides of 1, with lines at `far` and its inverse.
void sl_fit_ratios(sl_chart *chart, const char *label, double far);
const char *sl_side_label(const sl_view *view, const char *axis);

// described.c. Adds the chart that a query asks for, or gives NULL.
sl_chart *sl_add_described_chart(sl_query *query, sl_charts *charts, sl_error *error);
sl_chart *sl_add_our_chart(sl_query *query, sl_charts *charts); // which cannot fail, but may stay empty

// The charts of a report. Each function adds those that suit the view to a list.
void sl_add_published_chart(const sl_view *view, sl_charts *charts); // against a paper
void sl_add_history_charts(const sl_view *view, sl_charts *charts);  // against the revision
void sl_add_scaling_charts(const sl_view *view, sl_charts *charts);  // against threads and ranks
void sl_add_size_charts(const sl_view *view, sl_charts *charts);     // against the size
void sl_add_solver_charts(const sl_view *view, sl_charts *charts);   // the same, for each method
void sl_add_sweep_charts(const sl_view *view, sl_charts *charts);    // against the other tunable axes
void sl_add_variant_charts(const sl_view *view, sl_charts *charts);  // a row for each variant, at one problem
void sl_add_metric_charts(const sl_view *view, sl_charts *charts);   // of a run without an algorithm
void sl_add_limit_charts(const sl_view *view, sl_charts *charts);    // against the machine's ceilings
void sl_add_trace_chart(const sl_view *view, sl_charts *charts);     // against the iteration
void sl_add_timeline_charts(const sl_view *view, sl_charts *charts); // of profiles
void sl_add_comparison_chart(const sl_view *view, const sl_comparison *comparison, sl_charts *charts);
void sl_add_table_picture(const sl_table *table, sl_charts *charts);

// Adds to a heading that each variant is shown at its best setting, if any axis is swept.
const char *sl_with_best_settings(const sl_view *view, const char *heading);
const char *sl_at_focus(const sl_view *view, const char *what); // the same, after naming the view's focus
// A bar for each series at the focus, where it is at its best by the timer.
sl_chart *sl_add_bars(const sl_view *view, sl_charts *charts, const char *name, const char *what,
                      const char *value, const char *timer);
// Shows where each row's total goes. `labels` has one for each row, or is NULL to leave it to their series.
void sl_add_parts_chart(sl_charts *charts, const char *name, const char *heading, sl_rows rows,
                        const char **labels);

#endif
