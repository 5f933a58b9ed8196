// A table in GitHub's Markdown.
#include "report/table.h"

#include <ctype.h>
#include <string.h>

void sl_put_markdown(FILE *file, const char *text) {
    for (const char *at = text; at && *at; at++) {
        bool within_word =
            *at == '_' && at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
        if (strchr("<>&", *at))
            fputs(*at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;", file);
        else if (strchr("\\`*_[]|#~$", *at) && !within_word)
            fprintf(file, "\\%c", *at);
        else
            fputc((unsigned char)*at < ' ' ? ' ' : *at, file);
    }
}

static void put_cell(FILE *file, const sl_cell *cell) {
    fputs(cell->best ? "| **" : "| ", file);
    sl_put_markdown(file, cell->text);
    fputs(cell->best ? "**" : "", file);
    if (cell->mark)
        fprintf(file, "<sup>%c</sup>", cell->mark);
    fputs(cell->aside ? " (" : "", file);
    sl_put_markdown(file, cell->aside);
    fputs(cell->aside ? ") " : " ", file);
}

static void put_paragraph(FILE *file, const char *before, const char *text) {
    fputs(before, file);
    sl_put_markdown(file, text);
    fputc('\n', file);
}

void sl_table_markdown(FILE *file, const sl_view *view, const sl_table *table) {
    put_paragraph(file, "### ", sl_join(table->pool, view->title, ": ", table->title));
    put_paragraph(file, "\n", sl_join(table->pool, sl_text(view->spec, "caption"), " ", table->legend));
    fputc('\n', file);
    for (const sl_line *line = table->head; line; line = line->next) {
        for (size_t column = 0; column < table->columns; column++)
            put_cell(file, &line->cells[column]);
        fputs("|\n", file);
        for (size_t column = 0; line == table->head && column <= table->columns; column++)
            fputs(column < table->keys ? "|:--" : column < table->columns ? "|--:" : "|\n", file);
    }
    char mark = 'a';
    SL_EACH (note, table->notes) {
        fprintf(file, "\n<sup>%c</sup>", mark++);
        put_paragraph(file, " ", note->valuestring);
    }
    SL_EACH (remark, table->remarks)
        put_paragraph(file, "\n", remark->valuestring);
}
