// What users start from: the examples, and the files that `new` writes.
#include "support/own_sources.h"

static const cJSON *check_example(const char *name, const char *selectors) {
    const char *folder = in_checkout(keep_text(sl_format("examples/%s", name)));
    expect_status(RUN(folder, "--only", selectors, "--require", selectors, "--set", "ranks=2"), 0);
    return RESULTS;
}

TEST(the_c_example_is_right) {
    assert_true(COUNT_ROWS(check_example("c-variant", "reordered"), "status", "ok") > 0);
}

TEST(the_fortran_example_is_right_in_both_precisions) {
    need_program("gfortran");
    const cJSON *rows = check_example("fortran", "fortran");
    assert_true(COUNT_ROWS(rows, "status", "ok", "precision", "f32") > 0);
    assert_true(COUNT_ROWS(rows, "status", "ok", "precision", "f64") > 0);
}

TEST(the_whole_algorithm_is_right_on_threads_and_ranks) {
    need_backend("mpi");
    const cJSON *rows = check_example("polynomial", "serial,openmp,mpi");
    assert_true(COUNT_ROWS(rows, "backend", "mpi", "algorithm", "polynomial", "status", "ok") > 0);
}

TEST(the_cuda_example_compiles_without_a_gpu) {
    need_program("nvcc");
    outcome result = SPEEDLAB("list", in_checkout("examples/cuda-tile/cuda-tile.json"));
    expect_status(result, 0);
    expect_contains(result.out, "from: cuda_swept.cu");
}

TEST(the_cuda_examples_are_right_with_every_tile) {
    need_backend("cuda");
    const cJSON *rows = check_example("cuda-tile", "swept");
    for (const char *const *tile = WORDS("8", "16", "32"); *tile; tile++)
        assert_true(COUNT_ROWS(rows, "TILE", *tile, "status", "ok") > 0);
    assert_true(COUNT_ROWS(check_example("polynomial", "cuda"), "status", "ok") > 0);
}

TEST(a_new_experiment_runs_and_is_never_overwritten) {
    expect_status(SPEEDLAB("new", "my [first] try/"), 0);
    expect_status(RUN("my [first] try/my [first] try.json", "--require", "serial,openmp"), 0);
    write_text("my [first] try/problem.c", "precious");
    expect_status(SPEEDLAB("new", "my [first] try"), 2);
    assert_string_equal(read_text("my [first] try/problem.c"), "precious");
}

TEST(a_new_variant_runs_beside_ours) {
    expect_status(SPEEDLAB("new", "x", "--algorithm", "MatAdd", "--backend", "OpenMP"), 0);
    expect_status(RUN("x/x.json", "--require", "openmp/mine,serial/naive", "--set", "precision=f32"), 0);
    expect_status(SPEEDLAB("new", "y", "--algorithm", "matad"), 2);
    assert_false(sl_exists("y"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_c_example_is_right),
        IN_SCRATCH(the_fortran_example_is_right_in_both_precisions),
        IN_SCRATCH(the_whole_algorithm_is_right_on_threads_and_ranks),
        IN_SCRATCH(the_cuda_example_compiles_without_a_gpu),
        IN_SCRATCH(the_cuda_examples_are_right_with_every_tile),
        IN_SCRATCH(a_new_experiment_runs_and_is_never_overwritten),
        IN_SCRATCH(a_new_variant_runs_beside_ours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
