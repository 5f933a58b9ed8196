// A variant that goes wrong costs its own row only, and that row has no time.
#include "support/support.h"

static void expect_fault(const cJSON *rows, const char *fault, const char *status, const char *reason) {
    const cJSON *row = ROW(rows, "variant", "broken", "fault", fault);
    assert_string_equal(sl_text(row, "status"), status);
    expect_contains(sl_text(row, "reason"), reason);
    for (const char *const *column = WORDS("compute_s", "total_s", "total_mean_s", "first_s", "gflops");
         *column; column++)
        assert_true(isnan(cell_number(row, *column)) == !sl_same(status, "ok"));
}

static const cJSON *run_faults(const char *backends, const char *faults, const char *timeout) {
    expect_status(SPEEDLAB("run", "faulty", "--out", "out", "--no-report", "--set", backends, "--set", faults,
                           "--set", timeout, "--set", "iterations=2", "--set", "rounds=1", "--set",
                           "ranks=2"),
                  1);
    return read_csv("out/results.csv");
}

TEST(each_fault_on_one_core_costs_one_row) {
    const cJSON *rows =
        run_faults("backends=serial", "fault=crash,nan,unwritten,wrong,lazy,exit,report,scribble,print,none",
                   "timeout=60");
    expect_fault(rows, "crash", "failed", "Segmentation fault");
    expect_fault(rows, "nan", "wrong", "row 99, column 0 holds nan");
    expect_fault(rows, "unwritten", "wrong", "never written");
    expect_fault(rows, "wrong", "wrong", "wrong in 1 of 100 elements");
    expect_fault(rows, "lazy", "wrong", "never written");
    expect_fault(rows, "exit", "failed", "ended its process");
    expect_fault(rows, "report", "failed", "gave up on purpose");
    expect_fault(rows, "scribble", "wrong", "");
    expect_fault(rows, "print", "ok", "");
    expect_fault(rows, "none", "ok", "");
    assert_int_equal(COUNT_ROWS(rows, "variant", "naive", "status", "ok"), 10);
    assert_int_equal(COUNT_ROWS(read_csv("out/samples.csv"), "variant", "broken"), 4);
}

TEST(a_hang_is_stopped_even_if_it_prints) {
    const cJSON *rows = run_faults("backends=serial", "fault=hang,flood,none", "timeout=1");
    expect_fault(rows, "hang", "timeout", "--set timeout=");
    expect_fault(rows, "flood", "timeout", "--set timeout=");
    expect_fault(rows, "none", "ok", "");
}

TEST(each_fault_on_a_rank_costs_one_row) {
    need_backend("mpi");
    const cJSON *rows =
        run_faults("backends=mpi", "fault=crash,hang,unwritten,lazy,exit,report,none", "timeout=4");
    expect_fault(rows, "crash", "failed", "signal 11");
    expect_fault(rows, "hang", "timeout", "timeout");
    expect_fault(rows, "unwritten", "wrong", "row 99");
    expect_fault(rows, "lazy", "wrong", "row 99");
    expect_fault(rows, "exit", "failed", "");
    expect_fault(rows, "report", "failed", "rank 1: gave up on purpose");
    expect_fault(rows, "none", "ok", "");
}

TEST(each_fault_on_the_gpu_costs_one_row) {
    need_backend("cuda");
    const cJSON *rows =
        run_faults("backends=cuda", "fault=crash,launch,nan,unwritten,lazy,wrong,none", "timeout=60");
    expect_fault(rows, "crash", "failed", "illegal memory access");
    expect_fault(rows, "launch", "failed", "the launch failed");
    expect_fault(rows, "nan", "wrong", "row 99");
    expect_fault(rows, "unwritten", "wrong", "never written");
    expect_fault(rows, "lazy", "wrong", "never written");
    expect_fault(rows, "wrong", "wrong", "row 99");
    expect_fault(rows, "none", "ok", "");
}

TEST(a_block_that_cannot_launch_is_skipped_with_the_limit) {
    need_backend("cuda");
    expect_status(SPEEDLAB("run", "faulty", "--out", "out", "--no-report", "--only", "cuda", "--set",
                           "block_sizes=32,2048", "--set", "rounds=1"),
                  0);
    const cJSON *rows = read_csv("out/results.csv");
    assert_string_equal(sl_text(ROW(rows, "block", "32", "status", "ok"), "grid"), "4");
    expect_contains(sl_text(ROW(rows, "block", "2048", "status", "skipped"), "reason"), "limit of 1024");
}

TEST(a_case_too_large_for_memory_is_skipped_with_both_figures) {
    expect_status(SPEEDLAB("run", "matadd", "--out", "out", "--no-report", "--only", "serial", "--set",
                           "sizes=10,1e6,1e12", "--set", "rounds=1"),
                  0);
    const cJSON *rows = read_csv("out/results.csv");
    expect_contains(sl_text(ROW(rows, "size", "1000000", "status", "skipped"), "reason"),
                    "needs 16.0 TB of memory, and there is ");
    assert_int_equal(COUNT_ROWS(rows, "status", "skipped"), 2);
}

TEST(a_size_far_over_the_timeout_is_not_started) {
    expect_status(SPEEDLAB("run", "faulty", "--out", "out", "--no-report", "--only", "serial/broken", "--set",
                           "sizes=1e6,100", "--set", "microseconds=500", "--set", "timeout=5", "--set",
                           "iterations=1"),
                  0);
    const cJSON *row = ROW(read_csv("out/results.csv"), "size", "1000000", "status", "skipped");
    expect_contains(sl_text(row, "reason"), "--set timeout=");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(each_fault_on_one_core_costs_one_row),
        IN_SCRATCH(a_hang_is_stopped_even_if_it_prints),
        IN_SCRATCH(each_fault_on_a_rank_costs_one_row),
        IN_SCRATCH(each_fault_on_the_gpu_costs_one_row),
        IN_SCRATCH(a_block_that_cannot_launch_is_skipped_with_the_limit),
        IN_SCRATCH(a_case_too_large_for_memory_is_skipped_with_both_figures),
        IN_SCRATCH(a_size_far_over_the_timeout_is_not_started),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
