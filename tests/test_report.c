// Tables, the page, and the `report` command. test_charts.c has the charts.
#include "support/made_up.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char *const NO_GPU = "no GPU here";
static const char *const AWKWARD =
    "=a_b & 5% #1 <i>\"x\" 'y' `touch pwned` $z$ @m {k} \\e ~^ [*] | é ť ą ő θ 日 &#x41; --";

static void make_usual_run(const char *folder, const cJSON *spec) {
    make_up_run(
        folder, NULL, spec,
        json_of("[{'variant': 'serial/naive', 'size': '10', 's': 2.3456e-6, 'work': 1e3, 'doubt': 0.2},"
                " {'variant': 'cuda/naive', 'size': '10', 's': 1e-5, 'upload': 9e-5, 'work': 1e3},"
                " {'variant': 'cuda/tuned', 'size': '10', 'status': 'wrong', 'reason': 'row 3 is off', "
                "'work': 1e3},"
                " {'variant': 'serial/naive', 'size': '1000', 's': 1.23456},"
                " {'variant': 'cuda/naive', 'size': '1000', 's': 0.0100, 'upload': 0.002, 'doubt': 0.05},"
                " {'variant': 'cuda/tuned', 'size': '1000', 's': 0.0103, 'upload': 0.002, 'doubt': 0.05}]"));
}

static int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(digits_follow_the_interval_and_ties_are_marked) {
    make_usual_run("run", NULL);
    outcome result = REPORT("run");
    expect_status(result, 0);
    const char *table = read_text("run/tables/total.md");
    expect_contains(table, "| size | serial/naive | cuda/naive | cuda/tuned |");
    expect_contains(table, "| 10 | **2.3 µs** | 100.0 µs (0.023×) | wrong<sup>a</sup> |");
    expect_contains(table, "| 1000 | 1.235 s | **12.0 ms** (103×) | **12.3 ms** (100×) |");
    expect_contains(table, "speed-up over serial/naive");
    expect_contains(table, "<sup>a</sup> wrong: row 3 is off");
    expect_contains(read_text("run/tables/compute.md"), "**10.0 ms** (123×)");
    expect_contains(result.out, "12.0 ms*");
    expect_contains(result.out, "overtakes one CPU core between size 10 and 1000");
    expect_contains(read_text("run/index.html"),
                    "cuda/naive is fastest (12.0 ms, 103× as fast as serial/naive), tied with cuda/tuned");
}

TEST(a_repeated_reason_is_said_once) {
    cJSON *cases = json_of("[{'variant': 'serial/naive', 'size': '1', 's': 1}]");
    for (int i = 0; i < 9; i++)
        cJSON_AddItemToArray(
            cases, sl_json_copy(json_of(keep_text(
                       sl_format("{'variant': '%s', 'size': '%d', 'status': 'skipped', 'reason': '%s'}",
                                 i < 3   ? "cuda/a"
                                 : i < 6 ? "cuda/b"
                                         : "serial/naive",
                                 i % 3 + 2, i < 6 ? NO_GPU : "too slow")))));
    make_up_run("run", NULL, NULL, cases);
    assert_int_equal(occurrences(REPORT("run").out, NO_GPU), 1);
    const char *table = read_text("run/tables/total.md");
    expect_contains(table, "Skipped cuda/a, cuda/b: no GPU here.");
    assert_int_equal(occurrences(table, "too slow"), 1);
    assert_int_equal(occurrences(table, "–<sup>a</sup>"), 3);
}

TEST(sweeps_get_tables_of_their_own) {
    make_up_run("run", NULL, NULL,
                json_of("[{'variant': 'openmp/naive', 'threads': 1, 's': 8}, {'variant': 'openmp/naive', "
                        "'threads': 4, 's': 2.5},"
                        " {'variant': 'cuda/naive', 'block': '32', 's': 2, 'line': {'launch': {'grid': '4', "
                        "'registers': 17, 'occupancy': 0.5}}},"
                        " {'variant': 'cuda/naive', 'block': '64', 's': 1},"
                        " {'variant': 'cuda/naive', 'block': '2048', 'status': 'skipped', 'reason': 'over "
                        "1024 threads'}]"));
    expect_status(REPORT("run"), 0);
    expect_contains(read_text("run/tables/total.md"),
                    "| 2.500 s (4 threads) | **1.000 s** (2.50×, block 64) |");
    expect_contains(read_text("run/tables/sweep-openmp-naive.md"),
                    "| 4 | 2.500 s | **2.500 s** | 3.20× | 80% |");
    const char *blocks = read_text("run/tables/sweep-cuda-naive.md");
    expect_contains(blocks, "| 32 | 4 | 2.000 s | 2.000 s | 2.000 s | 2.00× | 17 | 50% |");
    expect_contains(blocks, "skipped: over 1024 threads");
}

