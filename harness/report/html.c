// Text and tables in HTML.
#include "report/table.h"

#include <stdarg.h>
#include <string.h>

static void put_escaped(FILE *file, const char *text) {
    for (; text && *text; text++)
        if (strchr("<>&\"'", *text))
            fprintf(file, "&#%d;", *text);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
}

void sl_html(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *slot; (slot = strstr(format, "%s")); format = slot + 2) {
        fwrite(format, 1, (size_t)(slot - format), file);
        put_escaped(file, va_arg(arguments, const char *));
    }
    fputs(format, file);
    va_end(arguments);
}

static void put_cell(FILE *file, const sl_cell *cell, const char *tag, bool is_key) {
    fprintf(file, "<%s%s", tag, is_key ? " class=key" : cell->best ? " class=best" : "");
    if (cell->detail)
        sl_html(file, " title=\"%s\"", cell->detail);
    sl_html(file, ">%s", cell->text ? cell->text : "");
    if (cell->mark)
        fprintf(file, "<sup>%c</sup>", cell->mark);
    if (cell->aside)
        sl_html(file, " <small>(%s)</small>", cell->aside);
    fprintf(file, "</%s>", tag);
}

void sl_table_html(FILE *file, const sl_table *table) {
    sl_html(file, "<p class=legend>%s</p>\n<div class=scroll tabindex=0><table>\n", table->legend);
    for (const sl_line *line = table->head; line; line = line->next) {
        fputs(line == table->head ? "<thead><tr>" : line->parted ? "<tr class=parted>" : "<tr>", file);
        for (size_t column = 0; column < table->columns; column++)
            put_cell(file, &line->cells[column], line == table->head ? "th" : "td", column < table->keys);
        fputs(line == table->head ? "</tr></thead>\n" : "</tr>\n", file);
    }
    fputs("</table></div>\n", file);
    char mark[] = "a";
    SL_EACH (note, table->notes) {
        sl_html(file, "<p class=note><sup>%s</sup> %s</p>\n", mark, note->valuestring);
        mark[0]++;
    }
    SL_EACH (remark, table->remarks)
        sl_html(file, "<p class=note>%s</p>\n", remark->valuestring);
}
