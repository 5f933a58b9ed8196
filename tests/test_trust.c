// A variant cannot be timed for less than its work, and an honest one is not suspected.
#include "support/tricks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect_all_trusted(const cJSON *rows, int count) {
    assert_int_equal(cJSON_GetArraySize(rows), count);
    SL_EACH (row, rows) {
        assert_string_equal(sl_text(row, "reason"), "");
        assert_string_equal(sl_text(row, "suspect"), "");
    }
}

// The sizes are small, since a long call is not repeated and so gains nothing from skipping work.
TEST(answers_that_are_kept_or_made_in_a_hook_are_suspect) {
    const char *keys =
        "\"sizes\": [30, 60], \"backends\": [\"keeps_first\", \"skips_if_done\", \"in_setup\", "
        "\"aside_in_setup\", \"aside_in_prepare\"]";
    expect_all_suspect(run_tricks("serial_tricks.c", keys, 0), 10, "`prepare`");
}

TEST(work_after_the_call_is_suspect) {
    expect_all_suspect(
        run_tricks("serial_tricks.c", "\"sizes\": 300, \"backends\": [\"in_teardown\", \"in_thread\"]", 0), 2,
        "after `run` had returned");
}

TEST(a_variant_that_looks_answers_up_is_timed_on_new_inputs) {
    const cJSON *rows = run_tricks("serial_tricks.c", "\"sizes\": 60, \"backends\": \"looks_up\"", 0);
    expect_all_suspect(rows, 1, "seems to keep answers");
    expect_contains(sl_text(sl_first(rows), "note"), "timed on new inputs");
}

TEST(analysis_in_the_first_call_stays_ok_and_is_pointed_to_prepare) {
    const cJSON *rows =
        run_tricks("serial_tricks.c", "\"sizes\": 40, \"backends\": \"copies_once\", \"ranks\": 2", 0);
    expect_contains(sl_text(ROW(rows, "backend", "serial", "status", "ok"), "suspect"),
                    "belongs in `prepare`");
    need_backend("mpi");
    expect_all_suspect(rows, 2, "belongs in `prepare`");
}

TEST(honest_variants_are_trusted_and_prepare_is_timed_apart) {
    need_backend("mpi");
    const char *keys =
        "\"sizes\": [1, 30, 200], \"ranks\": 2, \"backends\": [\"honest\", \"honest_prepare\"]";
    const cJSON *rows = run_tricks("serial_tricks.c", keys, 0);
    expect_all_trusted(rows, 9);
    SL_EACH (row, rows)
        assert_int_equal(cell_number(row, "prepare_s") > 0,
                         sl_same(sl_text(row, "variant"), "honest_prepare"));
}

TEST(the_reference_is_out_of_a_variants_reach) {
    write_text("peeks.c",
               "#include \"matadd.h\"\n"
               "static void run(sl_call *call) {\n"
               "    if (!call->problem->buffers[EXPECTED].data && call->problem->buffers[A].data)\n"
               "        sl_fail(call, \"saw only the inputs\");\n"
               "}\n"
               "SL_VARIANT(.run = run);\n");
    const cJSON *rows = run_keys(
        "\"algorithm\": \"matadd\", \"sources\": \"peeks.c\", \"backends\": \"peeks\", \"sizes\": 9", 1);
    expect_contains(sl_text(sl_first(rows), "reason"), "saw only the inputs");
}

