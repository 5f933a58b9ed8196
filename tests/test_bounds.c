// A variant that writes just outside a buffer or its workspace is wrong, although its answer is right.
#include "support/support.h"

static const char *const FAULTS[][2] = {{"overrun", "past the end of y"},
                                        {"copy", "past the end of y"},
                                        {"underrun", "before the start of y"},
                                        {"workspace-overrun", "past the end of its workspace"},
                                        {"workspace-underrun", "before the start of its workspace"}};

// Runs the last `count` of those faults, and then none. `option` may be NULL.
static void expect_caught(const char *variant, size_t count, const char *setting, const char *option) {
    char *faults = sl_copy("fault=");
    for (size_t i = SL_LENGTH(FAULTS) - count; i < SL_LENGTH(FAULTS); i++)
        sl_append(&faults, "%s,", FAULTS[i][0]);
    sl_append(&faults, "none");
    expect_status(SPEEDLAB("run", "faulty", "--only", variant, "--out", "out", "--set", keep_text(faults),
                           "--set", "rounds=1", "--set", "sizes=100", "--set", setting, "--no-report",
                           option),
                  1);
    const cJSON *rows = read_csv("out/results.csv");
    for (size_t i = SL_LENGTH(FAULTS) - count; i < SL_LENGTH(FAULTS); i++) {
        const cJSON *row = ROW(rows, "fault", FAULTS[i][0], "status", "wrong", "total_s", "");
        expect_contains(sl_text(row, "reason"), FAULTS[i][1]);
    }
    assert_non_null(ROW(rows, "fault", "none", "status", "ok"));
}

TEST(a_stray_write_is_caught_on_the_cpu) {
    expect_caught("serial/broken", SL_LENGTH(FAULTS), "iterations=1", NULL);
}

TEST(a_stray_write_is_caught_on_the_gpu_during_the_warm_up) {
    need_backend("cuda");
    expect_caught("cuda/broken", SL_LENGTH(FAULTS), "iterations=1", NULL);
    expect_caught("cuda/broken", 1, "warmup=1", NULL);
}

TEST(a_stray_write_is_caught_on_the_gpu_in_pieces_without_timing) {
    need_backend("cuda");
    expect_caught("cuda/broken", SL_LENGTH(FAULTS), "transfer=streams", "--check");
}

TEST(a_stray_write_is_caught_in_the_cpus_share_of_a_gpus_case) {
    need_backend("cuda");
    expect_status(SPEEDLAB("run", "pieces", "--only", "cuda/naive", "--out", "out", "--no-report", "--set",
                           "cpu_share=0.5", "--set", "cpu_overruns=true", "--set", "iterations=1"),
                  1);
    expect_contains(sl_text(ROW(read_csv("out/results.csv"), "status", "wrong"), "reason"),
                    "openmp/naive: the variant wrote past the end of its workspace");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_stray_write_is_caught_on_the_cpu),
        IN_SCRATCH(a_stray_write_is_caught_on_the_gpu_during_the_warm_up),
        IN_SCRATCH(a_stray_write_is_caught_on_the_gpu_in_pieces_without_timing),
        IN_SCRATCH(a_stray_write_is_caught_in_the_cpus_share_of_a_gpus_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
