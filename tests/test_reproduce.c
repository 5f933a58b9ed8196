// Published tables: their data, their layout, and the `reproduce` command.
#include "support/made_up.h"

#include "plan/plan.h"
#include "report/view/published.h"

// Where a paper has figures, no finding may lack one or be at odds with one.
static void check_findings(const sl_plan *plan) {
    const sl_published *published = plan->spec.published;
    SL_FOR_EACH (finding, published->findings)
        SL_FOR_VALUE (condition, finding->for_each)
            SL_FOR_EACH (test, finding->tests) {
                sl_test_points points =
                    sl_papers_values(test_pool(), published, plan->columns, test, condition);
                if (!points.count || SL_ANY(point, points, isnan(point->value.value)))
                    fail_msg("%s: the paper has no figure for \"%s\"", plan->spec.name, finding->claim);
                else if (sl_contradicts(points, test) ||
                         !sl_in_bounds(points.at[points.count - 1].value.value, test->claimed))
                    fail_msg("%s: the paper does not bear out \"%s\"", plan->spec.name, finding->claim);
            }
}

// How many of a spec's published figures there are; each must have a case in the plan.
static int count_figures(const char *path) {
    sl_pool *pool = test_pool();
    sl_error error = {0};
    sl_spec *spec = sl_spec_read(pool, path, &error);
    sl_plan *plan = spec ? sl_make_plan(spec, (sl_strings){0}, false, &error) : NULL;
    if (!plan || !sl_read_published(plan, &error)) {
        fail_msg("%s: %s", path, error.text);
        return 0;
    }
    const sl_published *published = plan->spec.published;
    if (published && published->rows.count)
        check_findings(plan);
    int count = 0;
    for (size_t row = 0; published && row < published->rows.count; row++)
        for (size_t column = 0; column < published->columns.count; column++) {
            const sl_published_row *line = &published->rows.at[row];
            sl_pattern pattern = sl_pattern_with(pool, line->pattern, published->columns.at[column]);
            bool wanted = !isnan(line->values.at[column]), found = false;
            SL_FOR_EACH (c, plan->cases)
                found = found || (sl_values_text(pattern, "variant") && sl_pattern_matches(pattern, c));
            if (wanted && !found)
                fail_msg("%s: no case for row %zu, column %zu", path, row + 1, column + 1);
            count += wanted;
        }
    return count;
}

static int count_figures_in(const char *folder, const char *start) {
    int count = 0;
    SL_EACH (file, list_folder(in_checkout(folder)))
        if (sl_starts_with(file->valuestring, start))
            count += count_figures(keep_text(sl_path_from(in_checkout(folder), file->valuestring)));
    return count;
}

TEST(every_published_figure_has_a_case_and_every_finding_is_true_of_its_paper) {
    assert_int_equal(count_figures_in("experiments/published", "batka"), 93);
    assert_int_equal(count_figures_in("experiments/published", "liu"), 2);
    assert_int_equal(count_figures_in("experiments/published", "zhao"), 5);
    assert_int_equal(count_figures_in("experiments/published", "reeves"), 0);
    assert_int_equal(count_figures_in("experiments/published", "streams"), 0);
    assert_int_equal(count_figures_in("experiments/demo", ""), 45);
}

static const char *const CASES =
    "[{'variant': 'serial/naive', 's': 1}, {'variant': 'openmp/naive', 's': 0.98, 'doubt': 0.1, 'threads': "
    "2},"
    " {'variant': 'mpi/naive', 's': 0.1, 'ranks': 64}, {'variant': 'cuda/tuned', 's': 0.01, 'line': "
    "{'outcomes': {'angle': 0.5}}},"
    " {'variant': 'cuda/naive', 'transfer': 'pageable', 's': 2}, {'variant': 'cuda/naive', 'transfer': "
    "'pinned', 's': 0.5},"
    " {'variant': 'serial/naive', 'size': '200', 'status': 'skipped', 'reason': 'too slow'}]";

