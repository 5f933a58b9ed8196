// `speedlab table`, and `tables` in a spec.
#include "support/study.h"

#define TABLE(...) SPEEDLAB("table", "study.csv", __VA_ARGS__)

static double cell_of(const char *path, const char *key, const char *value, const char *column) {
    return cell_number(ROW(read_csv(path), key, value), column);
}

TEST(any_column_goes_down_or_across_and_csv_has_plain_numbers) {
    write_study();
    expect_status(TABLE("--rows", "size", "--columns", "threads", "--where", "cc=gcc", "-o", "a.csv"), 0);
    assert_true(sl_starts_with(read_text("a.csv"), "size,1,2,4,8\r\n100,0.01,0.0055,"));
    expect_status(TABLE("--rows", "threads", "--columns", "cc", "--where", "size=max", "--unit", "ms",
                        "--interval", "-o", "b.csv"),
                  0);
    expect_within(cell_of("b.csv", "threads", "1", "clang"), 320, 1e-6);
    expect_within(cell_of("b.csv", "threads", "1", "clang hi"), 329.6, 1e-4);
}

TEST(speed_up_is_along_the_threads_or_over_a_baseline) {
    write_study();
    expect_status(TABLE("--rows", "threads", "--columns", "cc", "--value", "speedup,efficiency", "--where",
                        "size=100", "-o", "a.csv"),
                  0);
    expect_within(cell_of("a.csv", "threads", "4", "gcc, speedup"), 1 / 0.325, 1e-5);
    expect_within(cell_of("a.csv", "threads", "4", "clang, efficiency"), 0.4, 1e-6);
    // The baseline need not be among the cases that are shown.
    expect_status(TABLE("--rows", "threads", "--value", "speedup", "--baseline", "cc=gcc", "--where",
                        "size=100,cc=clang", "-o", "b.csv"),
                  0);
    expect_within(cell_of("b.csv", "threads", "1", "speedup"), 2, 1e-6);
    expect_within(cell_of("b.csv", "threads", "4", "speedup"), 0.325 / 0.3125, 1e-6);
}

TEST(a_baseline_is_on_the_same_threads_unless_efficiency_is_wanted) {
    write_study();
    expect_status(TABLE("--rows", "size", "--value", "speedup", "--where", "threads=1", "-o", "a.csv"), 0);
    expect_within(cell_of("a.csv", "size", "100", "gcc"), 1, 1e-6);
    expect_within(cell_of("a.csv", "size", "100", "clang"), 2, 1e-6);
    expect_status(TABLE("--rows", "threads", "--value", "efficiency", "--baseline", "gcc", "--where",
                        "size=100", "-o", "b.csv"),
                  0);
    expect_within(cell_of("b.csv", "threads", "8", "gcc"), 1 / 0.2125 / 8, 1e-6);
    expect_contains(TABLE("--rows", "threads", "--value", "speedup", "--where", "size=100,threads>1").out,
                    "over 2 threads.");
}

TEST(a_speed_up_is_of_the_time_that_it_stands_beside) {
    make_up_run("run", NULL, NULL,
                json_of("[{'variant': 'serial/a', 's': 4}, {'variant': 'cuda/a', 's': 1, 'upload': 1}]"));
    expect_contains(SPEEDLAB("table", "run", "--value", "compute_s", "--beside", "speedup").out, "(4.00×)");
    expect_contains(SPEEDLAB("table", "run", "--beside", "speedup").out, "(2.00×)");
}

TEST(cells_of_different_problems_say_so) {
    make_up_run("run", NULL, NULL,
                json_of("[{'variant': 'serial/a', 'params': {'steps': 5}, 's': 1},"
                        " {'variant': 'cuda/a', 'params': {'steps': 900}, 's': 2}]"));
    expect_status(SPEEDLAB("table", "run", "--rows", "size", "--columns", "variant", "-o", "a.md"), 0);
    expect_contains(read_text("a.md"), "| 100 | 1.000 (steps 5) | 2.000 (steps 900) |");
}

TEST(a_condition_may_be_typed_in_any_usual_way) {
    write_study();
    SL_FOR_STRING (where, SL_STRINGS("size=200,400", "size = 200:400", "size>100,size<800", "size!=100,800",
                                     "time_s > 20ms,time_s<0.2", "size == 200 || size == 4e2",
                                     "{\"Size\": [200, \"400\"]}")) {
        expect_status(
            TABLE("--where", "cc==gcc,threads=1", "--where", where, "--rows", "size", "-o", "a.csv"), 0);
        assert_string_equal(read_text("a.csv"), "size,total_s\r\n200,0.04\r\n400,0.16\r\n");
    }
}