TEST(parameters_go_down_and_transfers_across) {
    make_up_run("run", NULL, NULL,
                json_of("[{'variant': 'cuda/naive', 'params': {'steps': 1}, 'transfer': 'pageable', 's': 2, "
                        "'line': {'note': 'took the plain path'}},"
                        " {'variant': 'cuda/naive', 'params': {'steps': 1}, 'transfer': 'pinned', 's': 1, "
                        "'line': {'outcomes': {'angle': 0.25}}},"
                        " {'variant': 'cuda/naive', 'params': {'steps': 9}, 'transfer': 'pinned', 's': 3}]"));
    expect_status(REPORT("run"), 0);
    const char *table = read_text("run/tables/total.md");
    expect_contains(table, "| size | steps | cuda/naive, pageable | cuda/naive, pinned |");
    expect_contains(table, "<sup>a</sup> took the plain path");
    expect_contains(table, "| 100 | 9 | –<sup>b</sup> | 3.000 s |");
    expect_contains(read_text("run/tables/outcomes.md"), "| cuda/naive, pinned | 0.25 |");
}

TEST(many_variants_go_down_in_order_of_speed) {
    cJSON *cases = json_of("[{'variant': 'serial/broken', 'status': 'failed', 'reason': 'it crashed'}]");
    for (int i = 0; i < 30; i++)
        cJSON_AddItemToArray(
            cases,
            sl_json_copy(json_of(keep_text(sl_format("{'variant': 'serial/s%d', 's': %d}", i, 30 - i)))));
    make_up_run("run", NULL, NULL, cases);
    expect_status(REPORT("run"), 0);
    const char *table = read_text("run/tables/total.md");
    expect_contains(table, "|:--|--:|\n| serial/s29 | **1.000 s** (30.0×) |\n| serial/s28 |");
    expect_contains(table, "| serial/s0 | 30.00 s |\n| serial/broken | failed");
}

TEST(the_look_changes_without_measuring) {
    make_usual_run("run", NULL);
    const char *record = read_text("run/run.json");
    expect_status(REPORT("run", "--set", "labels.cuda/tuned=Ours, at last", "--set", "baseline=cuda/naive",
                         "--set", "caption=My caption", "--set", "width=3.5in", "--set", "font=Times,9"),
                  0);
    expect_contains(read_text("run/tables/total.md"), "| Ours, at last |");
    expect_contains(read_text("run/tables/total.md"), "speed-up over cuda/naive");
    expect_contains(read_text("run/tables/total.tex"), "\\caption{My caption}\n  \\label{tab:toy-total}");
    expect_contains(read_text("run/charts/time-total.gp"),
                    "width = 252.0 # in points\nfont_name = \"Times\"\nfont_size = 9\n");
    assert_string_equal(read_text("run/run.json"), record);
    for (const char *const *bad = WORDS("width=wide", "width=8", "font=a\"b", "font=Times,0", "sizes=5",
                                        "baseline=nobody", "title");
         *bad; bad++) {
        outcome result = REPORT("run", "--set", *bad);
        expect_status(result, 2);
        expect_contains(result.err, keep_text(sl_trimmed(*bad, strcspn(*bad, "="))));
    }
    expect_status(SPEEDLAB("run", "faulty", "--set", "width=wide", "--out", "early"), 2);
    assert_false(sl_exists("early"));
}

