// Fuzzes a stored run's way to rows, warnings, a comparison, a resumed plan, and a report's tables and
// timelines. The first line is run.json, and the rest is cases.jsonl.
#include "fuzz/fuzz.h"

#include "record/run.h"
#include "report/contents.h"
#include "results/comparison.h"
#include "results/csv.h"

#include <string.h>

static void use(sl_pool *pool, const sl_run *run) {
    static FILE *nowhere;
    nowhere = nowhere ? nowhere : sl_must(fopen("/dev/null", "we"));
    const sl_results *results = sl_results_of(pool, run);
    SL_FOR_EACH (row, results->rows)
        for (size_t i = 0; i < run->plan->columns.count; i++)
            sl_csv_cell(nowhere, row->cells[i], false);
    sl_error error;
    insist(sl_resumed_run(run, run->plan, &error) || error.status == SL_EXIT_BAD_INPUT);
    for (int looks = 0; looks < 2; looks++)
        SL_FOR_EACH (change,
                     sl_compare_results(pool, results, results, (sl_comparison_rules){0.1, looks}).changes)
            insist(change->verdict != SL_SLOWER);
    const sl_report *report = sl_report_new(pool, (sl_results_list){&results, 1}, &run->plan->spec, &error);
    insist(report || error.status == SL_EXIT_BAD_INPUT);
    if (report) {
        sl_add_timeline_charts(report->view, &(sl_charts){report->view});
        insist(*sl_trace_events(report->view));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const uint8_t *end = memchr(bytes, '\n', length);
    size_t head = end ? (size_t)(end - bytes) + 1 : length;
    put_file("run.json", bytes, head);
    put_file("cases.jsonl", bytes + head, length - head);
    sl_error error = {0};
    SL_LOCAL_POOL(pool);
    const sl_run *run = sl_run_load(pool, ".", &error);
    insist(run || (error.status == SL_EXIT_BAD_INPUT && *error.text));
    if (run)
        use(pool, run);
    return 0;
}
