// A paper's table, as data under a spec's key "published". docs/reproduce.md has the format.
#ifndef SL_REPORT_PUBLISHED_H
#define SL_REPORT_PUBLISHED_H

#include "report/view.h"

char *sl_published_folder(void); // of the tables that come with speedlab; the caller frees it
// Checks a plan's "published", if it has one, against its algorithm, after filling in the table that "as"
// names.
bool sl_check_published(cJSON *plan, sl_error *error);
// Skips the planned cases that match one of the patterns under `list` ("slow" or "not_quick").
void sl_leave_out(cJSON *plan, const char *list, const char *reason);

// A pattern picks cases: {"variant": "cuda/naive", "size": 500}. These join two; the second may be a
// variant's name or NULL.
const cJSON *sl_pattern_with(sl_pool *pool, const cJSON *pattern, const cJSON *more);
const char *sl_pattern_measure(const sl_view *view, const cJSON *pattern);
// The fastest case that matches; failing that one with a reason; NULL if none matches.
const sl_row *sl_find_case(const sl_view *view, const cJSON *pattern);
// What a line of the paper's table is called, as headings and their texts.
const cJSON *sl_published_labels(sl_pool *pool, const cJSON *line);
// A pattern for each of our lines under a published one: one for each run and way of transfer, with a
// "label".
const cJSON *sl_our_lines(const sl_view *view);

typedef enum { SL_HOLDS, SL_TOO_CLOSE, SL_NOT_TESTED, SL_DOES_NOT_HOLD } sl_verdict; // a later one prevails

typedef struct sl_finding {
    const char *claim, *evidence;
    sl_verdict verdict;
    struct sl_finding *next;
} sl_finding;

const sl_finding *sl_judge_findings(const sl_view *view);
const char *sl_verdict_text(sl_verdict verdict);

#endif
