// The charts of a report. Each function adds those that suit the run to a list.
#ifndef SL_REPORT_CHARTS_H
#define SL_REPORT_CHARTS_H

#include "report/chart.h"
#include "report/table.h"

enum { SL_MOST_LINES = 14, SL_MOST_BARS = 40 };

void sl_add_size_charts(const sl_view *view, sl_chart **list);     // against the size
void sl_add_variant_charts(const sl_view *view, sl_chart **list);  // a row for each variant, at one problem
void sl_add_sweep_charts(const sl_view *view, sl_chart **list);    // against blocks, grids and tiles
void sl_add_scaling_charts(const sl_view *view, sl_chart **list);  // against threads and ranks
void sl_add_limit_charts(const sl_view *view, sl_chart **list);    // against the machine's ceilings
void sl_add_trace_chart(const sl_view *view, sl_chart **list);     // against the iteration
void sl_add_published_chart(const sl_view *view, sl_chart **list); // against a paper
void sl_add_table_figure(const sl_view *view, sl_chart **list, const sl_table *table);

// The problems that differ from this one only along the axis, in rising order; a row of each.
sl_groups sl_problems_along(const sl_view *view, size_t problem, const char *axis);
// Each series' fastest case of a problem.
sl_rows sl_best_rows(const sl_view *view, size_t problem, const char *column);
// Shows where each row's total goes. `names` label the rows; without them their series do.
sl_chart *sl_add_parts_chart(const sl_view *view, sl_chart **list, const char *name, const char *heading,
                             sl_rows rows, sl_fields names);

#endif
