// Charts whose scripts the user has edited. A script's heading, names and ranges hold for one set of data, so
// the two are never parted. It is also a program, and the folder may have come from anyone, so it is never
// run.
#ifndef SL_REPORT_EDITED_H
#define SL_REPORT_EDITED_H

#include "report/chart.h"

// Whether the script is edited, and its CSV holds `data` already. The chart then takes the picture that is
// there.
bool sl_keeps_edited_chart(sl_chart *chart, const char *data, const char *folder, cJSON *notices);
// If the script is edited, moves all of the chart's files into a folder of their own in history/edited/.
bool sl_set_edited_chart_aside(const sl_chart *chart, const char *folder, cJSON *notices, sl_error *error);

#endif
