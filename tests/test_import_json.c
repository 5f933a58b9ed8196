// Importing the JSON of benchmark tools. Google Benchmark 1.7, hyperfine 1.15 and pytest-benchmark 5.3 wrote
// the files in tests/import; nvbench's is made up, in the form that its json_printer.cu gives.
#include "support/made_up.h"

static const char *fixture(const char *name) {
    return in_checkout(sl_pool_format(test_pool(), "tests/import/%s.json", name));
}

static const cJSON *imported(const char *path) {
    expect_status(SPEEDLAB("import", path, "-o", "run"), 0);
    return read_csv("run/results.csv");
}

static void write_json(const char *path, const char *text) {
    write_text(path, keep_text(sl_json_line(json_of(text))));
}

static void expect_cell(const cJSON *row, const char *column, double value) {
    expect_within(cell_number(row, column), value, 1e-6 * fabs(value));
}

TEST(google_benchmark_has_arguments_repetitions_counters_and_errors) {
    const cJSON *rows = imported(fixture("google-benchmark"));
    assert_int_equal(cJSON_GetArraySize(rows), 8);
    // The medians are the file's own aggregates.
    const cJSON *copy = ROW(rows, "variant", "BM_copy", "size", "4096", "samples", "6", "checked", "false");
    expect_cell(copy, "total_s", 69.4201403795778e-9);
    expect_cell(copy, "cpu_s", 52.11649460578298e-9);
    expect_cell(copy, "bytes_per_second", 78612011918.27725);
    expect_cell(ROW(rows, "variant", "BM_sum<float>", "threads", "2", "passes", "2"), "total_s",
                4.915864695e-6);
    ROW(rows, "variant", "BM_fill", "size", "65536", "depth", "2", "note", "ints");
    ROW(rows, "variant", "BM_broken", "status", "failed", "reason", "no such device");
    expect_cell(ROW(rows, "variant", "BM_quiet/short", "samples", "3"), "total_s", 0.307285231e-9);
    expect_status(REPORT("run"), 0);
    expect_contains(read_text("run/tables/total.md"), "| BM_copy | 4096 | – | 69 ns |");
    expect_contains(read_text("run/tables/metrics.md"), "78.6 GB/s");
    expect_contains(read_text("run/index.html"), "host node1");
}

TEST(google_benchmark_may_write_nan_and_names_that_differ_only_in_options) {
    write_text("g.json",
               "{\"context\": {\"library_version\": \"v1.9.1\"}, \"benchmarks\": ["
               "{\"name\": \"NaN/8\", \"real_time\": 1, \"time_unit\": \"ms\", \"x\": NaN, \"y\": -Infinity, "
               "\"threads\": 2},"
               "{\"name\": \"NaN/8/manual_time\", \"real_time\": 2, \"time_unit\": \"s\"},"
               "{\"name\": \"b\", \"skipped\": true, \"skip_message\": \"no AVX\", \"real_time\": 0}]}");
    const cJSON *rows = imported("g.json");
    ROW(rows, "variant", "NaN", "total_s", "0.001");
    ROW(rows, "variant", "NaN/manual_time", "total_s", "2");
    ROW(rows, "status", "skipped", "reason", "no AVX");
    expect_contains(read_text("run/run.json"), "one thread's iteration");
}

TEST(hyperfine_gets_its_placeholders_back) {
    const cJSON *rows = imported(fixture("hyperfine"));
    assert_int_equal(COUNT_ROWS(rows, "variant", "sh -c \"head -n {n} numbers | gzip -1\""), 4);
    const cJSON *row = ROW(rows, "variant", "sh -c \"head -n {n} numbers | sort --parallel={threads} -r\"",
                           "n", "200000", "threads", "1", "samples", "6");
    expect_cell(row, "total_s", 0.055203038);
    expect_cell(row, "user_s", 0.0487725);
    write_json("h.json",
               "{'results': [{'command': 'false', 'times': [1], 'exit_codes': [3]},"
               " {'command': 'true', 'times': [1], 'exit_codes': [0], 'memory_usage_byte': [4096]}]}");
    rows = imported("h.json");
    ROW(rows, "variant", "false", "status", "failed", "reason", "it exited with status 3");
    ROW(rows, "variant", "true", "max_rss_bytes", "4096");
}

