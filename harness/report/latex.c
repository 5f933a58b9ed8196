// A table in LaTeX, for \input in a document that loads booktabs.
#include "report/table.h"

#include "base/memory.h"
#include "report/words.h"

#include <string.h>

enum { LINES_ON_A_PAGE = 36, NARROW_COLUMNS = 2 };

static const char *command_for(uint32_t code) {
    static const struct {
        uint32_t code;
        const char *command;
    } commands[] = {{'\\', "\\textbackslash{}"},
                    {'~', "\\textasciitilde{}"},
                    {'^', "\\textasciicircum{}"},
                    {'<', "\\textless{}"},
                    {'>', "\\textgreater{}"},
                    {'|', "\\textbar{}"},
                    {'"', "\\texttt{\\char34}"},
                    {'\'', "\\textquotesingle{}"},
                    {'`', "\\textasciigrave{}"},
                    {'[', "{[}"},
                    {']', "{]}"},
                    {'*', "{*}"},
                    {0xb5, "$\\mu$"},
                    {0xd7, "$\\times$"},
                    {0xf7, "$\\div$"},
                    {0x2013, "--"},
                    {0x2014, "---"},
                    {0x2018, "`"},
                    {0x2019, "'"},
                    {0x201c, "``"},
                    {0x201d, "''"},
                    {0x2016, "$\\|$"},
                    {0x2026, "\\dots{}"},
                    {0x20ac, "\\texteuro{}"},
                    {0x2192, "$\\to$"},
                    {0x2212, "$-$"},
                    {0x2248, "$\\approx$"},
                    {0x2264, "$\\le$"},
                    {0x2265, "$\\ge$"},
                    {0x394, "$\\Delta$"},
                    {0x3a3, "$\\Sigma$"},
                    {0x3a6, "$\\Phi$"}};
    for (size_t i = 0; i < SL_LENGTH(commands); i++)
        if (commands[i].code == code)
            return commands[i].command;
    return NULL;
}

static void put_character(FILE *file, uint32_t code, const char *bytes, int length) {
    static const char *const greek[] = {
        "alpha", "beta",   "gamma",   "delta",  "varepsilon", "zeta",      "eta",  "theta", "iota",
        "kappa", "lambda", "mu",      "nu",     "xi",         "mathit{o}", "pi",   "rho",   "varsigma",
        "sigma", "tau",    "upsilon", "varphi", "chi",        "psi",       "omega"};
    sl_word text = sl_word_of("%.*s", length, bytes);
    if (command_for(code))
        fputs(command_for(code), file);
    else if (code < 0x80)
        fprintf(file, "%s%c", strchr("_&%#${}", (int)code) ? "\\" : "", (int)code);
    else if (code >= 0x3b1 && code < 0x3b1 + SL_LENGTH(greek))
        fprintf(file, "$\\%s$", greek[code - 0x3b1]);
    else if (strstr("«»ÐðÞþĄąĐđĘęĮįŊŋŲų", text.text)) // LaTeX's default font encoding lacks these
        fprintf(file, "{\\fontencoding{T1}\\selectfont %s}", text.text);
    else if (code < 0x17f && !strstr("ĦħĸĿŀŉŦŧ", text.text))
        fputs(text.text, file);
    else // pdflatex would stop at it; XeTeX and LuaTeX can set it
        fprintf(file, "\\ifdefined\\Umathchar %s\\else{[U+%04X]}\\fi{}", code == 0xfffd ? "?" : text.text,
                code);
}

static void put_text(FILE *file, const char *text) {
    while (text && *text) {
        const char *start = text;
        uint32_t code = sl_next_character(&text);
        put_character(file, code, start, (int)(text - start));
        fputs(code == '-' && *text == '-' ? "{}" : "", file);
    }
}

static void put_heading(FILE *file, const sl_table *table, const char *text, bool is_key) {
    const char *lines[2];
    sl_part_heading(table->pool, text, lines);
    if (!*lines[0] || sl_text_width(text) <= 10 || table->columns < 5) {
        put_text(file, text);
        return;
    }
    fprintf(file, "\\begin{tabular}[b]{@{}%c@{}}", is_key ? 'l' : 'r');
    put_text(file, lines[0]);
    fputs("\\\\", file);
    put_text(file, lines[1]);
    fputs("\\end{tabular}", file);
}

