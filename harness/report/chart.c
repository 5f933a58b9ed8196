// Builds a chart.
#include "report/chart.h"

#include "report/words.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_LINES = 14, MOST_ROWS = 40 };

sl_chart *sl_chart_new(sl_chart **list, const sl_view *view, const char *name, const char *kind,
                       const char *heading, sl_fields columns) {
    sl_pool *pool = view->pool;
    sl_chart *chart = sl_pool_array(pool, 1, sizeof *chart);
    *chart = (sl_chart){view,
                        sl_slug(pool, name),
                        kind,
                        heading,
                        "",
                        sl_pool_json(pool, cJSON_CreateArray()),
                        sl_pool_json(pool, cJSON_CreateArray()),
                        sl_pool_json(pool, cJSON_CreateArray()),
                        sl_pool_json(pool, cJSON_CreateArray())};
    sl_add_once(chart->columns, "entry");
    for (; *columns; columns++)
        sl_add_once(chart->columns, *columns);
    sl_add_once(chart->columns, "name");
    for (; *list; list = &(*list)->next)
        if (sl_same((*list)->name, chart->name))
            chart->name = sl_pool_format(pool, "%s-2", chart->name);
    return *list = chart;
}

bool sl_chart_has_room(sl_chart *chart) {
    int most = sl_same(chart->kind, "lines") ? MOST_LINES : MOST_ROWS;
    if (!chart->full && cJSON_GetArraySize(chart->entries) >= most) {
        chart->full = true;
        chart->heading = sl_pool_format(chart->view->pool, "%s; only the first %d fit", chart->heading, most);
    }
    return !chart->full;
}

void sl_remark_on_last_chart(sl_chart *list, const char *remark) {
    for (; list; list = list->next)
        if (!list->next)
            list->caption = sl_join(list->view->pool, list->caption, " ", remark);
}

void sl_chart_entry(sl_chart *chart, const char *name, int style, int dash) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(chart->entries, entry);
    sl_set_text(entry, "name", sl_one_line(chart->view->pool, name));
    sl_set_number(entry, "style", style);
    sl_set_number(entry, "dash", dash);
}

void sl_chart_series(sl_chart *chart, const sl_series *series) {
    sl_chart_entry(chart, series->label, series->style, series->dash);
}

void sl_chart_record(sl_chart *chart, const double *values) {
    cJSON *record = cJSON_CreateObject();
    cJSON_AddItemToArray(chart->records, record);
    sl_set_number(record, "entry", cJSON_GetArraySize(chart->entries));
    for (const cJSON *column = chart->columns->child->next; column->next; column = column->next, values++)
        if (isfinite(*values))
            cJSON_AddRawToObject(record, column->valuestring, sl_word_of("%.8g", *values).text);
    sl_set_copy(record, "name", sl_get(chart->entries->child->prev, "name"));
}

void sl_chart_set(sl_chart *chart, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = NULL;
    if (vasprintf(&line, format, arguments) >= 0)
        sl_add_once(chart->settings, sl_pool_keep(chart->view->pool, line));
    va_end(arguments);
}

// gnuplot runs what stands in backquotes and expands @names, even within quotes; an octal escape is safe.
const char *sl_quoted(sl_pool *pool, const char *text) {
    text = sl_one_line(pool, text);
    char *quoted = sl_pool_array(pool, 6 * strlen(text) + 3, 1), *end = stpcpy(quoted, "\"");
    for (bool escaped = false; *text; text++) {
        // An escape would swallow a digit after it.
        escaped = strchr("\"'\\`@$#;", *text) || (escaped && isdigit((unsigned char)*text));
        end += sprintf(end, escaped ? "\\%03o" : "%c", *text);
        // The SVG terminal takes "&#x" for markup, unless a word joiner parts it.
        end = stpcpy(end, sl_starts_with(text, "&#x") ? "\u2060" : "");
    }
    stpcpy(end, "\"");
    return quoted;
}
