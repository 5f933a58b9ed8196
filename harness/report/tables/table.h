// A table, apart from the form in which it is written. It is filled line by line, from left to right.
#ifndef SL_REPORT_TABLES_TABLE_H
#define SL_REPORT_TABLES_TABLE_H

#include "report/query/query.h"
#include "report/view/published.h"

typedef struct {
    const char *text;    // NULL leaves the cell blank
    const char *aside;   // a second value, in brackets or in smaller type
    const char *tooltip; // on a page
    char mark;           // its footnote's letter, or 0
    bool best, suspect;
    sl_estimate time; // behind the text; its value is above 0 only if there is one that is ranked
    sl_figure figure; // behind the text, which typesetting may show in another unit
    sl_value value;   // for CSV, if there is no figure
    bool repeats;     // a key that the line above has too, within a group
    const char *pad;  // once typeset: the room after the number that aligns its point, such as ".00"

    // Of a heading. Where there are two levels, `text` joins them.
    const char *upper, *lower;
    sl_multiple multiple; // that the user asks for; its factor is not above 0 otherwise
} sl_cell;

typedef struct {
    sl_cell *cells;
    bool begins_group, sums_up;
} sl_line;

typedef struct sl_table {
    const sl_view *view;
    sl_pool *pool;
    const char *name;     // of its files
    const char *title;    // "total time"
    const char *legend;   // how to read it
    const char *over;     // what its speed-ups are over, if that is not the baseline
    size_t columns, keys; // the keys come first, and say what a line is about
    sl_cell *headings;
    SL_LIST(sl_line) lines;
    sl_cell *next;        // the cell to be filled
    sl_strings notes;     // the footnotes, from 'a'
    sl_strings remarks;   // on the whole table
    const char *settings; // the remark that even a picture of the table must carry, or NULL
    bool printed;         // also in the terminal
    bool partial;         // a published table that has no place for some of what was measured

    sl_values in_print; // what a document says in place of a note or a remark; "" leaves it out
    const char *caption, *caption_tex, *label; // each may be NULL
    bool described;                            // by the user
    bool own_title, own_notes;     // that they wrote; the second stand in `remarks`, and there is no legend
    bool intervals;                // stand beside the figures
    int digits, decimals;          // that the user asks for, or 0 and -1
    const struct sl_table *source; // of one that is typeset
} sl_table;
typedef SL_LIST(sl_table *) sl_tables;

// Adds a table with these headings to a list.
sl_table *sl_table_new(const sl_view *view, sl_tables *tables, const char *name, const char *title,
                       sl_strings keys, sl_strings values);
// Returns the line's first cell after the keys.
sl_cell *sl_table_add_line(sl_table *table, bool begins_group);
void sl_table_drop_blank_columns(sl_table *table);
sl_table *sl_copy_table(sl_pool *pool, const sl_table *table); // it shares the texts and the notes
#define SL_LEGEND(table, ...) sl_extend((table)->pool, &(table)->legend, " ", __VA_ARGS__) // adds a sentence
#define SL_REMARK(table, ...) sl_add_text((table)->pool, &(table)->remarks, __VA_ARGS__)
// A remark that points to speedlab's files or options, and so stays out of a document.
#define SL_HINT(table, ...) sl_add_remark(table, sl_pool_format((table)->pool, __VA_ARGS__), "")
void sl_add_remark(sl_table *table, const char *remark, const char *in_print);
const char *sl_cause_of(sl_pool *pool, const char *reason); // without the remedy that follows it

// Each fills the next cell and returns it. NULL and "" leave it blank.
sl_cell *sl_put_text(sl_table *table, const char *text);
sl_cell *sl_put_figure(sl_table *table, sl_figure figure);
// The same for a figure of a row, which leads its line or cell: see sl_put_time. `column` may be NULL.
sl_cell *sl_put_measured(sl_table *table, const sl_view_row *row, sl_figure figure, const char *column,
                         const char *caveat);
// The row's time, or else a dash and a footnote that says why there is none. `caveat` may be NULL.
// A time that is suspect or doubtful says so beside it, with the reason in the footnote.
sl_cell *sl_put_time(sl_table *table, const sl_view_row *row, const char *column, const char *caveat);

void sl_add_footnote(sl_table *table, sl_cell *cell, const char *note); // equal notes share a letter
void sl_add_aside(sl_table *table, sl_cell *cell, const char *text);    // before any that it has
void sl_mark_best(sl_cell *cells, size_t count); // the fastest of several times, and those tied with it

// described.c. Adds the table that a query asks for, or gives NULL.
sl_table *sl_add_described_table(sl_query *query, sl_tables *tables, sl_error *error);
// The same for one of ours, which cannot fail and has no legend yet. Its first `outer` keys form groups.
// Without rows, it is made but not added.
sl_table *sl_add_our_table(sl_query *query, size_t outer, sl_tables *tables);

// explain.c
void sl_explain_table(sl_table *table, const sl_query *query, sl_fields placed, sl_fields values,
                      sl_fields beside);
void sl_remark_on_skipped(sl_table *table, const sl_query *query);

// summary.c
bool sl_add_summary(sl_table *table, sl_query *query, sl_error *error);

// typeset.c. A copy with the view's words and decimal mark. In a document, each column has one unit.
typedef enum { SL_ON_SCREEN, SL_IN_MARKDOWN, SL_IN_PRINT } sl_medium;
sl_table *sl_typeset(const sl_table *source, sl_medium medium);

// The tables of a report. Each function adds those that suit the view to a list.
// These two return their first table, or NULL: the verdicts, and the paper's own, which that of the tuned
// variants follows.
const sl_table *sl_add_scoreboard(const sl_view *view, sl_findings findings, sl_tables *tables);
const sl_table *sl_add_published_tables(const sl_view *view, sl_tables *tables);
void sl_add_evidence_table(const sl_view *view, sl_findings findings, sl_tables *tables);
void sl_add_history_table(const sl_view *view, sl_tables *tables);
void sl_add_time_tables(const sl_view *view, sl_tables *tables);
void sl_add_sweep_tables(const sl_view *view, sl_tables *tables); // and those of weak scaling
void sl_add_detail_tables(const sl_view *view, sl_tables *tables);
void sl_add_processor_table(const sl_view *view, sl_tables *tables);
void sl_add_profile_tables(const sl_view *view, sl_tables *tables);
// That of a comparison, whose legend is `opening`.
void sl_add_comparison_table(const sl_view *view, const sl_comparison *comparison, const char *opening,
                             sl_tables *tables);

// A remark on the settings that no line or column shows; NULL if there are none.
const char *sl_settings_remark(const sl_view *view, bool with_default_params);
void sl_remark_on_settings(sl_table *table);

#endif
