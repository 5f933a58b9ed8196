// Pages: what they say, and where they lead.
#include "support/pictures.h"
#include "support/reports.h"

#include <string.h>

// Fails the test if the page leads to a file that is not there. Returns how many files it leads to.
static int follow_links(const char *folder) {
    int count = 0;
    for (const char *at = read_text(keep_text(sl_path_from(folder, "index.html")));
         (at = strstr(at, "<a href="));) {
        at += strlen("<a href=");
        at += *at == '"';
        const char *path = keep_text(sl_format("%s/%.*s", folder, (int)strcspn(at, "\"#>"), at));
        if (!sl_exists(path))
            fail_msg("%s is linked to, and is not there", path);
        count += *at != '#';
    }
    return count;
}

TEST(one_case_or_none_that_is_ok_still_gives_a_report) {
    make_up_run("one", NULL, NULL, json_of("[{'variant': 'serial/naive', 's': 0.5}]"));
    expect_contains(REPORT("one").out, "serial/naive takes 500 ms");
    expect_contains(read_text("one/tables/total.md"), "| 100 | 500 ms |");
    assert_true(!sl_exists("one/charts/time-total.gp") && !sl_exists("one/charts/speedup-total.gp"));
    make_up_run("none", NULL, NULL,
                json_of("[{'variant': 'serial/naive', 'status': 'failed', 'reason': 'it crashed'}]"));
    expect_status(REPORT("none"), 0);
    expect_contains(read_text("none/index.html"), "No case has a time");
    expect_contains(read_text("none/tables/total.md"), "failed: it crashed");
    assert_false(sl_exists("none/charts"));
    make_up_run("empty", NULL, NULL, NULL);
    expect_status(REPORT("empty"), 0);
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

TEST(a_page_without_chart_files_has_its_charts_and_no_dead_link) {
    need_program("gnuplot");
    make_up_run("runs/one", NULL, NULL, json_of("[{'variant': 'serial/naive', 's': 1}]"));
    expect_status(SPEEDLAB("report", "runs"), 0);
    int links = follow_links("runs/one"), charts = occurrences(read_text("runs/one/index.html"), "<figure ");
    assert_true(charts > 0);
    expect_status(SPEEDLAB("report", "runs", "--no-chart-files"), 0);
    assert_false(sl_exists("runs/one/charts"));
    assert_int_equal(occurrences(read_text("runs/one/index.html"), "<figure "), charts);
    assert_int_equal(follow_links("runs/one"), links - 6 * charts);
    assert_int_equal(follow_links("runs"), 1);
}

TEST(a_page_alone_has_its_tables_and_links_to_no_file) {
    make_up_run("runs/one", NULL, NULL, json_of("[{'variant': 'serial/naive', 's': 1}]"));
    expect_status(SPEEDLAB("report", "runs"), 0);
    int tables = occurrences(read_text("runs/one/index.html"), "<table");
    expect_status(SPEEDLAB("report", "runs", "--page-only"), 0);
    assert_false(sl_exists("runs/one/tables") || sl_exists("runs/one/charts"));
    assert_true(tables > 0);
    assert_int_equal(occurrences(read_text("runs/one/index.html"), "<table"), tables);
    assert_int_equal(follow_links("runs/one"), 0);
}

TEST(the_cpu_stands_against_the_gpu_if_the_record_has_their_peaks) {
    const cJSON *cases = json_of("[{'variant': 'serial/naive', 's': 1}]");
    make_up_run("run",
                json_of("{'ceilings': {'serial': {'threads': 1, 'cores': 1, 'f32_theoretical_gflops': 100}, "
                        "'openmp': {'threads': 8, 'cores': 4, 'f32_theoretical_gflops': 400, 'f32_gflops': "
                        "300}, 'cuda': {'cores': 640, 'f32_theoretical_gflops': 1600, 'f32_gflops': 1500, "
                        "'f64_theoretical_gflops': 50, 'f64_gflops': 90}}}"),
                NULL, cases);
    expect_status(REPORT("run"), 0);
    const char *table = read_text("run/tables/processors.md");
    expect_contains(table, "| cores | 4 | 640 | 160× |");
    expect_contains(table, "| f32, measured | 300 GFLOP/s (75%) | 1500 GFLOP/s (94%) | 5.00× |");
    expect_contains(table, "on the tensor cores");
    make_up_run("old", json_of("{'ceilings': {'serial': {'threads': 1, 'f32_gflops': 100}}}"), NULL, cases);
    expect_status(REPORT("old"), 0);
    assert_false(sl_exists("old/tables/processors.md"));
}

TEST(the_method_says_where_the_ranks_ran) {
    make_up_run(
        "run", NULL, NULL,
        json_of("[{'variant': 'mpi/naive', 'ranks': 1, 's': 1, 'line': {'hosts': {'a': 1}}},"
                " {'variant': 'mpi/naive', 'ranks': 2, 's': 1, 'line': {'hosts': {'a': 2}}},"
                " {'variant': 'mpi/naive', 'ranks': 4, 's': 1, 'line': {'hosts': {'a': 2, 'b': 2}}}]"));
    expect_status(REPORT("run"), 0);
    expect_contains(read_text("run/index.html"),
                    "MPI ran on 1 host (a) with 1 or 2 ranks, and on 2 hosts (a and b) with 4 ranks;");
}

TEST(the_reference_pages_have_no_dead_link) {
    for (const char *const *name = WORDS("reports/reference/published", "reports/reference/sweeps"); *name;
         name++) {
        const char *folder = in_checkout(*name);
        assert_true(follow_links(folder) > 0);
        SL_EACH (entry, list_folder(folder)) {
            const char *path = keep_text(sl_path_from(folder, entry->valuestring));
            // A run's page is kept without its tables and charts, and so links to no file.
            assert_true(!sl_is_folder(path) || follow_links(path) == 0);
        }
    }
}

// Runs an algorithm once and briefly, and fails the test unless its page has these texts in this order.
static void expect_on_page(const char *algorithm, const char *size, const char *setting,
                           const char *const *texts) {
    need_images();
    expect_status(SPEEDLAB("run", algorithm, "--only", "openmp/tuned", "--no-report", "--out", "run", "--set",
                           size, "--set", setting, "--set", "threads=1", "--set", "iterations=1", "--set",
                           "rounds=1"),
                  0);
    expect_status(REPORT("run"), 0);
    for (const char *rest = read_text("run/index.html"); *texts; texts++) {
        if (!strstr(rest, *texts))
            fail_msg("\"%s\" is not in its place on the page", *texts);
        rest = strstr(rest, *texts) + 1;
    }
}

TEST(a_swept_parameter_sets_its_pictures_side_by_side) {
    expect_on_page("mandelbrot", "sizes=1024", "max_iterations=8,16,32",
                   WORDS("class=first", "step (size 1024, max_iterations 8)",
                         "step (size 1024, max_iterations 16)", "step (size 1024, max_iterations 32)",
                         "class=first", "pixel (size 1024, max_iterations 8)",
                         "pixel (size 1024, max_iterations 32)"));
}

TEST(register_shows_each_level_and_the_maps) {
    expect_on_page("register", "sizes=160", "pyramid=true",
                   WORDS("Before registration", "4 times smaller: angle", "2 times smaller: angle",
                         "After registration", "map of D", "map of S,", "map of S after",
                         "difference after registration"));
}

TEST(a_picture_that_cannot_be_read_is_named_and_a_missing_one_is_left_out) {
    make_up_run("run", NULL, NULL,
                json_of("[{'variant': 'serial/naive', 's': 1, 'line': {'pictures': "
                        "[{'file': 'pictures/folder.png'}, {'file': 'pictures/gone.png'}]}}]"));
    assert_true(sl_make_folders("run/pictures/folder.png", &(sl_error){0}));
    expect_contains(REPORT("run").err, "cannot read run/pictures/folder.png");
    expect_contains(read_text("run/index.html"), "cannot read run/pictures/folder.png");
    expect_lacks(read_text("run/index.html"), "gone.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(one_case_or_none_that_is_ok_still_gives_a_report),
        IN_SCRATCH(the_method_names_each_library_and_processor_once),
        IN_SCRATCH(several_specs_get_an_index_and_no_report_only_prints),
        IN_SCRATCH(a_page_without_chart_files_has_its_charts_and_no_dead_link),
        IN_SCRATCH(a_page_alone_has_its_tables_and_links_to_no_file),
        IN_SCRATCH(the_cpu_stands_against_the_gpu_if_the_record_has_their_peaks),
        IN_SCRATCH(the_method_says_where_the_ranks_ran),
        IN_SCRATCH(the_reference_pages_have_no_dead_link),
        IN_SCRATCH(a_swept_parameter_sets_its_pictures_side_by_side),
        IN_SCRATCH(register_shows_each_level_and_the_maps),
        IN_SCRATCH(a_picture_that_cannot_be_read_is_named_and_a_missing_one_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