TEST(efficiency_follows_a_problem_that_grows_with_the_threads) {
    make_up_run("run", NULL, NULL,
                json_of("[{'variant': 'openmp/a', 'threads': 1, 'size': '10', 's': 1, 'work': 1e6},"
                        " {'variant': 'openmp/a', 'threads': 4, 'size': '20', 's': 2, 'work': 4e6}]"));
    expect_status(SPEEDLAB("table", "run", "--rows", "threads", "--value", "efficiency", "-o", "a.csv"), 0);
    expect_within(cell_of("a.csv", "threads", "4", "efficiency"), 0.5, 1e-6);
}

TEST(a_derived_value_has_an_interval_and_knows_which_way_is_better) {
    write_study();
    expect_status(TABLE("--rows", "size", "--value", "rate", "--derived", "cells=size^2", "--derived",
                        "rate=cells / total_s / 1e6", "--where", "threads == 1 && size < 200", "--interval",
                        "-o", "a.md"),
                  0);
    expect_contains(read_text("a.md"), "| 100 | 1.00 (0.97–1.03) | **2.00** (1.94–2.06) |");
}

TEST(several_cases_in_a_cell_are_an_error_unless_the_best_is_wanted) {
    write_study();
    outcome result = TABLE("--rows", "size", "--columns", "cc");
    expect_status(result, 2);
    expect_contains(result.err, "4 cases fall into one cell, and differ in threads");
    result = TABLE("--rows", "size", "--columns", "cc", "--best", "--beside", "threads");
    expect_contains(result.out, "(8 threads)");
    expect_contains(result.out, "Each is the best over threads.");
}

static void make_suite_run(const char *name, double naive, double tuned) {
    cJSON *cases = json_of("[]");
    add_made_up_case(cases, "{'variant': 'serial/naive', 's': %g}", naive);
    add_made_up_case(cases, "{'variant': 'serial/tuned', 's': %g}", tuned);
    const char *text = keep_text(sl_format("{'algorithm': {'name': '%s'}}", name));
    make_up_run(keep_text(sl_path_from("suite", name)), json_of(text),
                json_of(keep_text(sl_format("{'name': '%s'}", name))), cases);
}

TEST(a_suite_has_a_baseline_for_each_algorithm_and_a_geometric_mean) {
    make_suite_run("first", 2, 1);
    make_suite_run("second", 80, 10);
    expect_status(SPEEDLAB("table", "suite", "--rows", "algorithm", "--value", "speedup", "--summary",
                           "geomean", "-o", "a.csv"),
                  0);
    expect_within(cell_of("a.csv", "algorithm", "second", "serial/tuned"), 8, 1e-6);
    expect_within(cell_of("a.csv", "algorithm", "geomean", "serial/tuned"), 4, 1e-6);
    write_text("look.json",
               "{\"tables\": [{\"name\": \"all\", \"rows\": \"algorithm\", \"value\": \"speedup\"}]}");
    expect_status(REPORT("suite", "--look", "look.json", "--out", "out"), 0);
    expect_within(cell_of("out/suite/tables/all.csv", "algorithm", "first", "serial/tuned"), 2, 1e-6);
    expect_within(
        cell_number(ROW(read_csv("out/results.csv"), "run", "second", "variant", "naive"), "total_s"), 80,
        1e-6);
}

TEST(a_summary_that_lacks_lines_says_so_and_leaves_out_suspect_times) {
    make_up_run(
        "run", NULL, NULL,
        json_of(
            "[{'variant': 'serial/a', 'size': '1', 's': 4}, {'variant': 'serial/a', 'size': '2', 's': 1e-6, "
            "'line': {'suspect': 'it keeps its answer'}}]"));
    outcome result = SPEEDLAB("table", "run", "--summary", "geomean", "--unit", "s", "-o", "a.md");
    expect_contains(read_text("a.md"), "| geometric mean | 4.000<sup>b</sup> |");
    expect_contains(result.err, "only over the 1 of 2 lines");
}

TEST(order_lists_values_or_sorts_by_one) {
    write_study();
    expect_status(TABLE("--rows", "size", "--order", "clang,gcc", "--order", "-total_s", "--where",
                        "threads=1", "-o", "a.csv"),
                  0);
    assert_true(sl_starts_with(read_text("a.csv"), "size,clang,gcc\r\n800,"));
}

TEST(latex_has_one_unit_to_a_column_and_its_points_in_line) {
    write_study();
    expect_status(TABLE("--rows", "size", "--where", "threads=1", "--digits", "3", "--caption-tex",
                        "For $n^2$ cells", "-o", "out/times.tex"),
                  0);
    const char *table = read_text("out/times.tex");
    expect_contains(table, "\\caption{For $n^2$ cells}\n  \\label{tab:times}");
    expect_contains(table, "\\multicolumn{2}{c}{total time (ms)}");
    expect_contains(table, "100 & 10.0 & {\\fontseries{b}\\selectfont\\boldmath 5.00} \\\\");
    expect_contains(table, "800 & 640\\hphantom{.0} & ");
}

