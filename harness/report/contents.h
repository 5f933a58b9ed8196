// What a report holds, for the files of this folder that write it.
#ifndef SL_REPORT_CONTENTS_H
#define SL_REPORT_CONTENTS_H

#include "report/chart.h"
#include "report/published.h"
#include "report/report.h"
#include "report/table.h"

struct sl_report {
    sl_pool pool;
    const sl_view *view;
    const cJSON *summary;
    const sl_finding *findings;
    sl_table *tables;
    sl_chart *charts; // once it is written
    cJSON *notices;   // on what could not be drawn
    bool without_chart_files;
};

bool sl_write_page(const sl_report *report, const char *folder, sl_error *error);

#endif
