// Charts that show a table: published against ours, and a table itself as a figure for slides.
#include "report/charts.h"

#include "report/published.h"
#include "report/words.h"

enum { MOST_TABLE_LINES = 30, MOST_TABLE_COLUMNS = 16 };

// cJSON keeps the last element as the first one's `prev`.
static bool is_alone(const cJSON *element) {
    return element->prev == element;
}

static const char *figure_name(sl_pool *pool, const cJSON *line, const cJSON *column) {
    if (is_alone(line))
        return sl_text_or(column, "label", "");
    const char *name = "";
    SL_EACH (label, sl_published_labels(pool, line))
        name = sl_join(pool, name, ", ",
                       sl_same(label->string, "size") || !*label->string
                           ? sl_pool_keep(pool, sl_json_plain(label))
                           : sl_show_field(pool, label->string, label));
    return sl_join(pool, is_alone(column) && *name ? NULL : sl_text(column, "label"), ": ", name);
}

static bool add_figure(sl_chart *chart, const cJSON *line, const cJSON *column, double seconds,
                       const cJSON *our_lines) {
    const sl_view *view = chart->view;
    const cJSON *place = sl_pattern_with(view->pool, line, column);
    const sl_row *any = sl_find_case(view, place);
    sl_chart_entry(chart, figure_name(view->pool, line, column),
                   any ? view->series[any->series].style : SL_GUIDE, 1);
    SL_RECORD(chart, 1, seconds);
    int number = 1;
    const sl_row *before = NULL;
    SL_EACH (ours, our_lines) {
        const sl_row *row = sl_find_case(view, sl_pattern_with(view->pool, place, ours));
        number++;
        if (row && row->ok && row != before)
            SL_RECORD(chart, number, sl_row_figure(row, sl_pattern_measure(view, place)).value);
        before = row;
    }
    return any && any->ok;
}

void sl_add_published_chart(const sl_view *view, sl_chart **list) {
    const cJSON *published = sl_get(view->spec, "published"), *our_lines = sl_our_lines(view);
    sl_chart *made = NULL;
    sl_chart *chart = sl_chart_new(&made, view, "published", "pairs", "published against measured",
                                   SL_FIELDS("source", "seconds"));
    bool measured = false;
    int number = 0;
    SL_EACH (column, sl_get(published, "columns")) {
        SL_EACH (line, sl_get(published, "rows")) {
            const cJSON *seconds = cJSON_GetArrayItem(sl_get(line, "seconds"), number);
            if (cJSON_IsNumber(seconds) && sl_chart_has_room(chart))
                measured |= add_figure(chart, line, column, seconds->valuedouble, our_lines);
        }
        number++;
    }
    const char *keys = "\"published\"";
    SL_EACH (ours, our_lines)
        keys = sl_join(view->pool, keys, ", ", sl_quoted(view->pool, sl_text(ours, "label")));
    sl_chart_set(chart, "array key[%d] = [%s]", cJSON_GetArraySize(our_lines) + 1, keys);
    sl_chart_axis(chart, "x", "time", SL_FIELDS("seconds"), SL_SECONDS, SL_AS_SUITS);
    chart->caption = "Other hardware gives other seconds; what can be reproduced is the pattern.";
    while (*list)
        list = &(*list)->next;
    *list = measured ? chart : NULL;
}

static const char *cell_text(sl_pool *pool, const sl_cell *cell) {
    const char *text = cell->mark ? sl_pool_format(pool, "%s [%c]", cell->text, cell->mark) : cell->text;
    return sl_join(pool, text, " ", cell->aside ? sl_pool_format(pool, "(%s)", cell->aside) : NULL);
}

// How many characters of small type fit under the table, which plots/table.gp makes as wide as its cells
// need.
static size_t footnote_width(const sl_view *view, const sl_table *table) {
    double ems = 0;
    for (size_t column = 0; column < table->columns; column++) {
        double widest = 0;
        for (const sl_line *line = table->head; line; line = line->next)
            widest = fmax(widest, (double)sl_text_width(cell_text(view->pool, &line->cells[column])));
        ems += 0.58 * widest + 0.9;
    }
    return (size_t)(fmax(ems, view->look.width / view->look.font_size) / 0.47);
}

static void add_footnote(sl_chart *chart, const char *text, size_t width, double *row) {
    SL_EACH (line, sl_wrap(chart->view->pool, text, width)) {
        sl_chart_entry(chart, line->valuestring, SL_GUIDE, 1);
        *row += 0.65;
        SL_RECORD(chart, *row, 0, 0);
    }
}

void sl_add_table_figure(const sl_view *view, sl_chart **list, const sl_table *table) {
    if (table->lines > MOST_TABLE_LINES || table->columns > MOST_TABLE_COLUMNS)
        return;
    sl_pool *pool = view->pool;
    const char *over = sl_same(table->name, "published") ? "the line's first time" : view->baseline->label;
    const char *heading =
        table->columns > table->keys + 1
            ? sl_pool_format(pool, "%s; in brackets, the speed-up over %s", table->title, over)
            : table->title;
    sl_chart *chart = sl_chart_new(list, view, sl_pool_format(pool, "table-%s", table->name), "table",
                                   heading, SL_FIELDS("row", "column", "best"));
    double row = 0;
    for (const sl_line *line = table->head; line; line = line->next) {
        row++;
        for (size_t column = 0; column < table->columns; column++) {
            sl_chart_entry(chart, cell_text(pool, &line->cells[column]), SL_GUIDE, 1);
            SL_RECORD(chart, row, (double)column + 1, line->cells[column].best);
        }
    }
    char mark = 'a';
    size_t width = footnote_width(view, table);
    row += 0.35;
    SL_EACH (note, table->notes)
        add_footnote(chart, sl_pool_format(pool, "[%c] %s", mark++, note->valuestring), width, &row);
    if (table->settings)
        add_footnote(chart, table->settings, width, &row);
    sl_chart_set(chart, "key_columns = %zu", table->keys);
}
