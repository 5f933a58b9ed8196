// The bytes that our variants say they move.
#include "support/in_process.h"

// In units of the problem's least traffic.
static double passes(const char *algorithm, const char *variant, const char *size, const char *setting) {
    sl_job job;
    assert_true(declare_job(&job, algorithm, variant, size, setting));
    prepare_job(&job);
    run_job(&job);
    assert_true(passes_check(&job));
    sl_job_show(&job);
    return job.variant.traffic(&job.call) / job.problem->bytes;
}

TEST(heat_counts_a_pass_for_each_step_unless_steps_share_one) {
    assert_true(passes("heat", "serial/naive", "200", "steps=96") == 96);
    assert_true(passes("heat", "openmp/naive", "200", "steps=96") == 96);
    assert_true(passes("heat", "openmp/tuned", "200", "steps=96") == 96.0 / 16 + 2);
    assert_true(passes("heat", "openmp/tuned", "200", "steps=7") == 7);
    // Each of its 100 steps takes an iteration at least, which moves 26 doubles for a pixel's two floats.
    assert_true(passes("heat", "serial/naive", "20", "scheme=implicit") > 100 * 26);
}

TEST(sorts_scans_and_transforms_count_their_passes) {
    assert_true(passes("sort", "serial/naive", "1024", NULL) == 10);
    assert_true(passes("sort", "openmp/naive", "1025", NULL) == 11);
    assert_true(passes("sort", "serial/naive", "1", NULL) == 1);
    assert_true(passes("fft", "serial/naive", "32x8", NULL) == 8);
    assert_true(passes("scan", "openmp/naive", "100", NULL) == 16.0 / 12);
}

TEST(iterative_methods_count_their_iterations) {
    // An iteration has two passes over 64 bytes of A a row, and 37 over a vector where 20 would do.
    double textbook = passes("bicgstab", "serial/naive", "10000", "storage=csr");
    expect_within(textbook, (128.0 + 37 * 8) / (128 + 20 * 8), 0.01);
    // A pixel is two bytes of the masks, five of D's transform, and 15 in each iteration.
    assert_true(passes("register", "serial/naive", "40", NULL) > (5 + 15 * 5) / 2.0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heat_counts_a_pass_for_each_step_unless_steps_share_one),
        cmocka_unit_test(sorts_scans_and_transforms_count_their_passes),
        cmocka_unit_test(iterative_methods_count_their_iterations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
