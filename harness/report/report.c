// Prints a run's cases with their times.
#include "report/report.h"

#include "base/memory.h"
#include "record/case.h"
#include "record/rows.h"

#include <stdio.h>

void sl_report_print(const sl_run *run) {
    size_t passed = 0;
    for (const sl_result *result = run->results; result < run->results + run->count; result++) {
        SL_AUTO_JSON cJSON *row = sl_result_row(run, result);
        SL_AUTO char *label = sl_case_label(result->point);
        passed += sl_result_is_ok(result);
        if (sl_get(row, "compute_s"))
            printf("%-64s compute %10s  total %10s  %8.1f GB/s %9.1f GFLOP/s  error %.2g\n", label,
                   sl_show_seconds(sl_number(row, "compute_s")).text,
                   sl_show_seconds(sl_number(row, "total_s")).text, sl_number_or(row, "gbps", 0),
                   sl_number_or(row, "gflops", 0), sl_number(row, "error"));
        else if (!sl_result_is_ok(result) &&
                 !(sl_flag(run->head, "untimed") && sl_same(sl_result_status(result), "skipped")))
            printf("%-64s %s: %s\n", label, sl_result_status(result), sl_result_reason(result));
    }
    printf("%s: %zu of %zu cases ok\n", sl_text(sl_get(run->head, "spec"), "name"), passed, run->count);
}
