// What the worker does for any algorithm: its files, its declaration, its check and its outcomes.
#include "support/support.h"

#include "problem/problem.h"

TEST(an_algorithm_may_have_many_files_and_outcomes) {
    enum { MANY = 40 };
    sl_outcome outcomes[MANY + 1] = {0};
    SL_LOCAL_POOL(pool);
    sl_case c = sl_empty_case();
    for (int i = 0; i < MANY; i++) {
        outcomes[i].name = keep_text(sl_format("%d", i));
        sl_strings_add(pool, &c.inputs, outcomes[i].name);
    }
    sl_algorithm algorithm = {.name = "many", .outcomes = outcomes};
    sl_problem *problem = sl_problem_new(&algorithm, &c);
    assert_int_equal(problem->input_count, MANY);
    assert_string_equal(problem->inputs[MANY - 1], "39");
    assert_true(isnan(sl_get_outcome(problem, "39")));
    sl_set_outcome(problem, "39", 7);
    assert_true(sl_get_outcome(problem, "39") == 7);
    sl_problem_free(problem);
}

static sl_buffer declared[3];

static bool declare(sl_problem *problem) {
    for (size_t i = 0; i < SL_LENGTH(declared); i++)
        problem->buffers[i] = declared[i];
    return true;
}

static bool check(sl_problem *problem) {
    return sl_check_against(problem, 0, 1, 0, 1e-6);
}

static const sl_algorithm AS_DECLARED = {.name = "declared", .declare = declare, .check = check};

// Why a problem of five rows is refused with these two further buffers, or "".
static const char *refusal_of(sl_buffer second, sl_buffer third) {
    declared[0] = (sl_buffer){"y", SL_OUTPUT, SL_FLOAT64, 5, 1, SL_BY_ROWS};
    declared[1] = second;
    declared[2] = third;
    sl_error error = {0};
    sl_problem_for(&AS_DECLARED, &(sl_case){0}, &error);
    sl_problem_forget();
    return keep_text(sl_copy(error.text));
}

TEST(buffers_that_could_not_be_split_are_refused) {
    sl_buffer offsets = {"offsets", SL_INPUT, SL_INT64, 6};
    sl_buffer items = {"items", SL_INPUT, SL_INT32, 9, 1, SL_RAGGED, .offsets = 1};
    assert_string_equal(refusal_of(offsets, items), "");
    expect_contains(refusal_of((sl_buffer){"narrow", SL_INPUT, SL_INT32, 6}, items), "items is ragged");
    expect_contains(refusal_of((sl_buffer){"short", SL_INPUT, SL_INT64, 5}, items), "items is ragged");
    items.offsets = SL_MAX_BUFFERS;
    expect_contains(refusal_of(offsets, items), "items is ragged");
    expect_contains(refusal_of(offsets, (sl_buffer){"x", SL_INPUT, SL_INT32, 5, 1, SL_BY_ROWS, -1}),
                    "halo of x");
}

TEST(a_reference_that_overflowed_lets_no_answer_pass) {
    sl_problem *problem = sl_problem_new(&AS_DECLARED, &(sl_case){0});
    sl_problem view = *problem;
    double answer = 1, expected = 1;
    view.buffers[0] = (sl_buffer){"y", SL_OUTPUT, SL_FLOAT64, 1, 1, .data = &answer};
    view.buffers[1] = (sl_buffer){"exact", SL_REFERENCE, SL_FLOAT64, 1, 1, .data = &expected};
    assert_true(check(&view));
    expected = INFINITY;
    assert_false(check(&view));
    sl_problem_free(problem);
}

TEST(a_time_for_each_iteration_follows_from_the_median) {
    expect_status(SPEEDLAB("run", "bicgstab", "--only", "serial", "--out", "out", "--no-report", "--set",
                           "sizes=20,30,40,50", "--set", "rounds=1", "--set", "iterations=9"),
                  0);
    const cJSON *rows = read_csv("out/results.csv");
    assert_int_equal(cJSON_GetArraySize(rows), 4);
    SL_EACH (row, rows) {
        double whole = cell_number(row, "iteration_s") * cell_number(row, "solver_iterations");
        expect_within(whole / cell_number(row, "compute_s"), 1, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(an_algorithm_may_have_many_files_and_outcomes),
        IN_SCRATCH(buffers_that_could_not_be_split_are_refused),
        IN_SCRATCH(a_reference_that_overflowed_lets_no_answer_pass),
        IN_SCRATCH(a_time_for_each_iteration_follows_from_the_median),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
