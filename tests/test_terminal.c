// The short answer in the terminal, and the last screen of several reports.
#include "support/reports.h"

#include "report/view/format.h"

#include <string.h>

// Four variants, each with a sweep, and so a table, of its own.
static void make_swept_run(void) {
    cJSON *cases = json_of("[]");
    for (int i = 0; i < 8; i++)
        add_made_up_case(cases, "{'variant': 'cuda/v%d', 'block': '%d', 's': %d}", i / 2, 32 << i % 2, i + 1);
    make_up_run("run", NULL, NULL, cases);
}

TEST(further_tables_are_named_and_left_to_the_page) {
    make_swept_run();
    const char *out = REPORT("run").out;
    assert_int_equal(occurrences(out, "\n---"), 3);
    expect_contains(out, "Further tables are on the page: ");
    expect_contains(strstr(out, "Further tables"), "sweep of cuda/v3");
    expect_contains(read_text("run/index.html"), "sweep of cuda/v3");
}

TEST(notes_that_differ_only_in_their_figures_become_one) {
    make_up_run(
        "run", NULL, NULL,
        json_of("[{'variant': 'serial/naive', 's': 1, 'doubt': 0.5}, {'variant': 'serial/other', 's': 3, "
                "'doubt': 0.5}, {'variant': 'serial/a', 'status': 'wrong', 'reason': 'row 3 is off'},"
                " {'variant': 'serial/b', 'status': 'wrong', 'reason': 'row 4 is off'}]"));
    const char *out = REPORT("run").out;
    assert_int_equal(occurrences(out, "] doubtful"), 1);
    expect_contains(out, "[a] doubtful: its rounds disagree; close other programs");
    expect_contains(out, "[b] wrong: row 3 is off\n[c] wrong: row 4 is off\n");
    assert_true(occurrences(read_text("run/index.html"), "its rounds disagree, from") >= 2);
}

TEST(a_sweep_whose_settings_all_tie_names_no_best) {
    make_up_run("run", NULL, NULL,
                json_of("[{'variant': 'cuda/even', 'block': '32', 's': 1, 'doubt': 0.1},"
                        " {'variant': 'cuda/even', 'block': '64', 's': 1.02, 'doubt': 0.1},"
                        " {'variant': 'cuda/steep', 'block': '32', 's': 1, 'doubt': 0.1},"
                        " {'variant': 'cuda/steep', 'block': '64', 's': 2, 'doubt': 0.1}]"));
    const char *out = REPORT("run").out;
    expect_contains(out, "cuda/steep does best with block 32");
    expect_lacks(out, "cuda/even does best");
}

TEST(a_long_heading_is_not_split_within_its_unit) {
    const char *lines[2];
    sl_split_heading(test_pool(), "My kernel (GFLOP/s)", lines);
    assert_string_equal(lines[1], "(GFLOP/s)");
    sl_split_heading(test_pool(), "serial/naive (GFLOP/s)", lines);
    assert_string_equal(lines[1], "naive (GFLOP/s)");
}

static void make_two_runs(void) {
    make_up_run(
        "runs/a", NULL, json_of("{'title': 'A title that is far too long for one line of a narrow table'}"),
        json_of("[{'variant': 'serial/naive', 's': 8}, {'variant': 'openmp/naive', 's': 4},"
                " {'variant': 'openmp/tuned', 's': 2}, {'variant': 'cuda/naive', 's': 0.5, 'upload': 0.5}]"));
    make_up_run(
        "runs/b", NULL, json_of("{'title': 'Without a GPU'}"),
        json_of("[{'variant': 'serial/naive', 's': 3}, {'variant': 'cuda/naive', 'status': 'skipped', "
                "'reason': 'no GPU'}]"));
}

TEST(several_reports_end_in_the_fastest_variants) {
    make_two_runs();
    const char *screen = strstr(REPORT("runs").out, "The fastest variants");
    assert_non_null(screen);
    assert_in_range(occurrences(screen, "\n"), 8, 14);
    for (const char *const *part =
             WORDS("openmp/tuned", "(4.00×)", "(8.00×)", "(16.0×)", "Without a GPU", "Toy CPU");
         *part; part++)
        expect_contains(screen, *part);
    expect_lacks(screen, "openmp/naive");
    expect_lacks(screen, "skipped");
    assert_true(sl_ends_with(screen, "All on one page: runs/index.html\n"));
    expect_contains(read_text("runs/index.html"), "(16.0×)");
}

TEST(a_long_key_folds_to_fit_a_terminal) {
    need_program("script");
    make_two_runs();
    const char *command = keep_text(sl_format("stty cols 80; NO_COLOR=1 %s report runs --no-chart-files",
                                              sl_shell_word(test_pool(), speedlab_path())));
    const char *screen = strstr(PROGRAM("script", "-qec", command, "/dev/null").out, "The fastest variants");
    assert_non_null(screen);
    assert_int_equal(occurrences(screen, "\n---"), 1);
    expect_lacks(screen, "long for one line of a narrow table");
    expect_contains(screen, "table");
    SL_FOR_STRING (line, sl_split_at(test_pool(), screen, "\n"))
        assert_in_range(sl_text_width(line), 0, 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(further_tables_are_named_and_left_to_the_page),
        IN_SCRATCH(notes_that_differ_only_in_their_figures_become_one),
        IN_SCRATCH(a_sweep_whose_settings_all_tie_names_no_best),
        IN_SCRATCH(a_long_heading_is_not_split_within_its_unit),
        IN_SCRATCH(several_reports_end_in_the_fastest_variants),
        IN_SCRATCH(a_long_key_folds_to_fit_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
