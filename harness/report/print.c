// What a report says in the terminal: a short answer where a page has the rest, and otherwise all of it.
#include "report/contents.h"

#include "system/progress.h"

#include <string.h>

enum { MOST_TABLES = 3, MOST_NOTES = 8 }; // of a short answer; a paper's tables come on top
enum { MOST_DIAGNOSES = 30 };

typedef SL_LIST(const sl_table *) table_list;

typedef struct {
    sl_pool *pool;
    sl_strings all_notes; // of the tables that are printed
    sl_strings notes;     // as they are printed: the tables share their letters
    sl_strings printed;   // sentences, which are not repeated
} answer;

// The note without its clauses of figures, such as ", from 3 ms to 9 ms".
static const char *gist_of(sl_pool *pool, const char *note) {
    const char *gist = "";
    for (size_t length; *note; note += length) {
        length = 1 + strcspn(note + 1, ",;");
        if (!*gist || strcspn(note, "0123456789") >= length || memchr(note, ':', length))
            gist = sl_pool_format(pool, "%s%.*s", gist, (int)length, note);
    }
    return gist;
}

// Notes that differ only in their figures become one.
static const char *short_note(const answer *self, const char *note) {
    const char *gist = gist_of(self->pool, note);
    if (SL_ANY(other, self->all_notes, !sl_same(*other, note) && sl_same(gist_of(self->pool, *other), gist)))
        note = gist;
    return self->notes.count < MOST_NOTES || sl_strings_have(self->notes, note) ? note : "see the page";
}

static void shorten_notes(answer *self, const sl_table *table, sl_cell *cells) {
    for (sl_cell *cell = cells; cell < cells + table->columns; cell++) {
        if (!cell->mark)
            continue;
        const char *note = short_note(self, table->notes.at[cell->mark - 'a']);
        sl_strings_add_once(self->pool, &self->notes, note);
        cell->mark = (char)('a' + (SL_FIND(each, self->notes, sl_same(*each, note)) - self->notes.at));
    }
}

static const char *new_sentences(answer *self, const char *text) {
    const char *kept = "";
    while (text && *text) {
        const char *stop = strstr(text, ". ");
        int length = (int)(stop ? (size_t)(stop - text) + 1 : strlen(text));
        const char *sentence = sl_pool_format(self->pool, "%.*s", length, text);
        kept = sl_join(self->pool, kept, " ", sl_strings_have(self->printed, sentence) ? NULL : sentence);
        sl_strings_add_once(self->pool, &self->printed, sentence);
        text = stop ? stop + 2 : NULL;
    }
    return kept;
}

static void print_short_table(answer *self, const sl_table *table, bool with_remarks) {
    sl_table *copy = sl_copy_table(self->pool, table);
    copy->legend = new_sentences(self, table->legend);
    shorten_notes(self, table, copy->headings);
    SL_FOR_EACH (line, copy->lines)
        shorten_notes(self, table, line->cells);
    copy->notes = self->notes;
    copy->remarks = with_remarks ? table->remarks : (sl_strings){0};
    sl_print_table(copy, &self->printed);
}

// The paper's own table, or that of the tuned variants beside it.
static bool is_papers(const sl_report *report, const sl_table *table) {
    return table == report->published || (report->published && sl_same(table->name, "tuned"));
}

// A paper's tables and its verdicts come last, where they stay on the screen.
static table_list tables_to_print(const sl_report *report, bool published_only, sl_strings *left_out) {
    sl_pool *pool = report->view->pool;
    table_list tables = {0};
    SL_FOR_VALUE (table, report->tables) {
        if (published_only || !table->printed || is_papers(report, table) || table == report->scoreboard)
            continue;
        if (tables.count < MOST_TABLES || !report->has_page || report->has_trace)
            *SL_ADD(pool, &tables) = table;
        else
            sl_strings_add(pool, left_out, table->title);
    }
    SL_FOR_VALUE (table, report->tables)
        if (is_papers(report, table))
            *SL_ADD(pool, &tables) = table;
    if (report->scoreboard)
        *SL_ADD(pool, &tables) = report->scoreboard;
    return tables;
}

// The last are those of the largest problems.
static void print_diagnoses(const sl_report *report) {
    sl_strings all = report->diagnoses;
    size_t first = all.count > MOST_DIAGNOSES ? all.count - MOST_DIAGNOSES : 0;
    if (first)
        printf("The last %d of %zu diagnoses; results.csv has them all:\n", MOST_DIAGNOSES, all.count);
    for (size_t i = first; i < all.count; i++)
        sl_print_wrapped(report->view->pool, "- ", all.at[i]);
}

void sl_report_print(const sl_report *report, bool briefly) {
    sl_pool *pool = report->view->pool;
    bool published_only = briefly && report->published && !report->published->partial;
    sl_strings left_out = {0};
    table_list tables = tables_to_print(report, published_only, &left_out);
    answer self = {pool};
    SL_FOR_VALUE (table, tables)
        sl_strings_merge(pool, &self.all_notes, table->notes);
    SL_FOR_VALUE (table, tables)
        if (report->has_page)
            print_short_table(&self, table, !is_papers(report, table));
        else
            sl_print_table(table, &self.printed);
    fputs(published_only ? "" : "\n", stdout);
    SL_FOR_STRING (sentence, published_only || report->diagnoses.count ? (sl_strings){0} : report->summary)
        if (!sl_strings_have(self.printed, sentence))
            sl_print_wrapped(pool, "", sentence);
    print_diagnoses(report);
    if (left_out.count)
        sl_print_wrapped(pool, "",
                         sl_pool_format(pool, "Further tables are on the page: %s.",
                                        sl_short_list(pool, left_out, MOST_TABLES)));
    fflush(stdout);
    sl_report_print_notices(report);
}

void sl_report_print_notices(const sl_report *report) {
    static uint64_t last_notice; // several reports in a row may all lack gnuplot
    SL_FOR_STRING (notice, report->notices) {
        uint64_t hash = sl_hash(0, notice, strlen(notice));
        if (hash != last_notice)
            sl_warning("%s", notice);
        last_notice = hash;
    }
}

void sl_report_print_paths(const sl_report *report, const char *folder, bool briefly) {
    printf(briefly || report->page_only ? "\n" : "Tables: %s/tables/ (.md, .tex)\n", folder);
    if (!briefly && SL_ANY(chart, report->charts.all, (*chart)->svg && (*chart)->endings.count))
        printf("Charts: %s/charts/ (.svg, .png, .pdf)\n", folder);
    if (!briefly && report->has_trace)
        printf("Trace:  %s/trace.json (for ui.perfetto.dev)\n", folder);
    printf("Page:   %s/index.html\n", folder);
}
