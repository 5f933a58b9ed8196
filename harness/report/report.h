// Tables and charts from a stored run.
#ifndef SL_REPORT_REPORT_H
#define SL_REPORT_REPORT_H

#include "record/record.h"

// Prints the run on standard output.
void sl_report_print(const sl_run *run);

#endif