TEST(runs_stand_side_by_side) {
    make_usual_run("laptop", NULL);
    make_up_run("cluster", json_of("{'machine': {'cpu': 'Big CPU'}}"), NULL,
                json_of("[{'variant': 'serial/naive', 'size': '1000', 's': 0.61728}]"));
    expect_status(REPORT("laptop", "cluster/", "--out", "both"), 0);
    const char *table = read_text("both/tables/total.md");
    expect_contains(table, "| serial/naive, laptop | serial/naive, cluster |");
    expect_contains(table, "| 1.235 s | 617 ms (2.00×) |");
    expect_contains(read_text("both/index.html"), "cluster: Big CPU");
    assert_false(sl_exists("laptop/index.html"));
    expect_status(REPORT("laptop", "cluster", "--out", "laptop"), 2);
    write_text("mine/index.html", "mine");
    expect_status(REPORT("laptop", "--out", "mine"), 2);
    assert_string_equal(read_text("mine/index.html"), "mine");
}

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

TEST(without_gnuplot_one_line_says_how_to_get_charts) {
    make_usual_run("run", NULL);
    outcome result = REPORT("run");
    expect_status(result, 0);
    assert_int_equal(occurrences(result.err, "\n"), 1);
    expect_contains(result.err, "apt install gnuplot");
    assert_true(sl_exists("run/tables/total.tex") && sl_exists("run/charts/time-total.gp"));
    assert_false(sl_exists("run/charts/time-total.svg"));
}

TEST(one_case_or_none_that_is_ok_still_gives_a_report) {
    make_up_run("one", NULL, NULL, json_of("[{'variant': 'serial/naive', 's': 0.5}]"));
    expect_contains(REPORT("one").out, "serial/naive takes 500 ms");
    expect_contains(read_text("one/tables/total.md"), "| 100 | 500 ms |");
    assert_true(sl_exists("one/charts/time-total.gp") && !sl_exists("one/charts/speedup-total.gp"));
    make_up_run("none", NULL, NULL,
                json_of("[{'variant': 'serial/naive', 'status': 'failed', 'reason': 'it crashed'}]"));
    expect_status(REPORT("none"), 0);
    expect_contains(read_text("none/index.html"), "No case has a time");
    expect_contains(read_text("none/tables/total.md"), "failed: it crashed");
    assert_false(sl_exists("none/charts"));
    make_up_run("empty", NULL, NULL, NULL);
    expect_status(REPORT("empty"), 0);
}

TEST(a_folder_without_a_run_or_with_a_newer_one_is_refused) {
    write_text("empty/notes.txt", "");
    make_up_run("newer", json_of("{'format': 99}"), NULL, NULL);
    for (const char *const *pair =
             WORDS("empty", "holds no run", "missing", "holds no run", "newer", "newer than this speedlab");
         *pair; pair += 2) {
        outcome result = REPORT(pair[0]);
        expect_status(result, 2);
        expect_contains(result.err, pair[1]);
    }
    assert_false(sl_exists("missing") || sl_exists("empty/.lock"));
}

TEST(several_specs_get_an_index_and_no_report_only_prints) {
    write_text("specs/one.json",
               "{\"algorithm\": \"faulty\", \"backends\": \"serial/naive\", \"rounds\": 1}");
    write_text("specs/two #2.json", read_text("specs/one.json"));
    outcome result = SPEEDLAB("run", "specs", "--out", "plain", "--no-report");
    expect_status(result, 0);
    expect_contains(result.out, "one: total time");
    assert_false(sl_exists("plain/index.html") || sl_exists("plain/one/tables"));
    expect_status(REPORT("plain"), 0);
    expect_contains(read_text("plain/index.html"), "href=\"two%20%232/index.html\"");
    result = SPEEDLAB("run", "specs", "--out", "full");
    assert_true(sl_ends_with(result.out, "full/index.html\n") && sl_exists("full/one/index.html"));
    expect_contains(read_text("full/index.html"), "href=\"one/index.html\"");
    result = SPEEDLAB("run", "specs/one.json", "--check", "--out", "checked");
    expect_contains(result.out, "cases ok");
    assert_false(sl_exists("checked/tables"));
}

TEST(an_interrupted_run_still_has_its_tables) {
    pid_t process = start_program(WORDS(speedlab_path(), "run", "faulty", "--out", "run", "--set",
                                        "backends=serial/broken", "--set", "fault=none,hang"));
    while (!sl_exists("run/cases.jsonl") || !strchr(read_text("run/cases.jsonl"), '\n'))
        usleep(20000);
    kill(process, SIGINT);
    expect_status(finish_program(process), 130);
    expect_contains(read_text("run/tables/total.md"), "go on with --resume");
    expect_contains(read_text("run/index.html"), "serial/broken takes");
}

