// Fuzzes a description's way to a table, a chart or a fit. Each line is an option: its name, a space, its
// value.
#include "fuzz/fuzz.h"

#include "import/import.h"
#include "report/custom.h"

#include <string.h>

// With a failed case, a lone one, several samples, and a metric that reaches zero and below.
static const char STUDY[] =
    "cc,size,threads,time_s,gain\na,1,1,4,-1\na,1,2,2.1,0\na,1,4,1.3,2\na,1,8,1,3\na,2,1,9,1\n"
    "a,4,1,33,1\na,8,1,130,1\nb,1,1,3,1e9\nb,1,2,,\nb,1,4,2,5\nb,1,4,2.2,5\nc,3,3,1e-9,\n";

static sl_results_list study(void) {
    static sl_pool pool;
    static const sl_results *results;
    if (!results) {
        put_file("study.csv", STUDY, strlen(STUDY));
        sl_import_options options = {0};
        SL_APPEND(&pool, &options.metrics, "gain");
        const sl_run *run = sl_import(&pool, SL_STRINGS("study.csv"), &options, &(sl_error){0});
        insist(run);
        results = sl_results_of(&pool, run);
    }
    return (sl_results_list){&results, 1};
}

static bool make(sl_query *query, sl_error *error) {
    sl_trends trends;
    if (query->asked.product == SL_FIT)
        return sl_find_trend_fields(query, &trends, error) &&
               sl_find_trends(&trends, trends.x->measure, error) &&
               sl_fit_trends(&trends, sl_or(query->asked.fit, "auto"), error);
    if (query->asked.product == SL_CHART) {
        const sl_chart *chart = sl_custom_chart(query, error);
        return chart && *sl_chart_csv(chart) && *sl_latex_figure(chart, "a.pdf");
    }
    const sl_table *table = sl_custom_table(query, error);
    return table && *sl_latex_table(table) && *sl_markdown_table(table) && *sl_csv_table(table);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    if (!length)
        return 0;
    SL_LOCAL_POOL(pool);
    sl_description description = {(sl_product)(1 << *bytes % 3), "mine"};
    sl_error error = {0};
    bool read = true;
    SL_FOR_STRING (
        line,
        sl_split_at(pool, sl_pool_format(pool, "%.*s", (int)length - 1, (const char *)bytes + 1), "\n")) {
        if (!*line)
            continue;
        int name = (int)strcspn(line, " ");
        read = read && sl_describe(pool, &description, sl_pool_format(pool, "%.*s", name, line),
                                   line + name + (line[name] != 0), &error);
    }
    sl_query *query =
        read ? sl_query_for(pool, study(), &study().at[0]->plan->spec, &description, true, &error) : NULL;
    insist((query && make(query, &error)) || (error.status == SL_EXIT_BAD_INPUT && *error.text));
    return 0;
}