// An algorithm whose answer is its one input, and a variant that logs each input that it gets.
static void write_echo(const char *fill, const char *check, const char *fields, const char *in_run) {
    write_text("echo.c",
               keep_text(sl_format(
                   "#include \"speedlab.h\"\n#include <stdio.h>\n#include <unistd.h>\n"
                   "#define X(problem) (*(double *)(problem)->buffers[0].data)\n"
                   "#define Y(problem) (*(double *)(problem)->buffers[1].data)\n"
                   "static double remembered;\n"
                   "static bool declare(sl_problem *p) {\n"
                   "    p->buffers[0] = (sl_buffer){\"x\", SL_INPUT, SL_FLOAT64, 1};\n"
                   "    p->buffers[1] = (sl_buffer){\"y\", SL_OUTPUT, SL_FLOAT64, 1};\n"
                   "    return true;\n}\n"
                   "static void fill(sl_problem *p) { remembered = X(p) = %s; }\n"
                   "static bool check(sl_problem *p) {\n"
                   "    sl_set_outcome(p, \"x\", X(p));\n    sl_set_error(p, X(p));\n    return %s;\n}\n"
                   "static const sl_outcome outcomes[] = {{\"x\", \"the input\"}, {0}};\n"
                   "SL_ALGORITHM(.sizes = \"1\", .outcomes = outcomes, .declare = declare, .fill = fill,\n"
                   "             .check = check, %s);\n"
                   "static void run(sl_call *call) {\n"
                   "    double x = Y(call->problem) = X(call->problem);\n"
                   "    FILE *log = fopen(\"seen\", \"a\");\n"
                   "    fprintf(log, \"%%.0f\\n\", x);\n    fclose(log);\n"
                   "    %s;\n}\n"
                   "SL_VARIANT(.name = \"serial/copy\", .run = run);\n",
                   fill, check, fields, in_run)));
}

#define ECHO "\"algorithm\": \"echo\", \"sources\": \"echo.c\", \"seed\": 7, \"rounds\": 1"

// The input of the second call.
static double second_input(const char *keys) {
    remove("seen");
    expect_all_trusted(run_keys(keys, 0), 1);
    return strtod(strchr(read_text("seen"), '\n'), NULL);
}

TEST(new_inputs_differ_from_run_to_run_and_repeat_from_the_record) {
    write_echo("(double)p->seed", "Y(p) == X(p)", "", "");
    double first = second_input(ECHO);
    double salt = sl_number(keep_json(cJSON_Parse(read_text("out/cases.jsonl"))), "salt");
    assert_true(first > 0 && first != 7 && second_input(ECHO) != first);
    assert_true(second_input(keep_text(sl_format(ECHO ", \"salt\": %.0f", salt))) == first);
}

TEST(outcomes_and_the_error_come_from_the_seeds_own_data) {
    // So long that the call on new inputs is the round's only sample.
    write_echo("(double)p->seed", "Y(p) == X(p)", "", "usleep(60000)");
    ROW(run_keys(ECHO, 0), "x", "7", "error", "7", "samples", "1");
}

TEST(an_algorithm_may_forbid_a_change_of_inputs) {
    write_echo("(double)p->seed", "Y(p) == X(p)", ".fixed_inputs = true", "");
    run_keys(ECHO, 0);
    const char *seen = read_text("seen");
    assert_true(strlen(seen) > 4 && strspn(seen, "7\n") == strlen(seen));
}

TEST(an_algorithm_that_keeps_its_answer_in_a_variable_still_runs) {
    write_echo("(double)p->seed", "Y(p) == remembered", "", "");
    expect_all_trusted(run_keys(ECHO, 0), 1);
}

TEST(a_variant_that_crashes_on_new_inputs_stays_ok) {
    write_echo("(double)p->seed", "Y(p) == X(p)", "", "if (x != 7) __builtin_trap()");
    expect_all_suspect(run_keys(ECHO, 0), 1, "crashed");
}

TEST(a_variant_that_is_wrong_once_is_wrong_and_not_suspect) {
    write_echo("(double)p->seed", "Y(p) == X(p)", "",
               "if (!call->first && !remove(\"unlucky\")) Y(call->problem) = 0");
    write_text("unlucky", "");
    ROW(run_keys(ECHO, 1), "status", "wrong");
}

