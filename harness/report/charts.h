// The charts of a report. Each function adds those that suit the run to a list.
#ifndef SL_REPORT_CHARTS_H
#define SL_REPORT_CHARTS_H

#include "report/chart.h"
#include "report/table.h"

void sl_add_size_charts(const sl_view *view, sl_chart **list);     // against the size
void sl_add_variant_charts(const sl_view *view, sl_chart **list);  // a row for each variant, at one problem
void sl_add_sweep_charts(const sl_view *view, sl_chart **list);    // against blocks, grids and tiles
void sl_add_scaling_charts(const sl_view *view, sl_chart **list);  // against threads and ranks
void sl_add_limit_charts(const sl_view *view, sl_chart **list);    // against the machine's ceilings
void sl_add_trace_chart(const sl_view *view, sl_chart **list);     // against the iteration
void sl_add_published_chart(const sl_view *view, sl_chart **list); // against a paper
void sl_add_table_figure(const sl_view *view, sl_chart **list, const sl_table *table);

// Adds to a heading that each variant is shown at its best setting, if any setting is swept.
const char *sl_with_best_knobs(const sl_view *view, const char *heading);
// Shows where each row's total goes. `names` label the rows; without them their series do.
sl_chart *sl_add_parts_chart(const sl_view *view, sl_chart **list, const char *name, const char *heading,
                             sl_rows rows, sl_fields names);

#endif
