// Tables, charts and a page from the results of one run, or of several side by side.
#ifndef SL_REPORT_REPORT_H
#define SL_REPORT_REPORT_H

#include "results/comparison.h"

typedef struct sl_report sl_report;
typedef struct sl_overview sl_overview;

// Checks a plan's style and descriptions, and reads its published table (published/published.h), so that a
// slip shows before anything is measured. The plan must have its columns.
bool sl_report_check(sl_plan *plan, sl_error *error);

// The pool owns the report, and the results and the spec must outlive it. `spec` gives the title, the style
// and the published table, and is usually that of the first run. NULL if its style is at fault.
sl_report *sl_report_new(sl_pool *pool, sl_results_list runs, const sl_experiment *spec, sl_error *error);
// The same with only the tables and charts that the spec describes, for runs of any algorithms.
sl_report *sl_report_on_suite(sl_pool *pool, sl_results_list runs, const sl_experiment *spec,
                              sl_error *error);
// Fails if one of those could not be made, which is otherwise only a notice.
bool sl_report_is_whole(const sl_report *report, sl_error *error);
void sl_report_check_labels(sl_report *report,
                            sl_strings names); // adds a notice for each that it has not used
// One table and one chart, both called "changes". The comparison must outlive it.
sl_report *sl_report_on_comparison(sl_pool *pool, const sl_comparison *comparison, sl_error *error);

// Without their files, the charts and the tables are within the page alone.
typedef enum { SL_ALL_FILES, SL_NO_CHART_FILES, SL_PAGE_ONLY } sl_report_files;

// Writes tables/, charts/ and index.html into a folder that the caller has locked. After an interrupt, the
// charts are not drawn.
bool sl_report_write(sl_report *report, const char *folder, sl_report_files files, sl_error *error);

// On standard output; shorter, once the report is written. `briefly` lets a published table stand for the
// tables of times.
void sl_report_print(const sl_report *report, bool briefly);
void sl_report_print_notices(const sl_report *report); // as warnings; the above ends with them
void sl_report_print_paths(const sl_report *report, const char *folder, bool briefly);

// results.csv for several runs, unless the folder has one of the user's.
bool sl_write_joined_csv(sl_results_list runs, const char *folder, sl_error *error);

// Refuses a folder that holds a run, or an index.html that is not ours, which a report would replace.
bool sl_page_is_free(const char *folder, sl_error *error);

typedef struct {
    const char *title, *link, *section; // the last is HTML
} sl_index_entry;

// The page that leads to several reports. It starts as `(sl_index){pool}`.
typedef struct {
    sl_pool *pool;
    sl_strings machines;
    SL_LIST(sl_index_entry) entries;
    sl_overview *overview; // NULL until a report has a time
    const char *legend;    // of the scoreboards
    size_t verdicts[4];    // how many claims got each
    size_t published;      // how many of the reports have a published table
} sl_index;

// Takes copies from a report that has been written into a subfolder of the index's folder.
void sl_index_add(sl_index *index, const sl_report *report, const char *subfolder);
bool sl_index_write(const sl_index *index, const char *folder, sl_error *error);
// The last screen of several reports: the fastest variants, the count of each verdict, and where the page is.
void sl_index_print(const sl_index *index, const char *folder);

#endif
