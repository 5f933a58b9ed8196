// What the tests of reports share.
#ifndef SL_TESTS_REPORTS_H
#define SL_TESTS_REPORTS_H

#include "support/made_up.h"

// Three variants at two sizes, with a tie and a wrong answer among them. `spec` is as for make_up_run.
void make_usual_run(const char *folder, const cJSON *spec);
// Adds a case for make_up_run, written as for json_of.
void add_made_up_case(cJSON *cases, const char *format, ...) SL_PRINTF(2);

int occurrences(const char *text, const char *part);

#endif
