// Charts: which are drawn, what they hold, and that they can be redrawn and edited.
#include "support/reports.h"

#include <unistd.h>

static void make_plain_run(void) {
    make_up_run("run", NULL, NULL,
                json_of("[{'variant': 'serial/naive', 's': 1}, {'variant': 'serial/tuned', 's': 0.5}]"));
}

// One run that calls for every kind of chart.
static void make_rich_run(void) {
    cJSON *cases = json_of("[{'variant': 'serial/naive', 'size': '10', 's': 1e-4, 'work': 1e5},"
                           " {'variant': 'serial/naive', 's': 1, 'work': 1e9, 'line': {'trace': [[0, 1], [1, "
                           "0.1], [2, 1e-4]]}}]");
    for (int count = 1; count <= 4; count *= 2) {
        add_made_up_case(cases, "{'variant': 'mpi/naive', 'ranks': %d, 's': %g, 'upload': 0.1, 'work': 1e9}",
                         count, 0.9 / count);
        add_made_up_case(cases,
                         "{'variant': 'openmp/naive', 'threads': %d, 'size': '%d', 's': %g, 'work': %de8}",
                         count, 20 * count, count == 4 ? 0.2 : 0.1, count);
        add_made_up_case(cases, "{'variant': 'cuda/rung%d', 's': %g, 'work': 1e9}", count, 0.008 / count);
        for (int grid = 8; grid <= 16; grid *= 2)
            add_made_up_case(cases,
                             "{'variant': 'cuda/swept', 'block': '%d', 'grid': '%d', 's': %g, 'work': 1e9}",
                             32 * count, grid, 0.016 / grid + 0.001 * (count != 2));
    }
    make_up_run(
        "run",
        json_of("{'ceilings': {'cuda': {'memory_gbps': 1000, 'f32_gflops': 2000, 'cache_bytes': 1e6}}}"),
        json_of("{'published': {'source': 'A paper', 'columns': [{'label': 'CPU', 'variant': "
                "'serial/naive'}], 'rows': [{'size': 100, 'seconds': [7]}]}}"),
        cases);
}

TEST(charts_hold_the_runs_figures) {
    make_rich_run();
    expect_status(REPORT("run"), 0);
    expect_within(
        cell_number(ROW(read_csv("run/charts/time-total.csv"), "name", "serial/naive", "x", "10"), "y"), 1e-4,
        1e-12);
    expect_within(cell_number(ROW(read_csv("run/charts/speedup-total.csv"), "name", "cuda/swept"), "value"),
                  1000, 1e-3);
    const cJSON *scaling = read_csv("run/charts/scaling-ranks.csv");
    expect_within(cell_number(ROW(scaling, "name", "mpi/naive", "x", "4"), "y"), 1 / 0.325, 1e-5);
    expect_within(cell_number(ROW(scaling, "name", "ideal", "x", "4"), "y"), 4, 0);
    expect_within(
        cell_number(ROW(read_csv("run/charts/weak-scaling-threads.csv"), "name", "openmp/naive", "x", "4"),
                    "y"),
        0.5, 1e-6);
    assert_int_equal(cJSON_GetArraySize(read_csv("run/charts/heatmap-cuda-swept.csv")), 6);
    for (const char *const *part = WORDS("block 64, grid 16", "compute time as a", "\"times slower\""); *part;
         part++)
        expect_contains(read_text("run/charts/heatmap-cuda-swept.gp"), *part);
    expect_within(
        cell_number(ROW(read_csv("run/charts/limits.csv"), "name", "cuda/swept: arithmetic"), "value"), 0.5,
        1e-3);
    expect_within(cell_number(ROW(read_csv("run/charts/published.csv"), "source", "1"), "seconds"), 7, 0);
    expect_contains(read_text("run/tables/ladder.md"), "| cuda/rung4 | 2.000 ms | 2.00× | 4.00× |");
    assert_false(sl_exists("run/charts/scaling-threads.gp"));
}

