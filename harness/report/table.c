// Builds a table.
#include "report/table.h"

#include "report/words.h"

#include <string.h>

enum { MOST_NOTES = 25 }; // the last letter is kept for all the others

sl_table *sl_table_new(sl_table **list, sl_pool *pool, const char *name, const char *title, size_t keys,
                       size_t figures) {
    sl_table *table = sl_pool_array(pool, 1, sizeof *table);
    *table = (sl_table){.pool = pool,
                        .name = name,
                        .title = title,
                        .legend = "",
                        .columns = keys + figures,
                        .keys = keys,
                        .notes = sl_pool_json(pool, cJSON_CreateArray()),
                        .remarks = sl_pool_json(pool, cJSON_CreateArray())};
    sl_table_line(table);
    for (; *list; list = &(*list)->next)
        if (sl_same((*list)->name, table->name))
            table->name = sl_pool_format(pool, "%s-2", table->name);
    return *list = table;
}

sl_cell *sl_table_line(sl_table *table) {
    sl_line *line = sl_pool_array(table->pool, 1, sizeof *line);
    line->cells = sl_pool_array(table->pool, table->columns, sizeof *line->cells);
    table->lines += table->head != NULL;
    table->last = *(table->head ? &table->last->next : &table->head) = line;
    return line->cells;
}

void sl_table_prune(sl_table *table) {
    for (size_t column = table->columns; column-- > 0;) {
        bool used = false;
        for (const sl_line *line = table->head->next; line; line = line->next)
            used = used || line->cells[column].text;
        if (used)
            continue;
        table->columns--;
        table->keys -= column < table->keys;
        for (sl_line *line = table->head; line; line = line->next)
            memmove(&line->cells[column], &line->cells[column + 1],
                    (table->columns - column) * sizeof(sl_cell));
    }
}

void sl_table_transpose(sl_table *table, const char *corner) {
    sl_table old = *table;
    table->head = NULL;
    table->lines = 0;
    table->keys = 1;
    table->columns = old.lines + 1;
    sl_cell *cell = sl_table_line(table);
    cell->text = corner;
    for (const sl_line *line = old.head->next; line; line = line->next) {
        cell++;
        for (size_t key = 0; key < old.keys; key++)
            cell->text = sl_join(table->pool, cell->text, ", ",
                                 sl_join(table->pool, old.head->cells[key].text, " ", line->cells[key].text));
    }
    for (size_t column = old.keys; column < old.columns; column++) {
        cell = sl_table_line(table);
        for (const sl_line *line = old.head; line; line = line->next)
            *cell++ = line->cells[column];
    }
}

void sl_part_heading(sl_pool *pool, const char *text, const char *lines[2]) {
    text = text ? text : "";
    const char *part = strstr(text, ", ");
    part = part ? part : strchr(text, '/');
    part = part ? part : strchr(text + strlen(text) / 3, ' ');
    lines[0] = sl_pool_format(pool, "%.*s", part ? (int)(part - text) + (*part != ' ') : 0, text);
    lines[1] = part ? part + 1 + (*part == ',') : text;
}

static double last_time(const sl_table *table, const sl_line *line) {
    double time = line->cells[table->columns - 1].time.value;
    return time > 0 ? time : INFINITY;
}

void sl_table_rank(sl_table *table) {
    sl_line *rest = table->head->next;
    table->head->next = NULL;
    for (sl_line *line; (line = rest);) {
        sl_line *before = table->head;
        while (before->next && last_time(table, before->next) <= last_time(table, line))
            before = before->next;
        rest = line->next;
        line->next = before->next;
        before->next = line;
        table->last = line->next ? table->last : line;
    }
}

size_t sl_column_width(const sl_table *table, size_t column, bool of_asides) {
    size_t widest = 0;
    for (const sl_line *line = table->head->next; line; line = line->next) {
        size_t width = sl_text_width(of_asides ? line->cells[column].aside : line->cells[column].text);
        widest = width > widest ? width : widest;
    }
    return widest;
}

void sl_cell_set(sl_table *table, sl_cell *cell, const char *text) {
    cell->text = text && *text ? sl_one_line(table->pool, text) : NULL;
}

void sl_cell_note(sl_table *table, sl_cell *cell, const char *note) {
    if (cJSON_GetArraySize(table->notes) >= MOST_NOTES && !sl_has_text(table->notes, note))
        note = "see the columns reason and note of results.csv";
    sl_add_once(table->notes, note);
    cell->mark = 'a';
    for (const cJSON *earlier = table->notes->child; !sl_same(earlier->valuestring, note);
         earlier = earlier->next)
        cell->mark++;
}

static const char *why_no_figure(sl_pool *pool, const sl_row *row) {
    if (!row)
        return "not part of this run";
    if (!sl_text(row->cells, "reason"))
        return row->ok ? "the case has no such figure" : "checked, but not timed; run it without --check";
    return sl_join(pool, sl_text(row->cells, "status"), ": ", sl_text(row->cells, "reason"));
}

void sl_cell_time(sl_table *table, sl_cell *cell, const sl_row *row, const char *column) {
    sl_cell_time_with(table, cell, row, column, NULL);
}

void sl_cell_time_with(sl_table *table, sl_cell *cell, const sl_row *row, const char *column,
                       const char *caveat) {
    sl_estimate time = sl_row_figure(row, column);
    if (isnan(time.value)) {
        const char *status = row ? sl_text_or(row->cells, "status", "") : "";
        cell->text = sl_in_list(status, "wrong,failed,timeout") ? status : "–";
        sl_cell_note(table, cell, why_no_figure(table->pool, row));
        return;
    }
    cell->time = time;
    sl_cell_set(table, cell, sl_show_time(time).text);
    if (!isnan(time.lo))
        cell->detail = sl_pool_format(table->pool, "95%% interval: %s to %s", sl_show_seconds(time.lo).text,
                                      sl_show_seconds(time.hi).text);
    const char *note = sl_join(table->pool, sl_text(row->cells, "note"), "; ", caveat);
    if (*note)
        sl_cell_note(table, cell, note);
}

void sl_mark_best(sl_cell *cells, size_t count) {
    const sl_cell *best = NULL;
    size_t timed = 0;
    for (const sl_cell *cell = cells; cell < cells + count; cell++) {
        timed += cell->time.value > 0;
        if (cell->time.value > 0 && (!best || cell->time.value < best->time.value))
            best = cell;
    }
    for (size_t i = 0; i < count && best && timed > 1; i++)
        cells[i].best = cells[i].time.value > 0 && sl_times_tie(cells[i].time, best->time);
}

void sl_cells_of_fields(sl_table *table, sl_cell *cells, const sl_row *row, sl_fields fields) {
    for (; fields && *fields; fields++) {
        const char *text = row ? sl_field(table->pool, row, *fields) : *fields;
        sl_cell_set(table, cells++, *text ? text : sl_same(*fields, "cache") ? "warm" : "default");
    }
}