TEST(no_table_in_latex_has_an_option_or_a_columns_name) {
    make_up_run(
        "run", NULL, json_of("{'caption': 'Mine'}"),
        json_of(
            "[{'variant': 'openmp/a', 'threads': 1, 's': 2}, {'variant': 'openmp/a', 'threads': 2, 's': 1},"
            " {'variant': 'openmp/a', 'threads': 4, 'status': 'skipped', 'reason': 'too slow; add --set "
            "timeout=9'},"
            " {'variant': 'cuda/a', 'status': 'skipped', 'reason': 'no GPU; see `speedlab machine`'}]"));
    expect_status(REPORT("run"), 0);
    sl_strings captions = {0};
    SL_FOR_STRING (name, SL_STRINGS("total", "compute", "sweep-openmp-a", "rates")) {
        const char *table = read_text(keep_text(sl_format("run/tables/%s.tex", name)));
        SL_FOR_STRING (word, SL_STRINGS("\\_s", "set timeout", "speedlab", ".csv"))
            expect_lacks(table, word);
        sl_strings_add_once(test_pool(), &captions, sl_split_at(test_pool(), table, "\n").at[3]);
    }
    assert_int_equal(captions.count, 4);
    expect_contains(read_text("run/tables/sweep-openmp-a.tex"), "skipped: too slow\\par");
    expect_contains(read_text("run/tables/sweep-openmp-a.md"), "--set timeout=9");
}

TEST(labels_translate_any_words_and_decimal_gives_a_comma) {
    make_usual_run("run", NULL);
    outcome result =
        REPORT("run", "--set", "decimal=comma", "--set", "labels.size=Größe", "--set", "labels.wrong=falsch",
               "--set", "labels.total_s=Gesamtzeit", "--set", "labels.In brackets=In Klammern", "--set",
               "labels.naive=naive size 1.5", "--set", "labels.nowhere=x");
    const char *table = read_text("run/tables/total.md");
    expect_contains(table, "### toy: Gesamtzeit\n\nMedian Gesamtzeit:");
    expect_contains(table, "In Klammern: the speed-up");
    expect_contains(table, "| Größe | serial naive size 1.5 |");
    expect_contains(table, "| 10 | **0,0023 ms** | 0,1000 ms (0,023×) | falsch<sup>a</sup> |");
    expect_contains(result.err, "labels: \"nowhere\" is no variant");
    expect_lacks(result.err, "\"wrong\"");
}

TEST(a_sentence_is_translated_as_it_reads_before_or_after_its_columns_are) {
    write_study();
    SL_FOR_STRING (sentence,
                   SL_STRINGS("Speed-up is by total time, over=Gegen", "Speed-up is by Zeit, over=Gegen")) {
        outcome result = TABLE("--best", "--value", "speedup", "--labels", "total_s=Zeit,size=Größe",
                               "--labels", sentence);
        expect_contains(result.out, "Gegen gcc.");
        expect_contains(result.out, "Größe");
    }
}

TEST(labels_that_collide_get_a_warning) {
    make_usual_run("run", NULL);
    expect_contains(REPORT("run", "--set", "labels.cuda/naive=GPU", "--set", "labels.cuda/tuned=GPU").err,
                    "several columns called \"GPU\"");
    expect_contains(
        REPORT("run", "--set",
               "tables=[{\"name\": \"a\", \"label\": \"x\"}, {\"name\": \"b\", \"label\": \"x\"}]")
            .err,
        "the LaTeX label x");
}

TEST(users_text_stays_text_in_every_format) {
    write_text("odd.csv", "name,a&b_c,time_s\n=SUM(A1),<i>,1\n100%,\\x{y},2\n");
    static const char *const expected[][2] = {
        {"a.csv", "\"'=SUM(A1)\""}, {"a.tex", "a\\&b\\_c"}, {"a.md", "&lt;i&gt;"}, {"a.html", "&#60;i&#62;"}};
    for (size_t i = 0; i < SL_LENGTH(expected); i++) {
        expect_status(
            SPEEDLAB("table", "odd.csv", "--rows", "name,a&b_c", "--title", "", "-o", expected[i][0]), 0);
        expect_contains(read_text(expected[i][0]), expected[i][1]);
    }
}