TEST(ours_stand_under_the_published_figures) {
    make_up_run(
        "run", NULL,
        json_of("{'published': {'source': 'A paper', 'errata': ['It has a slip.'], 'notes': ['It is old.'],"
                " 'columns': [{'label': 'CPU', 'variant': 'serial/naive'}, {'label': 'GPU', "
                "'variant': 'cuda/naive'}],"
                " 'rows': [{'size': 100, 'seconds': [12.345678, 0.000905]}, {'size': 200, 'seconds': "
                "[99, null]}]}}"),
        json_of(CASES));
    expect_status(REPORT("run"), 0);
    const char *table = read_text("run/tables/published.md");
    expect_contains(table, "| CPU | GPU |\n");
    expect_contains(table, "| 100 | published | 12345.678 ms | 0.905 ms (13600×) |");
    expect_contains(table, "| here, pageable | **1000 ms** | 2000 ms (0.50×) |");
    expect_contains(table, "| here, pinned |  | **500 ms** (2.00×) |");
    expect_contains(table, "<sup>a</sup> skipped: too slow");
    expect_contains(table, "\nIt is old.\n\nErratum: It has a slip.");
    expect_contains(read_text("run/tables/tuned.md"), "| here, pageable | 1000 ms | **10.00 ms** (100×) |");
}

static const char *table_of(const char *published, const char *cases, const char *name) {
    make_up_run("run", NULL,
                json_of(keep_text(sl_format("{'published': {'source': 'A paper', %s}}", published))),
                json_of(cases));
    expect_status(REPORT("run"), 0);
    return read_text(keep_text(sl_format("run/tables/%s.md", name)));
}

#define CPU_AND_GPU                                                                                          \
    "'columns': [{'label': 'CPU', 'variant': 'serial/naive'}, {'label': 'GPU', 'variant': 'cuda/naive'}], "

TEST(a_time_stands_only_on_the_line_of_its_own_transfer) {
    const char *table = table_of(CPU_AND_GPU "'rows': [{'size': 100, 'seconds': [8, 4]}], 'beside': ['mine']",
                                 "[{'variant': 'cuda/naive', 'transfer': 'pageable', 's': 2},"
                                 " {'variant': 'cuda/naive', 'transfer': 'pinned', 's': 1},"
                                 " {'variant': 'serial/naive', 'status': 'skipped', 'reason': 'too slow'},"
                                 " {'variant': 'cuda/mine', 'transfer': 'staged', 's': 3}]",
                                 "published");
    expect_contains(table, "| CPU | GPU | cuda/mine |");
    expect_contains(table, "| 3.000 s<sup>b</sup> |\n");
    expect_contains(table, "<sup>b</sup> with staged transfers");
    expect_contains(table, "1.000 s** |  |\n");
}

TEST(a_paper_may_give_rates_and_the_run_may_have_other_sizes) {
    const char *table = table_of(
        "'measure': 'gflops', " CPU_AND_GPU
        "'rows': [{'size': 100, 'values': [2.5, 50]}, {'size': 400, 'values': [2, null]}]",
        "[{'variant': 'serial/naive', 's': 1, 'work': 4e9}, {'variant': 'cuda/naive', 's': 0.1, 'work': 4e9},"
        " {'variant': 'cuda/naive', 'size': '200', 's': 0.5, 'work': 4e10}]",
        "published");
    expect_contains(table, "Figures are the arithmetic rate.");
    expect_contains(table, "| 100 | published | 2.5 GFLOP/s | 50 GFLOP/s (20.0×) |\n"
                           "|  | here | 4 GFLOP/s | **40 GFLOP/s** (10.0×) |\n"
                           "| 200 | here |  | 80 GFLOP/s |\n"
                           "| 400 | published | 2 GFLOP/s |  |\n");
}

TEST(published_and_measured_curves_share_a_chart) {
    table_of(CPU_AND_GPU "'rows': [{'size': 400, 'seconds': [90, 3]}, {'size': 100, 'seconds': [8, 4]}]",
             "[{'variant': 'serial/naive', 'size': '200', 's': 6}, {'variant': 'cuda/naive', 'size': '200', "
             "'s': 0.5},"
             " {'variant': 'cuda/tuned', 'size': '200', 's': 0.1}]",
             "published");
    const cJSON *times = read_csv("run/charts/published.csv"),
                *gains = read_csv("run/charts/published-speedup.csv");
    assert_int_equal(cJSON_GetArraySize(times), 6);
    expect_within(cell_number(cJSON_GetArrayItem(times, 0), "x"), 100, 0);
    expect_within(cell_number(ROW(times, "name", "GPU, published", "x", "400"), "y"), 3, 0);
    expect_within(cell_number(ROW(times, "name", "GPU, here", "x", "200"), "y"), 0.5, 1e-6);
    expect_within(cell_number(ROW(gains, "name", "GPU, published", "x", "400"), "y"), 30, 1e-6);
    expect_within(cell_number(ROW(gains, "name", "GPU, here"), "y"), 12, 1e-6);
}

