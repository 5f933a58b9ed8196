// `speedlab profile` on a GPU: its counters, and the diagnosis of kernels whose faults are known.
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

#define BRIEFLY "--set", "rounds=1", "--set", "iterations=1", "--set", "warmup=0", "--out", "out"
#define PROFILE(...) SPEEDLAB("profile", __VA_ARGS__, BRIEFLY, "--no-report")

static const cJSON *counted(outcome result) {
    expect_status(result, 0);
    if (strstr(result.err, "no GPU counters") && !getenv("SPEEDLAB_REQUIRE_GPU"))
        skip();
    expect_lacks(result.err, "no GPU");
    return read_csv("out/results.csv");
}

static void expect_cause(const cJSON *rows, const char *variant, const char *cause) {
    const cJSON *row = ROW(rows, "variant", variant);
    if (!sl_same(sl_text(row, "cause"), cause))
        fail_msg("%s is not put down to %s: %s", variant, cause, sl_text(row, "diagnosis"));
}

TEST(the_steps_of_sumsq_get_their_causes) {
    need_backend("cuda");
    const cJSON *rows = counted(PROFILE(
        "sumsq", "--only", "cuda/naive,chunked,coalesced,divergent,tree,cuda/tuned", "--set", "sizes=4e6"));
    expect_cause(rows, "naive", "atomics");
    expect_cause(rows, "chunked", "uncoalesced");
    expect_contains(sl_text(ROW(rows, "variant", "chunked"), "diagnosis"),
                    "touch 32 sectors where 4 would do");
    expect_cause(rows, "coalesced", "few blocks");
    expect_cause(rows, "divergent", "divergence");
    expect_cause(rows, "tree", "none");
    expect_cause(rows, "tuned", "none");
}

TEST(bank_conflicts_show_until_the_rows_are_padded) {
    need_backend("cuda");
    const cJSON *rows = counted(PROFILE(in_checkout("examples/profile"), "--only", "conflicting,padded"));
    expect_cause(rows, "conflicting", "bank conflicts");
    assert_true(cell_number(ROW(rows, "variant", "padded"), "bank_conflicts") <
                cell_number(ROW(rows, "variant", "conflicting"), "bank_conflicts") / 10);
}

TEST(the_tuned_matadd_has_no_fault_and_reads_each_byte_once) {
    need_backend("cuda");
    SL_EACH (row, counted(PROFILE("matadd", "--only", "cuda/tuned", "--set", "sizes=10,500,2000,5000"))) {
        double side = cell_number(row, "size");
        assert_string_equal(sl_text(row, "cause"), "none");
        assert_true(side < 2000 ||
                    fabs(cell_number(row, "memory_read_bytes") / (8 * side * side) - 1) < 0.05);
    }
}

TEST(a_sweep_of_transfers_shows_what_each_overlaps) {
    need_backend("cuda");
    expect_status(SPEEDLAB("profile", "matadd", "--only", "cuda/tuned", "--set", "sizes=4000", "--set",
                           "transfer=pinned,streams", BRIEFLY),
                  0);
    expect_contains(read_text("out/charts/concurrency.csv"), "download");
    expect_contains(read_text("out/charts/concurrency.gp"), "pinned: serial");
    expect_contains(read_text("out/charts/concurrency.gp"), "streams: 3-way");
}

TEST(each_kernel_of_a_program_gets_its_cause) {
    static const char *const causes[][2] = {{"copy ", "none"},
                                            {"transpose_directly", "uncoalesced"},
                                            {"read_one_field", "uncoalesced"},
                                            {"transpose<0>", "bank conflicts"},
                                            {"transpose<1>", "none"},
                                            {"count_in_few_bins", "atomics"},
                                            {"count_in_shared_bins", "atomics"},
                                            {"iterate_unevenly", "divergence"},
                                            {"iterate_evenly", "none"},
                                            {"index_own_array", "local memory"},
                                            {"copy_in_few_blocks", "few blocks"},
                                            {"copy_in_small_blocks", "partial warps"},
                                            {"copy_beside_much_shared_memory", "occupancy"}};
    need_backend("cuda");
    expect_status(PROGRAM("nvcc", "-arch=native", in_checkout("tests/profile/faults.cu"), "-o", "faults"), 0);
    outcome result = PROFILE("--command", "./faults");
    counted(result);
    sl_strings lines = sl_split_at(test_pool(), result.out, "\n");
    for (size_t i = 0; i < SL_LENGTH(causes); i++)
        if (!SL_ANY(line, lines, strstr(*line, causes[i][0]) && sl_ends_with(*line, causes[i][1])))
            fail_msg("%s is not put down to %s:\n%s", causes[i][0], causes[i][1], result.out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_steps_of_sumsq_get_their_causes),
        IN_SCRATCH(bank_conflicts_show_until_the_rows_are_padded),
        IN_SCRATCH(the_tuned_matadd_has_no_fault_and_reads_each_byte_once),
        IN_SCRATCH(a_sweep_of_transfers_shows_what_each_overlaps),
        IN_SCRATCH(each_kernel_of_a_program_gets_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