TEST(every_kind_is_drawn_in_three_formats_and_its_script_works_alone) {
    need_program("gnuplot");
    make_rich_run();
    outcome result = SPEEDLAB("report", "run");
    expect_status(result, 0);
    assert_string_equal(result.err, "");
    for (const char *const *name =
             WORDS("time-total", "time-compute", "throughput", "speedup-total", "breakdown", "spread",
                   "scaling-ranks", "communication", "weak-scaling-threads", "sweep-block",
                   "heatmap-cuda-swept", "roofline", "limits", "ladder", "trace", "published", "table-total");
         *name; name++)
        for (const char *const *pair = WORDS("svg", "<?xml", "png", "\x89PNG", "pdf", "%PDF"); *pair;
             pair += 2)
            assert_true(
                sl_starts_with(read_text(keep_text(sl_format("run/charts/%s.%s", *name, pair[0]))), pair[1]));
    for (const char *const *path = WORDS("run/charts/scaling-ranks.gp", "run/charts/limits.gp"); *path;
         path++)
        assert_string_equal(PROGRAM("gnuplot", *path).err, "");
    expect_contains(read_text("run/index.html"), "src=\"data:image/svg+xml,<?xml");
    for (const char *const *pair =
             WORDS("lines", "time-total", "bars", "speedup-total", "parts", "breakdown", "spread", "spread",
                   "pairs", "published", "heatmap", "heatmap-cuda-swept", "table", "table-total");
         *pair; pair += 2) {
        write_text("own.csv", read_text(keep_text(sl_format("run/charts/%s.csv", pair[1]))));
        unlink("own.svg");
        expect_status(
            PROGRAM("gnuplot", "-e", "data='own.csv'", in_checkout(sl_word_of("plots/%s.gp", pair[0]).text)),
            0);
        expect_contains(read_text("own.svg"), "</svg>");
    }
}

TEST(an_edited_script_is_neither_replaced_nor_run) {
    need_program("gnuplot");
    make_plain_run();
    expect_status(SPEEDLAB("report", "run"), 0);
    const char *edited = keep_text(sl_format("xlabel = 'x'; set label 'Mine'; set print 'ran'; print 1\n%s",
                                             read_text("run/charts/time-total.gp")));
    write_text("run/charts/time-total.gp", edited);
    expect_status(PROGRAM("gnuplot", "run/charts/time-total.gp"), 0);
    unlink("ran");
    outcome result = SPEEDLAB("report", "run", "--set", "title=Another");
    expect_contains(result.err, "charts/time-total.gp was edited");
    assert_string_equal(read_text("run/charts/time-total.gp"), edited);
    expect_contains(read_text("run/charts/time-total.svg"), "Mine");
    expect_contains(read_text("run/charts/spread.svg"), "Another");
    assert_false(sl_exists("ran") || sl_exists("run/charts/ran"));
    unlink("run/charts/time-total.gp");
    expect_status(SPEEDLAB("report", "run"), 0);
    expect_lacks(read_text("run/charts/time-total.svg"), "Mine");
    expect_contains(read_text("run/history/edited/charts/time-total.svg"), "Mine");
}

TEST(charts_that_no_longer_apply_go_and_users_files_stay) {
    make_rich_run();
    expect_status(REPORT("run"), 0);
    write_text("run/charts/mine.txt", "mine");
    make_plain_run();
    expect_status(REPORT("run"), 0);
    assert_false(sl_exists("run/charts/roofline.gp") || sl_exists("run/charts/roofline.csv") ||
                 sl_exists("run/tables/ladder.md"));
    assert_true(sl_exists("run/charts/mine.txt"));
}

TEST(thousands_of_cases_make_few_charts) {
    cJSON *cases = keep_json(cJSON_CreateArray());
    for (int i = 0; i < 2000; i++)
        add_made_up_case(
            cases,
            "{'variant': 'cuda/v%d', 'size': '%d', 'params': {'steps': %d}, 'block': '%d', 's': %de-6}",
            i % 2, i / 2 % 20 + 1, i / 40 % 10, 32 << i / 400, i + 1);
    make_up_run("run", NULL, NULL, cases);
    expect_status(REPORT("run"), 0);
    assert_in_range(cJSON_GetArraySize(list_folder("run/charts")) / 2, 3, 12);
}