static void write_spec(const char *published) {
    write_text("paper.json", keep_text(sl_json_line(json_of(keep_text(sl_format(
                                 "{'algorithm': 'faulty', 'backends': 'serial/naive', 'sizes': [10, 20, 30], "
                                 "'rounds': 1, 'published': {'source': 'A paper', %s}}",
                                 published))))));
}

TEST(a_mean_and_a_first_call_get_intervals_from_six_rounds) {
    write_spec("'notes': []");
    for (int rounds = 5; rounds <= 6; rounds++) {
        sl_word setting = sl_word_of("rounds=%d", rounds), out = sl_word_of("run%d", rounds);
        expect_status(SPEEDLAB("run", "paper.json", "--set", "sizes=10", "--set", setting.text, "--no-report",
                               "--out", out.text),
                      0);
        const sl_run *run = sl_run_load(test_pool(), out.text, &(sl_error){0});
        assert_non_null(run);
        const sl_results *results = sl_results_of(test_pool(), run);
        const sl_view *view =
            sl_view_new(test_pool(), (sl_results_list){&results, 1}, &run->plan->spec, &(sl_error){0});
        SL_FOR_STRING (name, SL_STRINGS("first_s", "total_mean_s")) {
            sl_estimate figure = sl_our_figure(view->rows.at[0], sl_our_column(name));
            assert_int_equal(figure.lo <= figure.value && figure.value <= figure.hi, rounds == 6);
        }
    }
}

TEST(a_program_is_set_against_a_paper_by_its_own_metric) {
    write_text(
        "paper.json",
        keep_text(sl_json_line(json_of(
            "{'command': 'echo rate {size}{zeros}', 'params': {'zeros': ['0', '00']}, 'sizes': [2, 3], "
            "'rounds': 1,"
            " 'iterations': 1, 'metrics': {'rate': {'match': 'rate (.*)', 'unit': 'MLUP/s', 'better': "
            "'higher'}},"
            " 'published': {'source': 'A paper', 'measure': 'rate', 'rows': [{'size': 2, 'values': [5, 10, "
            "7]}],"
            " 'columns': [{'label': 'Old', 'zeros': '0'}, {'label': 'New', 'zeros': '00'}, {'label': "
            "'Lost'}],"
            " 'findings': [{'claim': 'New wins', 'tests': [{'ratio': [{'zeros': '00'}, {'zeros': '0'}],"
            " 'along': 'size', 'above': 1}]}]}}"))));
    expect_status(SPEEDLAB("run", "paper.json", "--no-report", "--out", "run"), 0);
    expect_status(REPORT("run"), 0);
    const char *table = read_text("run/tables/published.md");
    expect_contains(table, "| here | 20 MLUP/s | **200 MLUP/s** (10.0×) | –");
    expect_contains(table, "| 3 | here | 30 MLUP/s | **300 MLUP/s** (10.0×) |  |");
    expect_contains(read_text("run/tables/findings.md"),
                    "| New wins | size 2 | 2.00× | 10.0× | holds here | larger (5.00×) |");
}

TEST(a_slip_in_a_published_table_shows_before_anything_runs) {
    for (const char *const *pair = WORDS(
             "'colums': []", "did you mean \"columns\"",
             "'columns': [{'label': 'A', 'variant': 'serial/nave'}]", "columns: number 1: variant",
             "'columns': [{'label': 'A'}], 'rows': [{'size': 10, 'seconds': [1, 2]}]",
             "2 figures for 1 columns",
             "'columns': [{'label': 'A'}], 'rows': [{'size': 10, 'seconds': ['1 ms']}]",
             "must be a number above 0", "'measure': 'time'", "must be one of total_s",
             "'slow': [{'sise': 10}]", "did you mean \"size\"",
             "'findings': [{'claim': 'So', 'tests': [{'ratio': ['serial'], 'above': 1}]}]",
             "\"ratio\" of two", "'slow': [{'size': 'big'}]", "slow: number 1: size",
             "'findings': [{'claim': 'So', 'tests': [{'value': 'serial', 'above': 2, 'below': 1}]}]",
             "swap them",
             "'columns': [{'label': 'A'}], 'rows': [{'size': 10, 'seconds': [1], 'values': [1]}]", "keep one",
             "'columns': [{'label': 'A'}], 'rows': [{'size': 10, 'values': 1}]", "must be a list",
             "'findings': [{'claim': 'So', 'tests': [{'value': 'serial', 'above': 1, 'along': 'sise'}]}]",
             "did you mean \"size\"",
             "'findings': [{'claim': 'So', 'tests': [{'value': 'serial', 'above': 1, 'eventually': true}]}]",
             "needs \"along\"",
             "'findings': [{'claim': 'So', 'tests': [{'value': 'serial', 'above': 1, 'published': [1, 2]}]}]",
             "2 figures for 1 places",
             "'findings': [{'claim': 'So', 'tests': [{'value': 'serial', 'above': 1, 'claimed': {}}]}]",
             "claimed: needs", "'as': 'batka-4.4'", "faulty has no table");
         *pair; pair += 2) {
        write_spec(pair[0]);
        outcome result = SPEEDLAB("reproduce", "paper.json");
        expect_status(result, 2);
        expect_contains(result.err, pair[1]);
    }
    outcome result = SPEEDLAB("reproduce", "4.9");
    expect_status(result, 2);
    expect_contains(result.err, "batka-4.8");
    assert_false(sl_exists("reports"));
}

