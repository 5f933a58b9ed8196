// What may win in a report: no suspect time, and no tie across a wide gap.
#include "support/reports.h"

#define SUSPECT "'line': {'suspect': 'it keeps its answer'}"
#define NOTE "suspect, and so not ranked: it keeps its answer"

static void make_run_with_a_cheat(const char *spec) {
    make_up_run("run", NULL, spec ? json_of(spec) : NULL,
                json_of("[{'variant': 'serial/cheat', 's': 1e-6, " SUSPECT "},"
                        " {'variant': 'serial/naive', 's': 1}, {'variant': 'serial/tuned', 's': 0.25}]"));
}

TEST(a_suspect_time_is_shown_and_marked_but_wins_nothing) {
    make_run_with_a_cheat(NULL);
    outcome result = REPORT("run");
    expect_status(result, 0);
    expect_contains(read_text("run/tables/total.md"),
                    "| 0.001000 ms<sup>a</sup> (suspect) | 1000 ms | **250.0 ms** (4.00×) |");
    expect_contains(result.out, "[a] " NOTE);
    for (const char *const *file = WORDS("run/index.html", "run/tables/total.tex", "run/tables/compute.md",
                                         "run/tables/rates.md", "run/tables/rates.tex");
         *file; file++)
        expect_contains(read_text(*file), NOTE);
    expect_contains(result.out, "serial/tuned is fastest (250.0 ms, 4.00× as fast as serial/naive).");
    expect_contains(result.out, "1 of 3 cases is suspect, and not ranked: see serial/cheat.");
    expect_contains(read_text("run/index.html"), "serial/cheat 100 is suspect: it keeps its answer");
    expect_contains(read_text("run/charts/time-total.csv"),
                    "1,1e-06,9.98e-07,1.002e-06,serial/cheat (suspect)");
    expect_contains(read_text("run/charts/speedup-total.csv"), "1,,,,serial/cheat (suspect)");
}

TEST(charts_are_drawn_without_a_suspect_speed_up) {
    need_program("gnuplot");
    make_up_run("run", NULL, NULL,
                json_of("[{'variant': 'serial/cheat', 's': 1e-6, " SUSPECT "},"
                        " {'variant': 'serial/naive', 's': 1}, {'variant': 'serial/tuned', 's': 0.001}]"));
    assert_string_equal(SPEEDLAB("report", "run").err, "");
    const char *chart = read_text("run/charts/speedup-total.svg");
    expect_contains(chart, "serial/cheat (suspect)");
    expect_contains(chart, "1000×");
    expect_lacks(chart, "1000000×");
}

TEST(a_suspect_baseline_gives_way) {
    make_run_with_a_cheat("{'baseline': 'cheat'}");
    expect_contains(REPORT("run").out, "The baseline cheat is suspect, so serial/naive stands in for it.");
}

TEST(where_all_is_suspect_nothing_is_fastest) {
    make_up_run("run", NULL, NULL,
                json_of("[{'variant': 'serial/a', 's': 1, " SUSPECT "},"
                        " {'variant': 'cuda/b', 's': 0.1, 'upload': 0.1, " SUSPECT "}]"));
    outcome result = REPORT("run");
    expect_contains(result.out, "nothing is ranked, because every time is suspect");
    expect_lacks(result.out, "GPU variant");
    expect_lacks(result.out, "×");
    expect_lacks(result.out, "s*");
}

TEST(a_suspect_setting_is_not_the_best_of_its_sweep) {
    need_program("gnuplot");
    make_up_run(
        "run", NULL, NULL,
        json_of("[{'variant': 'cuda/a', 'block': '32', 'grid': '1', 's': 0.001, " SUSPECT "},"
                " {'variant': 'cuda/a', 'block': '32', 'grid': '2', 's': 0.002, " SUSPECT "},"
                " {'variant': 'cuda/a', 'block': '64', 'grid': '1', 's': 2},"
                " {'variant': 'cuda/a', 'block': '64', 'grid': '2', 's': 1},"
                " {'variant': 'openmp/a', 'threads': 1, 's': 8}, {'variant': 'openmp/a', 'threads': 2, "
                "'s': 4}, {'variant': 'openmp/a', 'threads': 4, 's': 0.004, " SUSPECT "}]"));
    outcome result = SPEEDLAB("report", "run");
    expect_status(result, 0);
    assert_string_equal(result.err, "");
    expect_contains(result.out,
                    "cuda/a does best with block 64, grid 2; with block 64, grid 1 its compute_s is 2.00×");
    const char *sweep = read_text("run/tables/sweep-cuda-a.md");
    expect_contains(sweep, "| 1.000 ms<sup>a</sup> (suspect) |");
    expect_contains(sweep, "| **1000 ms** |");
    assert_int_equal(occurrences(sweep, "**"), 2);
    expect_lacks(read_text("run/tables/sweep-openmp-a.md"), "2000×");
    expect_lacks(read_text("run/charts/scaling-threads.csv"), ",2000,");
    expect_contains(read_text("run/charts/sweep-block.svg"), "cuda/a (suspect)");
    expect_lacks(read_text("run/charts/heatmap-cuda-a.csv"), "0.001");
    assert_int_equal(occurrences(read_text("run/charts/heatmap-cuda-a.svg"), ">?<"), 2);
}