TEST(every_variant_that_ran_has_a_style_of_its_own) {
    cJSON *cases = json_of("[{'variant': 'cuda/naive', 'status': 'skipped', 'reason': 'no GPU'},"
                           " {'variant': 'cuda/other', 'status': 'skipped', 'reason': 'no GPU'}, {'variant': "
                           "'serial/naive', 's': 1}]");
    for (int i = 0; i < 14; i++)
        add_made_up_case(cases, "{'variant': 'serial/s%d', 's': 1}", i);
    make_up_run("run", NULL, NULL, cases);
    expect_status(REPORT("run"), 0);
    for (const char *const *path = WORDS("run/charts/time-total.gp", "run/charts/speedup-total.gp"); *path;
         path++)
        expect_contains(read_text(*path), "style[15] = [1, 7, 8, 9, 10, 11, 12, 2, 3, 4, 5, 6, 13, 14, 15]");
}

TEST(a_chart_says_when_it_has_no_room_for_all) {
    cJSON *cases = json_of("[]");
    for (int i = 0; i < 45; i++)
        add_made_up_case(cases, "{'variant': 'serial/s%d', 's': %d}", i, i < 43 ? 2 : 1);
    make_up_run("run", NULL, NULL, cases);
    expect_contains(REPORT("run").out, "tied with serial/s44");
    assert_int_equal(cJSON_GetArraySize(read_csv("run/charts/time-total.csv")), 40);
    expect_contains(read_text("run/charts/time-total.gp"), "only the first 40 fit");
}

TEST(an_edited_script_moves_with_its_data_when_those_change) {
    // What changes the data, and where the edit is then found.
    static const char *const steps[][2] = {
        {NULL, "speedup-total"}, // the baseline
        {"{'variant': 'cuda/naive', 's': 2}", "speedup-total-2"},
        {"{'variant': 'openmp/tuned', 'threads': 2, 's': 0.5}", "speedup-total-3"}};
    cJSON *cases = json_of("[{'variant': 'serial/naive', 's': 4}, {'variant': 'openmp/tuned', 's': 1}]");
    make_up_run("run", NULL, NULL, cases);
    expect_status(REPORT("run"), 0);
    for (size_t i = 0; i < SL_LENGTH(steps); i++) {
        const char *data = read_text("run/charts/speedup-total.csv");
        const char *edited = keep_text(sl_format("# mine\n%s", read_text("run/charts/speedup-total.gp")));
        write_text("run/charts/speedup-total.gp", edited);
        write_text("run/charts/speedup-total.svg", "my picture");
        if (steps[i][0])
            add_made_up_case(cases, "%s", steps[i][0]);
        make_up_run("run", NULL, NULL, cases);
        const char *place = keep_text(sl_format("history/edited/%s/", steps[i][1]));
        expect_contains(REPORT("run", "--set", "baseline=openmp/tuned").err, place);
        for (const char *const *pair = WORDS("gp", edited, "csv", data, "svg", "my picture"); *pair;
             pair += 2)
            assert_string_equal(read_text(keep_text(sl_format("run/%sspeedup-total.%s", place, pair[0]))),
                                pair[1]);
        expect_contains(read_text("run/charts/speedup-total.gp"), "speed-up over openmp/tuned");
        expect_lacks(read_text("run/index.html"), "my picture");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(charts_hold_the_runs_figures),
        IN_SCRATCH(every_kind_is_drawn_in_three_formats_and_its_script_works_alone),
        IN_SCRATCH(an_edited_script_is_neither_replaced_nor_run),
        IN_SCRATCH(charts_that_no_longer_apply_go_and_users_files_stay),
        IN_SCRATCH(thousands_of_cases_make_few_charts),
        IN_SCRATCH(every_variant_that_ran_has_a_style_of_its_own),
        IN_SCRATCH(a_chart_says_when_it_has_no_room_for_all),
        IN_SCRATCH(an_edited_script_moves_with_its_data_when_those_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