TEST(a_quick_run_resumes_into_a_full_one_as_its_footnotes_advise) {
    write_spec("'columns': [{'label': 'A', 'variant': 'serial/naive'}], 'slow': [{'size': 30}], 'not_quick': "
               "[{'size': 20}],"
               " 'rows': [{'size': 10, 'seconds': [1]}, {'size': 20, 'seconds': [2]}, {'size': 30, "
               "'seconds': [3]}]");
    outcome result = SPEEDLAB("reproduce", "paper.json", "--quick", "--no-report", "--set", "timeout=10000");
    expect_status(result, 0);
    expect_contains(result.out, "too long for a quick run");
    expect_contains(result.out, "leave out --quick and add --set timeout=10000");
    assert_int_equal(COUNT_ROWS(read_csv("reports/reproduce/paper/results.csv"), "status", "ok"), 1);
    result = SPEEDLAB("reproduce", "paper.json", "--no-report", "--resume");
    expect_status(result, 0);
    expect_contains(result.out, "anyway, add --set timeout=10000");
    assert_int_equal(COUNT_ROWS(read_csv("reports/reproduce/paper/results.csv"), "status", "ok"), 2);
    expect_status(SPEEDLAB("reproduce", "paper.json", "--no-report", "--resume", "--set", "timeout=10000"),
                  0);
    assert_int_equal(COUNT_ROWS(read_csv("reports/reproduce/paper/results.csv"), "status", "ok"), 3);
}

TEST(tables_go_by_either_half_of_their_names) {
    outcome result = SPEEDLAB("reproduce", "4.4", "REEVES", "--dry-run", "--only", "serial");
    expect_status(result, 0);
    for (const char *const *part =
             WORDS("batka-4.4:", "reeves-saxpy:", "reeves-mandelbrot:", "would take too long");
         *part; part++)
        expect_contains(result.out, *part);
    expect_lacks(result.out, "batka-4.3");
    result = SPEEDLAB("reproduce", "--dry-run", "--only", "tuned");
    expect_contains(result.out, "batka-4.8:");
    expect_lacks(result.out, "zhao");
}

TEST(zhaos_forecasts_stand_beside_the_times_and_his_sums_keep_their_folder) {
    outcome result = SPEEDLAB("reproduce", "zhao", "--only", "serial/naive,openmp/data", "--set",
                              "sizes=4096", "--set", "threads=2", "--out", "out");
    expect_status(result, 0);
    expect_contains(result.out, "Equation 4 gives the data-parallel time");
    assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "algorithm", "pipeline"), 0);
    expect_contains(read_text("out/tables/findings.md"), "Coalesced reads are faster");
    assert_true(cell_number(ROW(read_csv("out/zhao-pipeline/results.csv"), "variant", "data"), "model_s") >
                0);
    expect_contains(read_text("out/zhao-pipeline/tables/model.md"), "measured / forecast");
}

// The findings of one of our specs, judged by made-up cases.
static const char *findings_of(const char *name, const char *cases) {
    const char *path = in_checkout(keep_text(sl_format("experiments/published/%s.json", name)));
    cJSON *spec = keep_json(cJSON_CreateObject());
    cJSON_AddItemToObject(spec, "published",
                          cJSON_DetachItemFromObject(keep_json(cJSON_Parse(read_text(path))), "published"));
    make_up_run(name, json_of("{'algorithm': {'name': 'toy', 'params': [{'name': 'max_iterations'}]}}"), spec,
                json_of(cases));
    expect_status(REPORT(name), 0);
    return read_text(keep_text(sl_format("%s/tables/findings.md", name)));
}

