// Slips in a user's own algorithm are named as such, and no variant gets the blame.
#include "support/support.h"

#include <string.h>

// Runs what `new` writes, after one edit.
static outcome run_edited(const char *file, const char *old, const char *new, const char *setting) {
    expect_status(SPEEDLAB("new", "x"), 0);
    const char *text = read_text(file), *at = strstr(text, old);
    assert_non_null(at);
    write_text(file, keep_text(sl_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old))));
    return SPEEDLAB("run", "x", "--only", "serial", "--set", "sizes=100", "--set", "iterations=1", "--set",
                    setting, "--no-report", "--out", "out");
}

TEST(an_input_that_was_never_filled_gets_a_warning) {
    outcome result = run_edited("x/problem.c", "sl_fill_uniform(problem, X, -1, 1);", "", "degree=4");
    expect_status(result, 0);
    expect_contains(result.err, "input x is all zeros");
}

TEST(a_reference_that_overruns_is_blamed_itself) {
    outcome result =
        run_edited("x/problem.c", "i < problem->buffers[X]", "i <= problem->buffers[X]", "degree=4");
    expect_status(result, 1);
    expect_contains(read_text("out/results.csv"), "`reference` of x wrote outside p(x)");
}

TEST(a_missing_settings_size_is_named) {
    outcome result = run_edited("x/problem.c", ".settings_size = sizeof(settings),", "", "degree=4");
    expect_status(result, 2);
    expect_contains(result.err, "`settings_size`");
}

TEST(an_undeclared_parameter_is_the_only_cause_given) {
    outcome result = run_edited("x/problem.c", "(problem, \"degree\")", "(problem, \"deg\")", "degree=4");
    assert_int_not_equal(result.status, 0);
    const char *printed = keep_text(sl_format("%s%s", result.out, result.err));
    expect_contains(printed, "x declares no parameter \"deg\"");
    expect_lacks(printed, "crashed");
    expect_lacks(printed, "mid-case");
}

TEST(the_templates_check_is_sharp_at_its_highest_degree) {
    outcome result = run_edited("x/serial_naive.c", "y[i] = sum", "y[i] = 0.01f + sum", "degree=1000");
    expect_status(result, 1);
    assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "status", "wrong"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(an_input_that_was_never_filled_gets_a_warning),
        IN_SCRATCH(a_reference_that_overruns_is_blamed_itself),
        IN_SCRATCH(a_missing_settings_size_is_named),
        IN_SCRATCH(an_undeclared_parameter_is_the_only_cause_given),
        IN_SCRATCH(the_templates_check_is_sharp_at_its_highest_degree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
