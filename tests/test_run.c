// `speedlab run` as users meet it: its files, its options and its folder.
#include "support/support.h"

#include "record/folder.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUN(...)                                                                                             \
    SPEEDLAB("run", "faulty", "--out", "out", "--no-report", "--set", "backends=serial", __VA_ARGS__)

static const cJSON *results(void) {
    return read_csv("out/results.csv");
}

static const cJSON *names_in(const char *folder) {
    return list_folder(folder);
}

TEST(results_have_the_promised_columns_and_figures) {
    expect_status(RUN("--only", "broken", "--set", "microseconds=1"), 0);
    assert_true(sl_starts_with(read_text("out/results.csv"),
                               "experiment,algorithm,backend,variant,size,input,block,grid,threads,ranks,"
                               "transfer,status,reason,samples,"
                               "compute_s,compute_lo_s,compute_hi_s,total_s,total_lo_s,total_hi_s,total_mean_"
                               "s,setup_s,upload_s,download_s,"
                               "first_s,gbps,gflops,peak_share,error,fault,microseconds"));
    const cJSON *row = ROW(results(), "experiment", "faulty", "size", "100", "status", "ok", "reason", "",
                           "block", "", "threads", "", "upload_s", "", "error", "0", "rounds", "6");
    double seconds = cell_number(row, "compute_s");
    assert_true(seconds >= 100e-6);
    assert_true(cell_number(row, "compute_lo_s") <= seconds && seconds <= cell_number(row, "compute_hi_s"));
    expect_within(cell_number(row, "gflops") * 1e9 * seconds, 100, 0.01);
    expect_within(cell_number(row, "gbps") * 1e9 * seconds, 800, 0.1);
    assert_int_equal(cJSON_GetArraySize(read_csv("out/samples.csv")), cell_number(row, "samples"));
}

TEST(a_one_off_cost_is_no_sample) {
    expect_status(RUN("--only", "broken", "--set", "fault=slow-start", "--set", "rounds=1"), 0);
    assert_true(cell_number(ROW(results(), "status", "ok"), "first_s") >= 0.4);
    assert_int_equal(
        COUNT_ROWS(read_csv("out/samples.csv"), "compute_s", sl_text(sl_first(results()), "first_s")), 0);
}

TEST(rounds_share_out_the_iterations) {
    expect_status(RUN("--only", "naive", "--set", "iterations=10", "--set", "rounds=4"), 0);
    ROW(results(), "samples", "10", "rounds", "4");
    assert_int_equal(COUNT_ROWS(read_csv("out/samples.csv"), "round", "2"), 3);
    assert_int_equal(COUNT_ROWS(read_csv("out/samples.csv"), "round", "3"), 2);
}

TEST(too_few_samples_give_no_interval_and_a_warning) {
    outcome result = RUN("--only", "naive", "--set", "iterations=5");
    expect_status(result, 0);
    ROW(results(), "samples", "5", "compute_lo_s", "", "total_hi_s", "");
    expect_contains(result.err, "--set iterations=6");
    expect_contains(read_text("out/run.json"), "too few samples");
}

TEST(set_overrides_the_spec_and_its_cases) {
    write_text("a.json",
               "{\"algorithm\": \"faulty\", \"backends\": \"serial/naive\", \"sizes\": 5, \"cases\": "
               "[{\"sizes\": 6, \"params\": {\"Microseconds\": 1}}]}");
    outcome result = SPEEDLAB("run", "a.json", "--dry-run", "--set", "SIZE=7:8", "--set", "microseconds=2");
    expect_contains(result.out, "2 cases");
    expect_contains(result.out, "serial/naive 8 fault=none microseconds=2");
}

TEST(a_dry_run_writes_nothing) {
    outcome result = RUN("--dry-run", "--set", "fault=crash", "--only", "broken");
    expect_status(result, 0);
    expect_contains(result.out, "serial/broken 100 fault=crash");
    expect_lacks(result.out, "naive");
    assert_null(sl_first(names_in(".")));
}

TEST(an_axis_that_no_variant_uses_gets_a_warning) {
    outcome result = RUN("--dry-run", "--set", "block_sizes=32,64");
    expect_contains(result.out, "2 cases");
    expect_contains(result.err, "\"block_sizes\" has no effect");
}