TEST(streams_are_held_to_the_thesis_bounds) {
    expect_contains(
        findings_of(
            "streams-2way",
            "[{'variant': 'cuda/naive', 'transfer': 'pinned', 's': 1.8, 'params': {'max_iterations': 1024}}, "
            "{'variant': 'cuda/naive', 'transfer': 'streams', 's': 1, 'params': {'max_iterations': 1024}}]"),
        "1.80× | holds here");
    const char *findings =
        findings_of("streams-3way",
                    "[{'variant': 'cuda/tiled', 'transfer': 'pinned', 's': 4, 'size': '262144x256x256'}, "
                    "{'variant': 'cuda/tiled', 'transfer': 'streams', 's': 1, 'size': '262144x256x256'}]");
    expect_contains(findings, "4.00× | does not hold here");
    expect_contains(findings, "4.00× | holds here");
}

TEST(the_published_table_tells_how_this_run_differs) {
    make_up_run(
        "run",
        json_of("{'algorithm': {'name': 'toy', 'params': [{'name': 'precision', 'default': 'f32'}, {'name': "
                "'tau', 'default': '0.20'}]}}"),
        json_of("{'published': {'source': 'A paper', 'columns': [{'label': 'MPI', 'variant': 'mpi/naive'}], "
                "'rows': [{'size': 100, 'seconds': [7]}]}}"),
        json_of(
            "[{'variant': 'mpi/naive', 's': 1, 'ranks': 64, 'params': {'precision': 'f64', 'tau': 0.2}}]"));
    expect_status(REPORT("run"), 0);
    const char *table = read_text("run/tables/published.md");
    expect_contains(table, "Settings: precision f64; 64 ranks.");
    expect_contains(table, "<sup>a</sup> its 64 threads or ranks share 8 cores");
}

TEST(times_that_the_paper_has_no_line_for_are_printed_too) {
    write_spec(
        "'columns': [{'label': 'A', 'variant': 'serial/naive', 'size': 10}], 'rows': [{'seconds': [1]}]");
    expect_contains(SPEEDLAB("reproduce", "paper.json", "--no-report", "--set", "sizes=5").out,
                    "paper: total time");
    outcome result = SPEEDLAB("reproduce", "paper.json", "--no-report", "--set", "sizes=10", "--out", "same");
    expect_status(result, 0);
    expect_lacks(result.out, "paper: total time");
}

TEST(a_pattern_may_be_typed_as_the_rest_of_a_spec_may) {
    make_up_run(
        "run", NULL,
        json_of("{'published': {'Source': 'A paper', 'COLUMNS': [{'label': 'GPU', 'Variant': 'cuda/naive', "
                "'gpu_memory': '400 MB'}], 'rows': [{'Size': '512 × 256', 'Seconds': [7]}]}}"),
        json_of("[{'variant': 'cuda/naive', 'size': '512x256', 'gpu_memory': 4e8, 's': 2}]"));
    expect_status(REPORT("run"), 0);
    expect_contains(read_text("run/tables/published.md"), "| here | 2.000 s |");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(every_published_figure_has_a_case_and_every_finding_is_true_of_its_paper),
        IN_SCRATCH(ours_stand_under_the_published_figures),
        IN_SCRATCH(a_time_stands_only_on_the_line_of_its_own_transfer),
        IN_SCRATCH(a_paper_may_give_rates_and_the_run_may_have_other_sizes),
        IN_SCRATCH(published_and_measured_curves_share_a_chart),
        IN_SCRATCH(a_mean_and_a_first_call_get_intervals_from_six_rounds),
        IN_SCRATCH(a_program_is_set_against_a_paper_by_its_own_metric),
        IN_SCRATCH(a_slip_in_a_published_table_shows_before_anything_runs),
        IN_SCRATCH(a_quick_run_resumes_into_a_full_one_as_its_footnotes_advise),
        IN_SCRATCH(tables_go_by_either_half_of_their_names),
        IN_SCRATCH(zhaos_forecasts_stand_beside_the_times_and_his_sums_keep_their_folder),
        IN_SCRATCH(streams_are_held_to_the_thesis_bounds),
        IN_SCRATCH(the_published_table_tells_how_this_run_differs),
        IN_SCRATCH(times_that_the_paper_has_no_line_for_are_printed_too),
        IN_SCRATCH(a_pattern_may_be_typed_as_the_rest_of_a_spec_may),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
