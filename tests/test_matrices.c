// The matrix algorithms: the tuned products on paths that the awkward sizes are too small to reach, and the
// faults that probing a product could miss.
#include "support/in_process.h"

#define EVERY_RANGE "values=signed,positive,scaled,scattered,opposed"

static const cJSON *check_matmul(const char *only, const char *sizes, const char *more) {
    expect_status(SPEEDLAB("run", "matmul", "--check", "--no-report", "--out", "out", "--only", only, "--set",
                           sizes, "--set", more),
                  0);
    return read_csv("out/results.csv");
}

TEST(the_cpu_product_is_right_for_any_tile) {
    const cJSON *rows = check_matmul("openmp/tuned", "sizes=101x203x157", "tile=1,7,64,1000");
    assert_int_equal(COUNT_ROWS(rows, "status", "ok"), cJSON_GetArraySize(rows));
    assert_true(COUNT_ROWS(rows, "tile", "7") > 0);
}

// The last patch of a row has one, two or three vectors, and the last band fewer rows than a whole one.
TEST(the_cpu_product_is_right_at_the_edges_when_it_packs_both_sides) {
    expect_status(SPEEDLAB("run", "matmul", "--check", "--no-report", "--out", "out", "--only",
                           "openmp/tuned", "--set", "sizes=505x531x75,503x541x35,509x549x33,504x571x141",
                           "--set", "threads=1,2", "--set", "tile=50,384", "--set", "values=signed"),
                  0);
    assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "status", "ok"), 32);
}

TEST(the_cpu_product_of_a_few_rows_is_right_beyond_the_cache) {
    expect_status(SPEEDLAB("run", "matmul", "--check", "--no-report", "--out", "out", "--only",
                           "openmp/tuned", "--set", "sizes=17x1125x2803,9x403x7801,17x403x7801", "--set",
                           "threads=1", "--set", "values=signed"),
                  0);
    assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "status", "ok"), 6);
}

TEST(streaming_stores_write_every_element) {
    expect_status(SPEEDLAB("run", "matadd", "--check", "--no-report", "--out", "out", "--only",
                           "openmp/tuned", "--set", "sizes=2049x1731", "--set", "threads=1,3"),
                  0);
    assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "status", "ok"), 4);
}

TEST(matvec_is_right_beyond_the_cache) {
    expect_status(SPEEDLAB("run", "matvec", "--check", "--no-report", "--out", "out", "--only",
                           "openmp/tuned", "--set", "sizes=101x42001,2053x2051", "--set", "threads=2"),
                  0);
    assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "status", "ok"), 4);
}

// The first run ends only once all the others have, so other threads must do the rest of its stretch.
TEST(a_pass_beyond_the_cache_makes_up_for_a_stalled_thread) {
    write_text("openmp_mine.c",
               "#include \"speedlab_vector.h\"\n#include <threads.h>\n"
               "enum { COUNT = 100003, UNIT = 4, RUN = 64 };\n"
               "static _Atomic int visits[COUNT], left, faults;\n"
               "static void visit(const sl_call *call, int64_t begin, int64_t end, bool past_cache) {\n"
               "    faults += begin % UNIT || end - begin > RUN || !past_cache;\n"
               "    for (int64_t i = begin; i < end; i++) visits[i]++, left--;\n"
               "    while (begin == 0 && left > 0) thrd_yield();\n"
               "}\n"
               "static void run(sl_call *call) {\n"
               "    left = COUNT;\n"
               "    sl_share_pass(call, COUNT, 1e15, UNIT, RUN, visit);\n"
               "    for (int i = 0; i < COUNT; i++) faults += visits[i]-- != 1;\n"
               "    *(sl_real *)call->data[0] = !faults;\n"
               "}\nSL_VARIANT(.run = run);\n");
    expect_status(SPEEDLAB("run", "valley", "--check", "--no-report", "--out", "out", "--only", "mine",
                           "--set", "sources=openmp_mine.c", "--set", "threads=2,3,259", "--set",
                           "timeout=20"),
                  0);
    assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "status", "ok"), 24);
}

TEST(the_split_product_is_as_accurate_as_sgemm_on_any_range) {
    need_backend("cuda");
    const cJSON *rows =
        check_matmul("cuda/tuned,cuda/cublas", "sizes=601x613x607,128x4099x515,2051x2050x130", EVERY_RANGE);
    assert_int_equal(COUNT_ROWS(rows, "variant", "tuned", "precision", "f32", "status", "ok"), 15);
    SL_EACH (row, rows) {
        if (!sl_same(sl_text(row, "variant"), "tuned") || !sl_same(sl_text(row, "precision"), "f32"))
            continue;
        const cJSON *peer = ROW(rows, "variant", "cublas", "precision", "f32", "size", sl_text(row, "size"),
                                "values", sl_text(row, "values"));
        assert_true(cell_number(row, "error") <= 2 * cell_number(peer, "error"));
    }
}

enum { SIDE = 24 };

// Returns the first row of C.
static float *multiply_rightly(sl_job *job, const char *values) {
    assert_true(declare_job(job, "matmul", "serial/naive", "24", values));
    prepare_job(job);
    run_job(job);
    assert_true(passes_check(job));
    return job->problem->buffers[2].data;
}

TEST(the_check_sees_any_two_elements_of_a_row_swapped) {
    sl_job job;
    float *row = multiply_rightly(&job, NULL);
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < i; j++) {
            float first = row[i], second = row[j];
            row[i] = second, row[j] = first;
            assert_false(passes_check(&job));
            row[i] = first, row[j] = second;
        }
}

TEST(the_check_sees_the_smallest_of_the_scaled_columns) {
    sl_job job;
    float *row = multiply_rightly(&job, "values=scaled");
    for (int i = 0; i < SIDE; i++) {
        float right = row[i];
        row[i] = 0;
        assert_false(passes_check(&job));
        row[i] = right;
    }
}

TEST(a_size_with_two_numbers_is_refused) {
    outcome result = SPEEDLAB("run", "matmul", "--set", "sizes=3x4");
    expect_status(result, 2);
    expect_contains(result.err, "MxNxK");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_cpu_product_is_right_for_any_tile),
        IN_SCRATCH(the_cpu_product_is_right_at_the_edges_when_it_packs_both_sides),
        IN_SCRATCH(the_cpu_product_of_a_few_rows_is_right_beyond_the_cache),
        IN_SCRATCH(streaming_stores_write_every_element),
        IN_SCRATCH(matvec_is_right_beyond_the_cache),
        IN_SCRATCH(a_pass_beyond_the_cache_makes_up_for_a_stalled_thread),
        IN_SCRATCH(the_split_product_is_as_accurate_as_sgemm_on_any_range),
        IN_SCRATCH(the_check_sees_any_two_elements_of_a_row_swapped),
        IN_SCRATCH(the_check_sees_the_smallest_of_the_scaled_columns),
        IN_SCRATCH(a_size_with_two_numbers_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