TEST(a_case_that_is_asked_for_with_two_settings_gets_a_warning) {
    expect_contains(RUN("--dry-run", "--set", "cases=[{\"iterations\": 1}, {\"iterations\": 2}]").err,
                    "twice with different measuring settings");
    assert_string_equal(RUN("--dry-run", "--set", "cases=[{\"sizes\": [1, 2]}, {\"sizes\": 2}]").err, "");
}

TEST(a_back_end_that_the_algorithm_lacks_is_named) {
    outcome result = SPEEDLAB("run", "valley", "--set", "backends=opencl");
    expect_status(result, 2);
    expect_contains(result.err, "valley has no opencl variant");
    for (const char *const *command = WORDS("run", "tune"); *command; command++) {
        result = SPEEDLAB(*command, "valley", "--only", "opencl");
        expect_status(result, 2);
        expect_contains(result.err, "valley has no opencl variant");
    }
}

TEST(only_cannot_add_to_the_spec) {
    outcome result = RUN("--only", "mpi");
    expect_status(result, 2);
    expect_contains(result.err, "--set backends=");
}

TEST(skipping_fails_the_run_only_if_required_or_if_nothing_ran) {
    expect_status(RUN("--set", "sizes=1,1e14", "--set", "iterations=1"), 0);
    outcome result = RUN("--set", "sizes=1,1e14", "--set", "iterations=1", "--require", "naive");
    expect_status(result, 1);
    expect_contains(result.err, "--require naive: serial/naive 100000000000000");
    expect_status(RUN("--set", "iterations=1", "--require", "cuda"), 1);
    expect_status(RUN("--set", "sizes=1e14"), 1);
}

TEST(an_earlier_run_moves_to_history_and_other_files_stay) {
    write_text("out/notes.txt", "mine");
    write_text("out/tables/mine.md", "mine");
    expect_status(RUN("--set", "iterations=1", "--set", "sizes=1"), 0);
    const char *first = read_text("out/results.csv");
    expect_status(RUN("--set", "iterations=1", "--set", "sizes=2"), 0);
    expect_status(RUN("--set", "iterations=1", "--set", "sizes=3"), 0);
    assert_int_equal(COUNT_ROWS(results(), "size", "3"), cJSON_GetArraySize(results()));
    const cJSON *earlier = names_in("out/history");
    assert_int_equal(cJSON_GetArraySize(earlier), 2);
    const char *oldest = keep_text(sl_format("out/history/%s", earlier->child->valuestring));
    assert_string_equal(read_text(keep_text(sl_path_from(oldest, "results.csv"))), first);
    expect_status(SPEEDLAB("compare", oldest, oldest), 0);
    assert_string_equal(read_text("out/notes.txt"), "mine");
    assert_string_equal(read_text("out/tables/mine.md"), "mine");
}

TEST(someone_elses_file_with_our_name_is_never_overwritten) {
    write_text("out/results.csv", "mine");
    outcome result = RUN("--set", "iterations=1");
    expect_status(result, 2);
    expect_contains(result.err, "out/results.csv");
    assert_string_equal(read_text("out/results.csv"), "mine");
}

TEST(two_runs_cannot_share_a_folder) {
    int lock = sl_folder_lock("out", &(sl_error){0});
    outcome result = RUN("--set", "iterations=1");
    close(lock);
    expect_status(result, 1);
    expect_contains(result.err, "another speedlab is writing to out");
    assert_null(sl_first(names_in("out")));

    write_text("specs/a.json", "{\"algorithm\": \"faulty\", \"name\": \"same\", \"backends\": \"serial\"}");
    write_text("specs/b.json", read_text("specs/a.json"));
    expect_status(SPEEDLAB("run", "specs"), 2);
}

TEST(a_folder_that_cannot_be_written_is_found_before_measuring) {
    write_text("out", "a file");
    outcome result = RUN("--set", "fault=print");
    expect_status(result, 1);
    expect_contains(result.err, "out");
    expect_lacks(result.err, "no end of line");
}

TEST(a_read_only_folder_is_found_before_measuring) {
    need_program("setpriv");
    assert_int_equal(mkdir("out", 0555), 0);
    // Root may write anywhere, until it gives that up.
    const char *rights = geteuid() == 0 ? "--bounding-set=-dac_override" : "--no-new-privs";
    if (PROGRAM("setpriv", rights, "sh", "-c", "! test -w out").status != 0)
        skip();
    outcome result = PROGRAM("setpriv", rights, speedlab_path(), "run", "faulty", "--only", "serial", "--out",
                             "out", "--set", "fault=print");
    expect_status(result, 1);
    expect_contains(result.err, "cannot write in out: Permission denied; give another --out");
    expect_lacks(result.err, "no end of line");
}