static bool has_asides(const sl_table *table, const sl_line *line) {
    bool found = false;
    for (size_t column = 0; column < table->columns; column++)
        found = found || line->cells[column].aside;
    return found;
}

// A narrow table has room for the asides beside their figures, in columns of their own.
static bool asides_beside(const sl_table *table) {
    return table->columns - table->keys <= NARROW_COLUMNS;
}

static void put_aside(FILE *file, const char *before, const sl_cell *cell) {
    fputs(before, file);
    fputs(cell->aside ? "{\\scriptsize(" : "", file);
    put_text(file, cell->aside);
    fputs(cell->aside ? ")}" : "", file);
}

static void put_line(FILE *file, const sl_table *table, const sl_line *line) {
    for (size_t column = 0; column < table->columns; column++) {
        const sl_cell *cell = &line->cells[column];
        fputs(column ? " & " : "    ", file);
        fputs(cell->best ? "\\textbf{\\boldmath " : "", file);
        if (line == table->head)
            put_heading(file, table, cell->text, column < table->keys);
        else
            put_text(file, cell->text);
        fputs(cell->best ? "}" : "", file);
        if (cell->mark)
            fprintf(file, "\\rlap{\\textsuperscript{%c}}", cell->mark);
        if (asides_beside(table) && column >= table->keys)
            put_aside(file, " & ", cell);
    }
    for (size_t column = 0; column < table->columns && !asides_beside(table) && has_asides(table, line);
         column++)
        put_aside(file, column ? " & " : " \\\\[-0.4ex]\n    ", &line->cells[column]);
    fputs(" \\\\\n", file);
}

static void put_note(FILE *file, char mark, const char *text) {
    fputs("    ", file);
    if (mark)
        fprintf(file, "\\textsuperscript{%c}\\,", mark);
    put_text(file, text);
    fputs("\\par\n", file);
}

// Returns the line that the next page begins with.
static const sl_line *put_tabular(FILE *file, const sl_table *table, const sl_line *line) {
    fputs("  \\sbox0{\\begin{tabular}{", file);
    for (size_t column = 0; column < table->columns; column++)
        fputs(column < table->keys ? "l" : asides_beside(table) ? "r@{\\ \\ }l" : "r", file);
    fputs("}\n    \\toprule\n", file);
    put_line(file, table, table->head);
    fputs("    \\midrule\n", file);
    for (int used = 0; line && used < LINES_ON_A_PAGE; line = line->next) {
        fputs(line->parted && used ? "    \\addlinespace\n" : "", file);
        put_line(file, table, line);
        used += 1 + (has_asides(table, line) && !asides_beside(table));
    }
    fputs("    \\bottomrule\n  \\end{tabular}}%\n"
          "  "
          "\\ifdim\\wd0>\\linewidth\\ifdefined\\resizebox\\sbox0{\\resizebox{\\linewidth}{!}{\\usebox0}}"
          "\\fi\\fi\n"
          "  \\usebox0\\par\\smallskip\n",
          file);
    return line;
}

void sl_table_latex(FILE *file, const sl_view *view, const sl_table *table) {
    sl_pool *pool = table->pool;
    const char *caption = sl_text(view->spec, "caption");
    fputs("% Needs \\usepackage{booktabs}. With \\usepackage{graphicx}, a wide table shrinks to fit.\n",
          file);
    const sl_line *line = table->head->next;
    for (int page = 1; page == 1 || line; page++) {
        fputs("\\begin{table}[htbp]\n  \\centering\\small\n  \\caption{", file);
        put_text(file, caption ? caption : sl_join(pool, view->title, ": ", table->title));
        fprintf(file, "%s}\n  \\label{tab:%s-%s%s}\n  \\smallskip\n", page > 1 ? " (continued)" : "",
                sl_slug(pool, sl_text_or(view->spec, "name", "")), table->name,
                page > 1 ? sl_word_of("-%d", page).text : "");
        line = put_tabular(file, table, line);
        fputs("  \\begin{minipage}{\\linewidth}\\footnotesize\\raggedright\n", file);
        put_note(file, 0, sl_join(pool, caption ? table->title : NULL, ". ", table->legend));
        char mark = 'a';
        SL_EACH (note, table->notes)
            put_note(file, mark++, note->valuestring);
        SL_EACH (remark, table->remarks)
            put_note(file, 0, remark->valuestring);
        fputs("  \\end{minipage}\n\\end{table}\n", file);
        fputs(line ? "\\clearpage\n" : "", file);
    }
}