TEST(a_share_far_above_the_ceiling_is_not_blamed_on_the_machine) {
    // At 100 GB/s a core could still do it; at 1000 GB/s none can.
    static const char *const trials[][2] = {{"4e8", "does far less than the work model counts"},
                                            {"4e9", "suspect, and so not ranked"}};
    for (size_t i = 0; i < SL_LENGTH(trials); i++) {
        cJSON *cases = json_of("[]");
        add_made_up_case(cases, "{'variant': 'serial/a', 's': 1e-3, 'work': %s}", trials[i][0]);
        make_up_run("run", json_of("{'ceilings': {'serial': {'memory_gbps': 10, 'f32_gflops': 100}}}"), NULL,
                    cases);
        expect_lacks(REPORT("run").out, "busy");
        expect_lacks(read_text("run/tables/rates.md"), "busy");
        expect_contains(read_text("run/tables/rates.md"), trials[i][1]);
    }
}

TEST(a_disturbed_round_ties_nothing_that_is_far_away) {
    make_up_run("run", NULL, NULL,
                json_of("[{'variant': 'serial/a', 's': 18e-6, 'line': {'samples': {'compute': [7.8e-3], "
                        "'total': [7.8e-3]}}}, {'variant': 'serial/near', 's': 19e-6},"
                        " {'variant': 'serial/twice', 's': 36e-6}, {'variant': 'serial/far', 's': 7.6e-3}]"));
    outcome result = REPORT("run");
    const char *table = read_text("run/tables/total.md");
    expect_contains(
        table,
        "| **0.018 ms**<sup>a</sup> (doubtful) | **0.01900 ms** (0.95×) | 0.03600 ms (0.50×) | 7.60 ms");
    expect_contains(table, "its rounds disagree, from 18.0 µs to 7.80 ms");
    expect_contains(result.out, "(18 µs in rounds that disagree), tied with serial/near.");
}

TEST(many_doubtful_times_leave_a_letter_for_a_reason) {
    cJSON *cases = json_of("[]");
    for (int size = 1; size <= 30; size++)
        add_made_up_case(cases, "{'variant': 'serial/a', 'size': '%d', 's': %d, 'doubt': 0.5}", size, size);
    add_made_up_case(cases, "{'variant': 'serial/a', 'size': '31', 's': 1, " SUSPECT "}");
    make_up_run("run", NULL, NULL, cases);
    outcome result = REPORT("run");
    assert_int_equal(occurrences(result.out, "(doubtful)"), 30);
    expect_contains(result.out, NOTE);
}

TEST(preparation_has_a_table_where_a_row_has_any) {
    make_usual_run("run", NULL);
    expect_lacks(REPORT("run").out, "preparation");
    cJSON *more = json_of("{}");
    cJSON *plan = keep_json(sl_schema_write(&sl_plan_schema, made_up_plan(NULL)));
    sl_set_copy(more, "columns", sl_get(plan, "columns"));
    make_up_run("prepared", more, NULL,
                json_of("[{'variant': 'serial/plain', 's': 0.04}, {'variant': 'serial/analysed', 's': 0.01, "
                        "'line': {'samples': {'compute': [0.01], 'total': [0.01], 'prepare': [0.5]}}}]"));
    expect_contains(REPORT("prepared").out, "preparation time");
    const char *table = read_text("prepared/tables/preparation.md");
    expect_contains(table, "| 100 | serial/analysed | 500 ms | 10.00 ms | 50 | 17 |");
    expect_lacks(table, "serial/plain");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_suspect_time_is_shown_and_marked_but_wins_nothing),
        IN_SCRATCH(charts_are_drawn_without_a_suspect_speed_up),
        IN_SCRATCH(a_suspect_baseline_gives_way),
        IN_SCRATCH(where_all_is_suspect_nothing_is_fastest),
        IN_SCRATCH(a_suspect_setting_is_not_the_best_of_its_sweep),
        IN_SCRATCH(a_share_far_above_the_ceiling_is_not_blamed_on_the_machine),
        IN_SCRATCH(a_disturbed_round_ties_nothing_that_is_far_away),
        IN_SCRATCH(many_doubtful_times_leave_a_letter_for_a_reason),
        IN_SCRATCH(preparation_has_a_table_where_a_row_has_any),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
