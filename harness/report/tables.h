// The tables of a report. Each function adds those that suit the run to a list.
#ifndef SL_REPORT_TABLES_H
#define SL_REPORT_TABLES_H

#include "report/table.h"

void sl_add_time_tables(const sl_view *view, sl_table **list);
void sl_add_sweep_tables(const sl_view *view, sl_table **list);
void sl_add_weak_scaling_tables(const sl_view *view, sl_table **list);
void sl_add_detail_tables(const sl_view *view, sl_table **list);
void sl_add_published_table(const sl_view *view, sl_table **list);

// A remark on the settings that no line or column shows; NULL if there are none.
const char *sl_settings_remark(const sl_view *view, bool with_default_params);
// The clock by which a series' knobs are judged: threads and ranks by the total, a kernel's by its own time.
const char *sl_sweep_clock(const sl_series *series);
// The variants of the back end that has most, at the largest problem that they all solved; none if too few.
sl_rows sl_ladder(const sl_view *view);

#endif
