// Tables and charts in the forms that readers get.
#ifndef SL_REPORT_RENDER_RENDER_H
#define SL_REPORT_RENDER_RENDER_H

#include "report/charts/chart.h"

// terminal.c. Leaves out the notes and remarks that `printed` has, and adds the others to it.
void sl_print_table(const sl_table *table, sl_strings *printed);
void sl_print_wrapped(sl_pool *pool, const char *lead, const char *text);

const char *sl_markdown_table(const sl_table *table);
const char *sl_markdown(sl_pool *pool, const char *text); // escaped
const char *sl_latex_table(const sl_table *table);
const char *sl_csv_table(const sl_table *table);

// latex_text.c. Only `text` and `more` are escaped; `raw` replaces `text`. Each may be NULL.
void sl_put_latex(FILE *file, const char *before, const char *text, const char *after);
void sl_put_latex_caption(FILE *file, const char *text, const char *raw, const char *more);
// The user's own, or else "PREFIX:EXPERIMENT-NAME".
const char *sl_latex_label(const sl_view *view, const char *own, const char *prefix, const char *name);
const char *sl_latex_figure(const sl_chart *chart, const char *picture); // which lies beside it

// html.c. Writes the format with each "%s" replaced by its text, escaped.
void sl_html(FILE *file, const char *format, ...) SL_PRINTF(2);
void sl_html_table(FILE *file, const sl_table *table);
void sl_html_scoreboard(FILE *file, const sl_table *table);         // without its legend
void sl_html_list(FILE *file, const char *class, sl_strings texts); // nothing, if there are none

// document.c. A page that needs no other file, as it is being written.
typedef struct {
    sl_text_stream body, contents;
} sl_document;
void sl_open_document(sl_document *page);
void sl_add_section(sl_document *page, const char *id, const char *title); // its heading, and a link to it
// A minor link leads to part of a section, and a narrow screen leaves it out.
void sl_add_to_contents(sl_document *page, const char *id, const char *title, bool minor);
// Closes it, and writes it as the folder's index.html.
bool sl_write_document(sl_document *page, const char *title, const char *folder, sl_error *error);

// embed.c
const char *sl_chart_description(const sl_chart *chart); // its heading or, without one, its name
void sl_embed_chart(FILE *file, const sl_chart *chart);
const char *sl_embedded_pictures(const sl_view *view,
                                 sl_strings *notices); // figures of those that the cases saved
// A file that a report can do without, or NULL. One that is there and cannot be read adds a notice.
char *sl_read_optional(sl_pool *pool, const char *path, size_t limit, size_t *length, sl_strings *notices);

// trace.c. The timelines of the profiles, as a file for Perfetto.
const char *sl_trace_events(const sl_view *view);

// marks.c. Turns each label that stands for a line of `marks` into `<desc class="mark">X Y LINE</desc>`, with
// tabs between the three.
const char *sl_marked_svg(sl_pool *pool, const char *svg, const char *marks);

// script.c. A chart's data, and a gnuplot script that needs no other file; NULL if plots/ lacks a part.
const char *sl_chart_csv(const sl_chart *chart);
const char *sl_chart_script(const sl_chart *chart, sl_error *error);

// glyphs.c. The first gives the characters of all this machine's fonts, or "" if that cannot be told. The
// second puts "?" for each character that is not among those.
const char *sl_font_ranges(sl_pool *pool);
const char *sl_with_known_glyphs(sl_pool *pool, const char *text, const char *ranges);

// gnuplot.c. The endings of all the files that a chart may have, with its script last.
#define SL_CHART_ENDINGS SL_STRINGS("svg", "png", "pdf", "csv", "tex", "gp")
// `keep_files` writes each chart's CSV, script and pictures into charts/. After an interrupt there are
// no pictures. Adds what went wrong to `notices`.
bool sl_write_charts(sl_charts charts, const char *folder, bool keep_files, sl_strings *notices,
                     sl_error *error);

#endif