TEST(each_slip_names_its_cause_and_the_choices) {
    static const char *const slips[][3] = {
        {"--value", "totl_s", "did you mean \"total_s\"? The columns are speedup"},
        {"--where", "threads=3", "threads has 1, 2, 4 and 8"},
        {"--where", "thread=1", "did you mean \"threads\""},
        {"--where", "size>1e6", "size has 100, 200, 400 and 800"},
        {"--where", "size >", "size >"},
        {"--value", "gflops", "gflops"},
        {"--unit", "GB", "takes h, min, s, ms, us or ns"},
        {"--digits", "0", "from 1 to 15"},
        {"--summary", "max", "geomean, mean, median, sum"},
        {"--decimal", ";", "comma or point"},
        {"-o", "a.xlsx", ".tex, .md, .csv or .html"},
        {"-o", "./study.csv", "would replace study.csv"}};
    write_study();
    for (size_t i = 0; i < SL_LENGTH(slips); i++) {
        outcome result = TABLE(slips[i][0], slips[i][1]);
        expect_status(result, 2);
        expect_contains(result.err, slips[i][2]);
    }
    expect_contains(TABLE("--value", "a", "--derived", "a=b", "--derived", "b=a").err, "a depends on itself");
}

TEST(a_specs_table_is_checked_before_anything_is_measured) {
    static const char spec[] =
        "{\"algorithm\": \"matadd\", \"backends\": \"serial/naive\", \"sizes\": [4, 8], \"rounds\": 1, "
        "\"iterations\": 1,"
        " \"derived\": {\"cells\": \"size^2\"}, \"tables\": [{\"name\": \"mine\", %s}]}";
    static const char *const slips[][2] = {{"\"value\": \"cell\"", "did you mean \"cells\""},
                                           {"\"rows\": \"variant\"", "differ in size"},
                                           {"\"colums\": \"size\"", "did you mean \"columns\""}};
    for (size_t i = 0; i <= SL_LENGTH(slips); i++) {
        bool right = i == SL_LENGTH(slips);
        write_text("spec.json",
                   keep_text(sl_format(spec, right ? "\"value\": \"cells\", \"where\": \"status=ok\""
                                                   : slips[i][0])));
        outcome result = PROGRAM("env", "PATH=/nowhere", speedlab_path(), "run", "spec.json", "--out", "run");
        expect_status(result, right ? 0 : 2);
        assert_int_equal(sl_exists("run"), right);
        if (!right)
            expect_contains(result.err, slips[i][1]);
    }
    expect_within(cell_of("run/tables/mine.csv", "size", "8", "cells"), 64, 0);
    expect_contains(read_text("run/tables/mine.tex"), "\\label{tab:spec-mine}");
}

TEST(the_thesis_example_builds_its_two_pages) {
    need_program("pdflatex");
    need_program("gnuplot");
    SL_FOR_STRING (name, SL_STRINGS("Makefile", "chapter.tex", "matmul.json"))
        write_text(name, read_text(in_checkout(keep_text(sl_path_from("examples/thesis", name)))));
    const char *quick = "OPTIONS=--set rounds=1 --set iterations=1 --set sizes=32,64,128 --set threads=1,2";
    expect_status(
        PROGRAM("env", "MAKEFLAGS=", "make", keep_text(sl_format("SPEEDLAB=%s", speedlab_path())), quick), 0);
    expect_contains(read_text("chapter.log"), "chapter.pdf (2 pages");
    expect_lacks(read_text("chapter.log"), "undefined");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(any_column_goes_down_or_across_and_csv_has_plain_numbers),
        IN_SCRATCH(speed_up_is_along_the_threads_or_over_a_baseline),
        IN_SCRATCH(a_baseline_is_on_the_same_threads_unless_efficiency_is_wanted),
        IN_SCRATCH(a_speed_up_is_of_the_time_that_it_stands_beside),
        IN_SCRATCH(cells_of_different_problems_say_so),
        IN_SCRATCH(a_condition_may_be_typed_in_any_usual_way),
        IN_SCRATCH(efficiency_follows_a_problem_that_grows_with_the_threads),
        IN_SCRATCH(a_derived_value_has_an_interval_and_knows_which_way_is_better),
        IN_SCRATCH(several_cases_in_a_cell_are_an_error_unless_the_best_is_wanted),
        IN_SCRATCH(a_suite_has_a_baseline_for_each_algorithm_and_a_geometric_mean),
        IN_SCRATCH(a_summary_that_lacks_lines_says_so_and_leaves_out_suspect_times),
        IN_SCRATCH(order_lists_values_or_sorts_by_one),
        IN_SCRATCH(latex_has_one_unit_to_a_column_and_its_points_in_line),
        IN_SCRATCH(no_table_in_latex_has_an_option_or_a_columns_name),
        IN_SCRATCH(labels_translate_any_words_and_decimal_gives_a_comma),
        IN_SCRATCH(a_sentence_is_translated_as_it_reads_before_or_after_its_columns_are),
        IN_SCRATCH(labels_that_collide_get_a_warning),
        IN_SCRATCH(users_text_stays_text_in_every_format),
        IN_SCRATCH(each_slip_names_its_cause_and_the_choices),
        IN_SCRATCH(a_specs_table_is_checked_before_anything_is_measured),
        IN_SCRATCH(the_thesis_example_builds_its_two_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