TEST(pytest_benchmark_has_parameters_and_a_machine_with_or_without_samples) {
    SL_FOR_STRING (name, SL_STRINGS("pytest-benchmark-saved", "pytest-benchmark")) {
        const cJSON *row = ROW(imported(fixture(name)), "variant", "test_sorted", "size", "100", "samples",
                               "6", "comparisons", "99");
        expect_cell(row, "total_s", 7.116e-7);
        assert_true(cell_number(row, "total_lo_s") < 7.116e-7 && cell_number(row, "total_hi_s") > 7.116e-7);
    }
    ROW(read_csv("run/results.csv"), "variant", "test_ends", "function", "max");
    expect_contains(read_text("run/run.json"), "Xeon(R) Processor @ 2.60GHz");
}

TEST(nvbench_has_axes_skips_and_samples_beside_it) {
    write_text("nvbench.json", read_text(fixture("nvbench")));
    const cJSON *rows = imported("nvbench.json");
    const cJSON *row = ROW(rows, "variant", "copy", "T", "F32", "Elements", "1048576", "device",
                           "Made-up GPU", "total_s", "1e-05", "samples", "400", "batch_s", "9e-06");
    expect_within(cell_number(row, "total_hi_s"), 1e-5 * (1 + 1.966 * 0.02 / 20), 1e-11);
    ROW(rows, "status", "skipped", "reason", "Not enough memory.");
    expect_contains(read_text("run/run.json"), "keep the folder nvbench.json-bin");
    const float samples[] = {3e-5f, 1e-5f, 2.5e-5f};
    assert_true(sl_make_folders("nvbench.json-bin", &(sl_error){0}) &&
                sl_write_file("nvbench.json-bin/0.bin", samples, sizeof samples, &(sl_error){0}));
    ROW(imported("nvbench.json"), "T", "F64", "samples", "3", "total_s", "2.5e-05");
}

TEST(compare_judges_files_that_have_only_statistics) {
    write_json("old.json", "{'machine_info': {}, 'benchmarks': [{'name': 't', 'stats': {'median': 0.01, "
                           "'iqr': 0.001, 'rounds': 100}}]}");
    write_json("new.json", "{'machine_info': {}, 'benchmarks': [{'name': 't', 'stats': {'median': 0.013, "
                           "'iqr': 0.001, 'rounds': 100}}]}");
    outcome result = SPEEDLAB("compare", "old.json", "new.json");
    expect_status(result, 1);
    expect_contains(result.out, "1 slower");
    expect_status(SPEEDLAB("compare", "old.json", "old.json", "--strict"), 0);
    expect_contains(REPORT("old.json", "new.json").out, "t, old is fastest");
}

TEST(other_json_is_refused_and_no_command_in_a_file_is_run) {
    write_json("spec.json", "{'algorithm': 'matadd'}");
    expect_contains(SPEEDLAB("import", "spec.json").err,
                    "not from Google Benchmark, nvbench, hyperfine or pytest-benchmark");
    write_text("cut.json", "{\"context\": {},\n\"benchmarks\": [{\"name\"");
    expect_contains(REPORT("cut.json").err, "cut.json: line 2 is not JSON");
    write_json("h.json",
               "{'command': 'touch ran', 'results': [{'command': 'touch ran; $(touch ran)', 'times': [1]}]}");
    expect_status(SPEEDLAB("report", "h.json"), 0);
    expect_status(SPEEDLAB("compare", "h.json", "reports/h"), 0);
    expect_lacks(PROGRAM("find", ".").out, "/ran\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(google_benchmark_has_arguments_repetitions_counters_and_errors),
        IN_SCRATCH(google_benchmark_may_write_nan_and_names_that_differ_only_in_options),
        IN_SCRATCH(hyperfine_gets_its_placeholders_back),
        IN_SCRATCH(pytest_benchmark_has_parameters_and_a_machine_with_or_without_samples),
        IN_SCRATCH(nvbench_has_axes_skips_and_samples_beside_it),
        IN_SCRATCH(compare_judges_files_that_have_only_statistics),
        IN_SCRATCH(other_json_is_refused_and_no_command_in_a_file_is_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
