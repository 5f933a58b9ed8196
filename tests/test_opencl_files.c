// .cl files in `sources`, and OpenCL programs with several kernels.
#include "support/support.h"

#define RESULTS read_csv("out/results.csv")
#define RUN(...)                                                                                             \
    SPEEDLAB("run", "--no-report", "-o", "out", "--set", "iterations=1", "--set", "warmup=0", __VA_ARGS__)

static void write_spec(const char *keys) {
    need_backend("opencl");
    write_text("spec.json", keep_text(sl_format("{\"algorithm\": \"saxpy\", \"sizes\": 301, %s}", keys)));
}

static const char *reason_of(const char *variant, const char *status) {
    return sl_text(ROW(RESULTS, "variant", variant, "status", status), "reason");
}

TEST(the_example_is_right_in_an_awkward_shape) {
    need_backend("opencl");
    expect_status(
        RUN(in_checkout("examples/opencl"), "--only", "plain,transposed", "--set", "sizes=37x41x29"), 0);
    assert_int_equal(COUNT_ROWS(RESULTS, "backend", "opencl", "status", "ok"), 2);
}

TEST(headers_macros_and_defines_reach_kernels_and_pragmas) {
    write_spec("\"sources\": \"a b\", \"backends\": \"mine\", \"defines\": {\"EACH\": [1, 4]}");
    write_text("a b/common.cl", "#pragma once\r\n#define GROUP 8\r\ntypedef sl_real number;\r\n");
    write_text("a b/mine.cl",
               "\ufeff#include \"common.cl\"\r\n#include \"common.cl\"\r\n"
               "#pragma speedlab variant(.block = {GROUP, 2}, \\\r\n .summary = \"a // b\") // why\r\n"
               "/*\n#pragma speedlab launch(none)\n*/\n#if EACH > 9\n#pragma speedlab launch(none)\n#endif\n"
               "#pragma speedlab launch(update, (x_count + EACH - 1) / EACH)\n"
               "kernel void update(float a, global const number *x, global number *Y, uint count, local "
               "float *own) {\n"
               "    for (uint i = get_global_id(0) * EACH, end = min(i + EACH, count); i < end; i++)\n"
               "        Y[i] += own[get_local_id(0)] = a * x[i];\n}\n");
    expect_status(RUN("spec.json"), 0);
    assert_int_equal(COUNT_ROWS(RESULTS, "variant", "mine", "status", "ok"), 2);
    write_text("a b/common.cl", "#define GROUP 8\ntypedef float number;\n");
    expect_status(RUN("spec.json", "--resume"), 2);
}

TEST(a_faulty_file_costs_its_own_rows) {
    write_spec(
        "\"sources\": \"*.cl\", \"backends\": [\"syntax\", \"pragma\", \"name\", \"narrow\", \"two\"]");
    write_text("syntax.cl", "#pragma speedlab variant\n\nkernel void k() { oops; }\n");
    write_text("pragma.cl", "#pragma speedlab variant\n#pragma speedlab lunch(k)\n");
    write_text("name.cl", "#pragma speedlab variant\nkernel void k(global float *y, int n) {}\n");
    write_text("narrow.cl", "#pragma speedlab variant\nkernel void k(global float *y, char count) {}\n");
    // NVIDIA's compiler fails on a kernel that has no arguments.
    write_text("two.cl", "#pragma speedlab variant\nkernel void j(global float *y) { *y = 0; }\n"
                         "kernel void k(global float *y) { *y = 1; }\n");
    expect_status(RUN("spec.json"), 1);
    expect_contains(reason_of("syntax", "failed"), "syntax.cl:3:");
    expect_contains(reason_of("pragma", "failed"), "pragma.cl:2:");
    expect_contains(reason_of("name", "failed"), "no number is called n; there are a, width");
    expect_contains(reason_of("narrow", "skipped"), "count is 301");
    expect_contains(reason_of("two", "failed"), "launch(KERNEL)");
}

// The form of the log is that of NVIDIA's compiler.
TEST(a_log_that_ignores_line_marks_gets_the_users_lines) {
    const char *text = "ours\n#line 1 \"a.cl\"\n\n#line 1 \"b.h\"\nin b\n#line 3 \"a.cl\"\n\nin a\n";
    assert_string_equal(sl_follow_line_marks(test_pool(),
                                             "<kernel>:8:19: error\n<kernel>:5:1: note\n<kernel>:1:2: note",
                                             text),
                        "a.cl:4:19: error\nb.h:1:1: note\n<kernel>:1:2: note");
}

TEST(host_code_takes_several_kernels_from_a_file_that_is_no_variant) {
    write_spec("\"sources\": \".\", \"backends\": \"host\", \"defines\": {\"PARTS\": 2}");
    write_text("host.cl", "kernel void clear(global float *y) { *y = 0; }\n"
                          "kernel void part(float a, global const float *x, global float *y) {\n"
                          "    SL_GRID_STRIDE(i, 301) y[i] += a / PARTS * x[i];\n}\n");
    outcome result = RUN("spec.json", "--set", "sources=host.cl");
    expect_status(result, 2);
    expect_contains(result.err, "#pragma speedlab variant");
    write_text("host.c",
               "#include \"saxpy.h\"\n#include \"speedlab_opencl.h\"\n"
               "static void run(sl_call *call) {\n"
               "    for (int i = 0; i < 2; i++)\n"
               "        SL_OPENCL_LAUNCH_NAMED(call, SL_OPENCL_FILE(call, \"host.cl\"), \"part\", 301, 1,\n"
               "            SL_ARGUMENT(float, saxpy_factor(call)), SL_BUFFER_ARGUMENT(call->data[X]),\n"
               "            SL_BUFFER_ARGUMENT(call->data[Y]));\n"
               "}\nSL_VARIANT(.block = {64}, .run = run);\n");
    expect_status(RUN("spec.json"), 0);
    ROW(RESULTS, "variant", "host", "PARTS", "2", "status", "ok");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_example_is_right_in_an_awkward_shape),
        IN_SCRATCH(headers_macros_and_defines_reach_kernels_and_pragmas),
        IN_SCRATCH(a_faulty_file_costs_its_own_rows),
        IN_SCRATCH(a_log_that_ignores_line_marks_gets_the_users_lines),
        IN_SCRATCH(host_code_takes_several_kernels_from_a_file_that_is_no_variant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
