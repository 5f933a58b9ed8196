// What a report holds, for the files of this folder.
#ifndef SL_REPORT_CONTENTS_H
#define SL_REPORT_CONTENTS_H

#include "report/prose/prose.h"
#include "report/render/render.h"
#include "report/report.h"
#include "report/view/published.h"

struct sl_report {
    const sl_view *view;
    sl_strings summary;
    sl_findings findings;
    sl_tables tables;
    const sl_table *scoreboard;      // of the findings: the first of the tables, or NULL
    const sl_table *published;       // the paper's table, which comes next, or NULL
    sl_charts charts;                // once it is written
    sl_charts described;             // the user's among them
    const char *fault;               // why the first of the user's tables and charts that is missing is
    bool is_suite;                   // it has only those
    sl_strings diagnoses;            // of the cases that have profiles
    sl_strings notices;              // on what could not be drawn
    const sl_comparison *comparison; // or NULL, for a report on runs
    bool has_page;                   // it has been written
    bool page_only;                  // and nothing beside it
    bool has_trace;                  // trace.json has been written
};

// page.c
bool sl_write_page(sl_report *report, const char *folder, sl_error *error);
const char *sl_machines_of(const sl_view *view);
bool sl_is_on_page(const sl_chart *chart); // it is drawn, and says more than a table

// described.c
bool sl_check_descriptions(sl_plan *plan, sl_error *error); // before it is measured
void sl_add_described(sl_report *report, sl_results_list runs, sl_descriptions descriptions);

// overview.c
void sl_overview_add(sl_index *index, const sl_view *view);
const sl_table *sl_overview_table(sl_pool *pool, const sl_index *index); // NULL if no report has a time

#endif