TEST(the_folder_of_the_last_spec_is_refused_before_the_first_is_measured) {
    write_text("specs/a.json",
               "{\"algorithm\": \"faulty\", \"backends\": \"serial/naive\", \"iterations\": 1}");
    write_text("specs/b.json", read_text("specs/a.json"));
    write_text("out/b/results.csv", "mine");
    expect_status(SPEEDLAB("run", "specs", "--out", "out", "--no-report"), 2);
    assert_false(sl_exists("out/a/run.json"));

    sl_remove_tree("out");
    expect_status(SPEEDLAB("run", "specs/b.json", "--out", "out/b", "--no-report", "--set", "seed=2"), 0);
    outcome result = SPEEDLAB("run", "specs", "--out", "out", "--no-report", "--resume");
    expect_status(result, 2);
    expect_contains(result.err, "out/b: cannot resume");
    assert_false(sl_exists("out/a/run.json"));
}

TEST(a_name_stays_text_and_stays_inside_reports) {
    expect_status(SPEEDLAB("run", "faulty", "--only", "serial/naive", "--no-report", "--set", "iterations=1",
                           "--set", "name=../a, \"é\""),
                  0);
    ROW(read_csv("reports/_._a, \"é\"/results.csv"), "experiment", "../a, \"é\"");
    expect_status(RUN("--only", "naive", "--set", "iterations=1", "--set", "name==1+1"), 0);
    ROW(results(), "experiment", "'=1+1");
}

TEST(byte_counts_past_32_bits_are_skipped_with_the_true_need) {
#ifdef __SANITIZE_ADDRESS__
    skip(); // its shadow memory does not fit under the limit
#endif
    expect_status(PROGRAM("prlimit", "--as=1073741824", speedlab_path(), "run", "matadd", "--only", "serial",
                          "--out", "out", "--no-report", "--set", "sizes=10,16384,46341,65536", "--set",
                          "iterations=1"),
                  0);
    ROW(results(), "size", "10", "status", "ok");
    static const char *const needs[][2] = {
        {"16384", "needs 4.29 GB"}, {"46341", "needs 34.4 GB"}, {"65536", "needs 68.7 GB"}};
    for (size_t i = 0; i < SL_LENGTH(needs); i++) {
        const char *reason = sl_text(ROW(results(), "size", needs[i][0], "status", "skipped"), "reason");
        expect_contains(reason, needs[i][1]);
        expect_contains(reason, "ulimit");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(results_have_the_promised_columns_and_figures),
        IN_SCRATCH(a_one_off_cost_is_no_sample),
        IN_SCRATCH(rounds_share_out_the_iterations),
        IN_SCRATCH(too_few_samples_give_no_interval_and_a_warning),
        IN_SCRATCH(set_overrides_the_spec_and_its_cases),
        IN_SCRATCH(a_dry_run_writes_nothing),
        IN_SCRATCH(an_axis_that_no_variant_uses_gets_a_warning),
        IN_SCRATCH(a_case_that_is_asked_for_with_two_settings_gets_a_warning),
        IN_SCRATCH(a_back_end_that_the_algorithm_lacks_is_named),
        IN_SCRATCH(only_cannot_add_to_the_spec),
        IN_SCRATCH(skipping_fails_the_run_only_if_required_or_if_nothing_ran),
        IN_SCRATCH(an_earlier_run_moves_to_history_and_other_files_stay),
        IN_SCRATCH(someone_elses_file_with_our_name_is_never_overwritten),
        IN_SCRATCH(two_runs_cannot_share_a_folder),
        IN_SCRATCH(a_folder_that_cannot_be_written_is_found_before_measuring),
        IN_SCRATCH(a_read_only_folder_is_found_before_measuring),
        IN_SCRATCH(the_folder_of_the_last_spec_is_refused_before_the_first_is_measured),
        IN_SCRATCH(a_name_stays_text_and_stays_inside_reports),
        IN_SCRATCH(byte_counts_past_32_bits_are_skipped_with_the_true_need),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
