// Users' text stays text in pages, tables, data and charts.
#include "support/reports.h"

#include <unistd.h>

static const char *const AWKWARD =
    "=a_b & 5% #1 <i>\"x\" 'y' `touch pwned` $z$ @m {k} \\e ~^ [*] | é ť ą ő θ 日 &#x41; --";

static void make_awkward_run(const char *folder) {
    cJSON *spec = keep_json(cJSON_CreateObject());
    for (const char *const *key = WORDS("name", "title", "description"); *key; key++)
        sl_set_text(spec, *key, AWKWARD);
    sl_set_text(sl_object_at(spec, "labels"), "cuda/naive", AWKWARD);
    make_usual_run(folder, spec);
}

TEST(awkward_text_stays_text_in_the_page_and_the_data) {
    const char *folder = "it's a `run` & 50% #1 é";
    make_awkward_run(folder);
    expect_status(REPORT(folder), 0);
    assert_int_equal(chdir(folder), 0);
    const char *page = read_text("index.html");
    expect_contains(page, "<h1>=a_b &#38; 5% #1 &#60;i&#62;&#34;x&#34; &#39;y&#39; `touch pwned`");
    expect_lacks(page, "<i>");
    expect_lacks(read_text("tables/total.md"), "<i>");
    expect_contains(read_text("tables/total.md"), "\\[\\*\\] \\| é");
    assert_int_equal(
        COUNT_ROWS(read_csv("charts/time-total.csv"), "name", keep_text(sl_format("'%s", AWKWARD))), 2);
}

TEST(awkward_text_stays_text_in_charts) {
    need_program("gnuplot");
    const char *folder = "it's a `run` & 50% #1 é";
    make_awkward_run(folder);
    outcome result = SPEEDLAB("report", folder, "--set", "width=40cm", "--set", "font=,8");
    expect_lacks(result.err, "warning");
    expect_status(PROGRAM("gnuplot", keep_text(sl_path_from(folder, "charts/speedup-total.gp"))), 0);
    assert_false(sl_exists("pwned"));
    for (const char *const *name = WORDS("time-total", "speedup-total", "breakdown", "table-total"); *name;
         name++) {
        const char *svg = read_text(keep_text(sl_format("%s/charts/%s.svg", folder, *name)));
        assert_true(occurrences(svg, "=a_b &amp; 5% #1 &lt;i>\"x\" 'y' `touch pwned` $z$ @m {k} \\e ~^ [*] | "
                                     "é ť ą ő θ 日 &amp;") >= 2);
    }
}

TEST(pdflatex_takes_the_tables) {
    need_program("pdflatex");
    make_awkward_run("run");
    expect_status(REPORT("run"), 0);
    write_text("paper.tex",
               "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n"
               "\\input{run/tables/total}\\input{run/tables/rates}\\ref{tab:x}\\end{document}\n");
    expect_status(PROGRAM("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"), 0);
    expect_contains(read_text("run/tables/total.tex"), "=a\\_b \\& 5\\% \\#1 \\textless{}i");
}

TEST(bytes_that_are_no_text_do_not_reach_a_table) {
    make_usual_run("caf\xe9", NULL);
    make_usual_run("\xed\xa0\x80", NULL);
    expect_status(REPORT("caf\xe9", "\xed\xa0\x80", "--out", "both"), 0);
    expect_contains(read_text("both/tables/total.md"),
                    "| serial/naive, caf\ufffd | serial/naive, \ufffd\ufffd\ufffd |");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(awkward_text_stays_text_in_the_page_and_the_data),
        IN_SCRATCH(awkward_text_stays_text_in_charts),
        IN_SCRATCH(pdflatex_takes_the_tables),
        IN_SCRATCH(bytes_that_are_no_text_do_not_reach_a_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
