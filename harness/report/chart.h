// A chart: its data, and the settings that go before one of the scripts in plots/.
#ifndef SL_REPORT_CHART_H
#define SL_REPORT_CHART_H

#include "report/view.h"

enum { SL_GUIDE = 0 }; // the style of a line that is no measurement
enum { SL_LARGEST_CHART_FILE = 64 << 20 };
// Those of all the files that a chart may have, with its script last.
#define SL_CHART_ENDINGS SL_FIELDS("svg", "png", "pdf", "csv", "gp")

typedef struct sl_chart {
    const sl_view *view;
    const char *name; // of its files
    const char *kind; // its script in plots/
    const char *heading, *caption;
    cJSON *settings; // lines of gnuplot
    cJSON *entries;  // a line, a bar or a row each: {"name", "style", "dash"}
    cJSON *columns, *records;
    bool full;
    const char *svg;   // once it is drawn
    sl_fields endings; // of its files in charts/, once it is written
    struct sl_chart *next;
} sl_chart;

// Adds a chart to the end of a list. Its CSV has the columns entry, then these, then name.
sl_chart *sl_chart_new(sl_chart **list, const sl_view *view, const char *name, const char *kind,
                       const char *heading, sl_fields columns);
// Whether one more line or row would fit. Once one does not, the heading says so.
bool sl_chart_has_room(sl_chart *chart);
void sl_remark_on_last_chart(sl_chart *list, const char *remark); // in its caption; the list may be empty
void sl_chart_entry(sl_chart *chart, const char *name, int style, int dash);
void sl_chart_series(sl_chart *chart, const sl_series *series);
// A record of the latest entry: a value for each of the columns, or NaN.
void sl_chart_record(sl_chart *chart, const double *values);
#define SL_RECORD(chart, ...) sl_chart_record(chart, (const double[]){__VA_ARGS__})
void sl_chart_set(sl_chart *chart, const char *format, ...) SL_PRINTF(2);
// Text as a gnuplot string, in which nothing is run or interpreted.
const char *sl_quoted(sl_pool *pool, const char *text);

typedef enum { SL_PLAIN, SL_SECONDS, SL_TIMES, SL_SHARE } sl_unit;
typedef enum { SL_FROM_ZERO, SL_LOGARITHMIC, SL_DOUBLING, SL_AS_SUITS } sl_scale;

// Fits an axis ("x" or "y") to the records' columns, with tics in their units. Returns whether it is
// logarithmic.
bool sl_chart_axis(sl_chart *chart, const char *axis, const char *label, sl_fields columns, sl_unit unit,
                   sl_scale scale);
void sl_chart_label_axis(sl_chart *chart, const char *axis, const char *field);
// Fits the x axis to the column x, with a tic at each value that the rows have in a field, as far as they
// fit. Returns whether it is logarithmic.
bool sl_chart_axis_at(sl_chart *chart, sl_rows rows, const char *field);

// `keep_files` writes each chart's CSV, script and pictures into charts/. Without `draw` there are no
// pictures. Adds what went amiss to `notices`.
bool sl_write_charts(sl_chart *charts, const char *folder, bool draw, bool keep_files, cJSON *notices,
                     sl_error *error);

#endif