TEST(a_share_of_a_ceiling_is_given_only_where_it_means_something) {
    const cJSON *ceilings =
        json_of("{'ceilings': {'cuda': {'memory_gbps': 1000, 'f32_gflops': 1000, 'launch_s': 1e-5}}}");
    make_up_run("above", ceilings, NULL, json_of("[{'variant': 'cuda/naive', 's': 0.5e-3, 'work': 1e9}]"));
    outcome result = REPORT("above");
    expect_contains(result.out,
                    "too low to judge cuda/naive, which comes to 200% of it: the machine was busy");
    expect_contains(read_text("above/tables/rates.md"), "200%<sup>a</sup>");
    make_up_run("tiny", ceilings, NULL, json_of("[{'variant': 'cuda/naive', 's': 2e-5, 'work': 1e6}]"));
    result = REPORT("tiny");
    expect_contains(result.out, "the cost of a launch limits cuda/naive");
    expect_lacks(read_text("tiny/tables/rates.md"), "%");
}

TEST(equal_tables_of_times_are_printed_once) {
    make_up_run("cpu", NULL, NULL, json_of("[{'variant': 'serial/naive', 's': 1}]"));
    outcome result = REPORT("cpu");
    expect_lacks(result.out, "toy: compute time");
    expect_contains(result.out, "the table of compute times is the same");
    assert_true(sl_exists("cpu/tables/compute.md"));
    make_usual_run("gpu", NULL);
    expect_contains(REPORT("gpu").out, "toy: compute time");
}

TEST(the_method_names_each_library_and_processor_once) {
    make_up_run("run",
                json_of("{'backends': {'opencl': {'devices': [{'name': 'pthread-toy', 'type': 'CPU'}, "
                        "{'name': 'Toy GPU', 'type': 'GPU'}]}}}"),
                NULL,
                json_of("[{'variant': 'serial/naive', 's': 1, 'line': {'facts': {'OpenBLAS': 'OpenBLAS "
                        "0.3.21 NO_LAPACKE'}}}]"));
    expect_status(REPORT("run"), 0);
    expect_contains(read_text("run/index.html"), "Libraries: OpenBLAS 0.3.21.");
    expect_contains(read_text("run/index.html"), "Toy CPU (8 cores), Toy GPU");
}

TEST(a_mistyped_label_is_refused_with_the_likely_name) {
    make_usual_run("laptop", NULL);
    outcome result = REPORT("laptop", "--set", "labels.serial/niave=X");
    expect_status(result, 2);
    expect_contains(result.err, "did you mean \"serial/naive\"");
    expect_status(REPORT("laptop", "--set", "labels.laptop=Mine", "--set", "labels.cuda=GPU"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(digits_follow_the_interval_and_ties_are_marked),
        IN_SCRATCH(a_repeated_reason_is_said_once),
        IN_SCRATCH(sweeps_get_tables_of_their_own),
        IN_SCRATCH(parameters_go_down_and_transfers_across),
        IN_SCRATCH(many_variants_go_down_in_order_of_speed),
        IN_SCRATCH(the_look_changes_without_measuring),
        IN_SCRATCH(runs_stand_side_by_side),
        IN_SCRATCH(awkward_text_stays_text_in_the_page_and_the_data),
        IN_SCRATCH(awkward_text_stays_text_in_charts),
        IN_SCRATCH(pdflatex_takes_the_tables),
        IN_SCRATCH(without_gnuplot_one_line_says_how_to_get_charts),
        IN_SCRATCH(one_case_or_none_that_is_ok_still_gives_a_report),
        IN_SCRATCH(a_folder_without_a_run_or_with_a_newer_one_is_refused),
        IN_SCRATCH(several_specs_get_an_index_and_no_report_only_prints),
        IN_SCRATCH(an_interrupted_run_still_has_its_tables),
        IN_SCRATCH(a_share_of_a_ceiling_is_given_only_where_it_means_something),
        IN_SCRATCH(equal_tables_of_times_are_printed_once),
        IN_SCRATCH(the_method_names_each_library_and_processor_once),
        IN_SCRATCH(a_mistyped_label_is_refused_with_the_likely_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
