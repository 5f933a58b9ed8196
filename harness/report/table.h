// A table, apart from the form in which it is written.
#ifndef SL_REPORT_TABLE_H
#define SL_REPORT_TABLE_H

#include "report/view.h"

#include <stdio.h>

typedef struct {
    const char *text;   // NULL leaves the cell blank
    const char *aside;  // a second figure, in brackets or in smaller type
    const char *detail; // for a pointer that rests on it
    char mark;          // its footnote's letter, or 0
    bool best;
    sl_estimate time; // behind the text; its value is above 0 only if there is one
} sl_cell;

typedef struct sl_line {
    sl_cell *cells;
    bool parted; // from the line before
    struct sl_line *next;
} sl_line;

typedef struct sl_table {
    sl_pool *pool;
    const char *name;     // of its files
    const char *title;    // "Total time"
    const char *legend;   // how to read it
    size_t columns, keys; // the keys come first, and say what a line is about
    sl_line *head, *last; // the head's `next` is the first line of figures
    size_t lines;
    cJSON *notes;         // the footnotes, from 'a'
    cJSON *remarks;       // on the whole table
    const char *settings; // the remark that even a figure of the table must carry, or NULL
    bool printed;         // also in the terminal
    bool partial;         // a published table that has no place for some of what was measured
    struct sl_table *next;
} sl_table;

// Adds an empty table to the end of a list.
sl_table *sl_table_new(sl_table **list, sl_pool *pool, const char *name, const char *title, size_t keys,
                       size_t figures);
sl_cell *sl_table_line(sl_table *table);
// Drops the columns in which every cell is blank.
void sl_table_prune(sl_table *table);
void sl_table_transpose(sl_table *table, const char *corner);
// A heading in two lines, parted at a comma, a slash or a space; the first is empty if it has no such place.
void sl_part_heading(sl_pool *pool, const char *text, const char *lines[2]);
void sl_table_rank(sl_table *table); // by the times of the last column; lines without one go last
size_t sl_column_width(const sl_table *table, size_t column, bool of_asides);

void sl_cell_set(sl_table *table, sl_cell *cell, const char *text);  // copies it; "" leaves the cell blank
void sl_cell_note(sl_table *table, sl_cell *cell, const char *note); // equal notes share a letter
// The row's time, or else a dash and a footnote that says why there is none.
void sl_cell_time(sl_table *table, sl_cell *cell, const sl_row *row, const char *column);
// The same, with more for a time's footnote; `caveat` may be NULL.
void sl_cell_time_with(sl_table *table, sl_cell *cell, const sl_row *row, const char *column,
                       const char *caveat);
void sl_mark_best(sl_cell *cells, size_t count); // the fastest of several times, and those tied with it
void sl_cells_of_fields(sl_table *table, sl_cell *cells, const sl_row *row,
                        sl_fields fields); // their names, for NULL

// The forms. The terminal leaves out the notes that `said` has, and adds the others to it.
void sl_table_print(const sl_table *table, const char *title, cJSON *said);
void sl_print_wrapped(sl_pool *pool, const char *lead, const char *text);
void sl_table_markdown(FILE *file, const sl_view *view, const sl_table *table);
void sl_put_markdown(FILE *file, const char *text);
void sl_table_latex(FILE *file, const sl_view *view, const sl_table *table);
void sl_table_html(FILE *file, const sl_table *table);
// Writes the format with each "%s" replaced by its text, escaped.
void sl_html(FILE *file, const char *format, ...) SL_PRINTF(2);

#endif
