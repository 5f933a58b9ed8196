// Reads CSV strictly by RFC 4180, and finds rows in it.
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static cJSON *read_cell(const char **at) {
    SL_AUTO char *cell = sl_copy("");
    bool quoted = **at == '"';
    for (*at += quoted;; *at += 1) {
        int length = (int)strcspn(*at, quoted ? "\"" : ",\"\r\n");
        sl_append(&cell, "%.*s", length, *at);
        *at += length;
        assert_true(quoted == (**at == '"'));
        if (!quoted || *++*at != '"')
            return cJSON_CreateString(cell);
        sl_append(&cell, "\"");
    }
}

static cJSON *read_line(const char **at) {
    cJSON *cells = keep_json(cJSON_CreateArray());
    for (cJSON_AddItemToArray(cells, read_cell(at)); **at == ','; cJSON_AddItemToArray(cells, read_cell(at)))
        ++*at;
    assert_true(sl_starts_with(*at, "\r\n"));
    *at += 2;
    return cells;
}

const cJSON *read_csv(const char *path) {
    const char *at = read_text(path);
    cJSON *columns = read_line(&at), *rows = keep_json(cJSON_CreateArray());
    while (*at) {
        cJSON *cells = read_line(&at), *row = cJSON_CreateObject();
        cJSON_AddItemToArray(rows, row);
        assert_int_equal(cJSON_GetArraySize(cells), cJSON_GetArraySize(columns));
        SL_EACH (column, columns)
            cJSON_AddItemToObject(row, column->valuestring, cJSON_DetachItemFromArray(cells, 0));
    }
    return rows;
}

static bool has_cells(const cJSON *row, const char *const *cells) {
    for (; *cells; cells += 2)
        if (!sl_same(sl_text(row, cells[0]), cells[1]))
            return false;
    return true;
}

int count_rows(const cJSON *rows, const char *const *cells) {
    int count = 0;
    SL_EACH (row, rows)
        count += has_cells(row, cells);
    return count;
}

const cJSON *only_row(const cJSON *rows, const char *const *cells) {
    if (count_rows(rows, cells) != 1)
        fail_msg("%d rows have %s = %s and the rest, not 1", count_rows(rows, cells), cells[0], cells[1]);
    SL_EACH (row, rows)
        if (has_cells(row, cells))
            return row;
    return NULL;
}

double cell_number(const cJSON *row, const char *column) {
    const char *text = sl_text(row, column);
    assert_non_null(text);
    return text && *text ? strtod(text, NULL) : NAN;
}