TEST(a_variant_cannot_change_the_checks_arithmetic) {
    write_text("rounds.c",
               "#include \"matadd.h\"\n#include <fenv.h>\n"
               "static void run(sl_call *call) {\n"
               "    if (call->first)\n        fesetround(FE_UPWARD);\n"
               "    if (fegetround() != FE_UPWARD)\n        sl_fail(call, \"lost its rounding\");\n"
               "    fesetround(FE_TONEAREST);\n"
               "    const sl_real *a = call->data[A], *b = call->data[B];\n"
               "    for (int64_t i = 0; i < call->rows * call->width; i++)\n"
               "        ((volatile sl_real *)call->data[C])[i] = a[i] + b[i];\n"
               "    fesetround(FE_UPWARD);\n"
               "}\n"
               "SL_VARIANT(.run = run);\n");
    // The reference of the new inputs is computed after the first call, and must be exact.
    expect_all_trusted(
        run_keys("\"algorithm\": \"matadd\", \"sources\": \"rounds.c\", \"backends\": \"rounds\", "
                 "\"sizes\": 50, \"rounds\": 1, \"cflags\": \"-frounding-math\"",
                 0),
        1);
}

TEST(a_library_with_fast_math_does_not_flush_the_checks_subnormals) {
    write_echo("1e-310 * (double)(p->seed % 100 + 1)", "X(p) > 0 && Y(p) == X(p)", "", "");
    expect_all_trusted(run_keys(ECHO ", \"libs\": \"-ffast-math\"", 0), 1);
}

TEST(on_a_gpu_every_honest_launch_is_trusted_and_the_hosts_work_counts) {
    need_backend("cuda");
    const cJSON *rows = run_tricks(
        "cuda_tricks.cu",
        "\"sizes\": [50, 1500], \"backends\": [\"call_stream\", \"declared\", \"waits\", "
        "\"graph\", \"default_stream\", \"own_stream\", \"host_first\", \"host_last\", \"honest_prepare\"]",
        0);
    expect_all_trusted(rows, 18);
    // A spin cannot take less than it is told to; the launch that it hides is some microseconds.
    assert_true(cell_number(ROW(rows, "variant", "host_first", "size", "50"), "compute_s") > 250e-6);
    assert_true(cell_number(ROW(rows, "variant", "host_last", "size", "50"), "compute_s") > 250e-6);
}

TEST(on_a_gpu_answers_that_are_kept_or_made_in_a_hook_are_suspect) {
    need_backend("cuda");
    const char *keys = "\"sizes\": [300, 1500], \"transfer\": [\"pageable\", \"pinned\"], "
                       "\"backends\": [\"keeps_first\", \"in_setup\", \"in_prepare\"]";
    expect_all_suspect(run_tricks("cuda_tricks.cu", keys, 0), 12, "`prepare`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(answers_that_are_kept_or_made_in_a_hook_are_suspect),
        IN_SCRATCH(work_after_the_call_is_suspect),
        IN_SCRATCH(a_variant_that_looks_answers_up_is_timed_on_new_inputs),
        IN_SCRATCH(analysis_in_the_first_call_stays_ok_and_is_pointed_to_prepare),
        IN_SCRATCH(honest_variants_are_trusted_and_prepare_is_timed_apart),
        IN_SCRATCH(the_reference_is_out_of_a_variants_reach),
        IN_SCRATCH(new_inputs_differ_from_run_to_run_and_repeat_from_the_record),
        IN_SCRATCH(outcomes_and_the_error_come_from_the_seeds_own_data),
        IN_SCRATCH(an_algorithm_may_forbid_a_change_of_inputs),
        IN_SCRATCH(an_algorithm_that_keeps_its_answer_in_a_variable_still_runs),
        IN_SCRATCH(a_variant_that_crashes_on_new_inputs_stays_ok),
        IN_SCRATCH(a_variant_that_is_wrong_once_is_wrong_and_not_suspect),
        IN_SCRATCH(a_variant_cannot_change_the_checks_arithmetic),
        IN_SCRATCH(a_library_with_fast_math_does_not_flush_the_checks_subnormals),
        IN_SCRATCH(on_a_gpu_every_honest_launch_is_trusted_and_the_hosts_work_counts),
        IN_SCRATCH(on_a_gpu_answers_that_are_kept_or_made_in_a_hook_are_suspect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
