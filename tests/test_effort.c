// What the driver adds to a plan or leaves out of it as times come in, and what it remembers of a fault.
#include "support/reports.h"

#include <string.h>
#include <unistd.h>

#define RUN "run", "a.json", "--out", "out", "--no-report"

// A variant of "valley", whose work is its size, with `body` before it writes the answer.
static void write_variant(const char *body, const char *keys) {
    write_text("clock.h", read_text(in_checkout("tests/fake_clock/fake_clock.h")));
    write_text("mine.c", keep_text(sl_format("#include \"speedlab.h\"\n#include \"clock.h\"\n"
                                             "#include <stdlib.h>\n#include <unistd.h>\n"
                                             "static void run(sl_call *call) {\n"
                                             "    double work = call->problem->flops, answer = 1;\n"
                                             "    (void)work;\n    %s\n"
                                             "    *(sl_real *)call->data[0] = (sl_real)answer;\n}\n"
                                             "SL_VARIANT(.name = \"serial/mine\", .run = run);\n",
                                             body)));
    char *spec = sl_format("{'algorithm': 'valley', 'sources': 'mine.c', 'backends': 'mine', %s}", keys);
    write_text("a.json", keep_text(sl_json_line(json_of(keep_text(spec)))));
}

static const cJSON *rows_of(outcome result, int status) {
    expect_status(result, status);
    return read_csv("out/results.csv");
}

// The first worker finds the file, and is slow throughout.
static const char *const ONE_SLOW_ROUND = "static int slow = -1; slow = slow < 0 ? !unlink(\"busy\") : slow;"
                                          "pretend_to_take(slow ? 12e-3 : 37e-6);";

TEST(a_disturbed_round_is_outvoted_by_further_ones) {
    write_variant(ONE_SLOW_ROUND, "'sizes': 1");
    ROW(rows_of(ON_FAKE_CLOCK(RUN), 0), "rounds", "6");
    write_text("busy", "");
    outcome result = ON_FAKE_CLOCK(RUN);
    expect_within(cell_number(ROW(rows_of(result, 0), "rounds", "9"), "compute_hi_s"), 37e-6, 1e-9);
    expect_lacks(result.out, "doubtful");

    char *journal = keep_text(sl_copy(read_text("out/cases.jsonl"))), *end = journal;
    for (int line = 0; line < 6; line++)
        end = strchr(end, '\n') + 1;
    *end = '\0';
    write_text("out/cases.jsonl", journal);
    ROW(rows_of(ON_FAKE_CLOCK(RUN, "--resume"), 0), "rounds", "9");
    ROW(rows_of(ON_FAKE_CLOCK(RUN, "--resume"), 0), "rounds", "9");
}

TEST(the_specs_counts_hold_and_the_cell_is_marked_instead) {
    write_variant(ONE_SLOW_ROUND, "'sizes': 1");
    write_text("busy", "");
    outcome result = ON_FAKE_CLOCK(RUN, "--set", "rounds=2");
    ROW(rows_of(result, 0), "rounds", "2");
    expect_contains(result.out, "[a] (doubtful)");
    expect_contains(result.out, "[a] doubtful: its rounds disagree, from 37.0 µs to 12.0 ms");
    write_text("busy", "");
    ROW(rows_of(ON_FAKE_CLOCK(RUN, "--set", "iterations=12"), 0), "rounds", "6", "samples", "12");
}

TEST(rounds_that_never_agree_come_to_an_end) {
    outcome result = ON_FAKE_CLOCK("run", "scripted", "--out", "out", "--no-report", "--set", "noise=0.5");
    ROW(rows_of(result, 0), "rounds", "18");
    expect_contains(result.out, "(doubtful)");
    expect_contains(result.err, "--set rounds=36");
}

TEST(a_fixed_cost_gets_no_quick_case_skipped) {
    write_variant("pretend_to_take(0.025 + 1e-12 * work);", "'rounds': 1");
    for (const char *const *sizes = WORDS("sizes=10,1e9", "sizes=10,20,2e9"); *sizes; sizes++)
        assert_int_equal(COUNT_ROWS(rows_of(ON_FAKE_CLOCK(RUN, "--set", *sizes), 0), "status", "skipped"), 0);
}

TEST(a_time_that_follows_the_work_gets_a_hopeless_case_skipped_untried) {
    write_variant("if (work > 1e5) abort(); pretend_to_take(1e-5 * work);",
                  "'rounds': 1, 'sizes': [1e3, 1e4, 1e9]");
    const cJSON *row = ROW(rows_of(ON_FAKE_CLOCK(RUN), 0), "status", "skipped");
    expect_contains(sl_text(row, "reason"), "far over the time-out of 120 s");
}

TEST(a_case_that_fails_its_trial_is_skipped_and_larger_ones_get_none) {
    write_variant("if (work > 1.5e9) abort(); if (work > 1e6) pause(); pretend_to_take(0.05);",
                  "'rounds': 1, 'timeout': 20, 'sizes': [1e6, 1e9, 2e9]");
    const cJSON *rows = rows_of(ON_FAKE_CLOCK(RUN), 0);
    assert_int_equal(COUNT_ROWS(rows, "status", "skipped"), 2);
    expect_contains(read_text("out/results.csv"), "far over the time-out of 20 s");
}

TEST(a_case_that_was_once_wrong_stays_suspect) {
    write_variant("answer += !access(\"race\", F_OK); pretend_to_take(1e-3);", "'sizes': 1, 'rounds': 2");
    write_text("race", "");
    ROW(rows_of(ON_FAKE_CLOCK(RUN), 1), "status", "wrong", "suspect", "");
    unlink("race");
    for (int resumed = 0; resumed < 2; resumed++) {
        outcome result = ON_FAKE_CLOCK(RUN, "--resume");
        expect_contains(sl_text(ROW(rows_of(result, 0), "status", "ok"), "suspect"), "the answer is not 1");
        expect_contains(result.err, "serial/mine 1 is suspect: the same build was wrong");
    }
    unlink("out/results.csv");
    outcome result = REPORT("out");
    expect_contains(sl_text(ROW(rows_of(result, 0), "status", "ok"), "suspect"), "was wrong");
    expect_contains(result.out, "(suspect)");
    ROW(rows_of(ON_FAKE_CLOCK(RUN), 0), "status", "ok", "suspect", "");
}

TEST(a_wrong_answer_on_other_data_is_forgotten) {
    write_variant("answer += !access(\"race\", F_OK); pretend_to_take(1e-3);",
                  "'inputs': 'data', 'rounds': 1");
    write_text("data", "one");
    write_text("race", "");
    expect_status(ON_FAKE_CLOCK(RUN), 1);
    unlink("race");
    write_text("data", "two");
    ROW(rows_of(ON_FAKE_CLOCK(RUN, "--resume"), 0), "status", "ok", "suspect", "");
    ROW(rows_of(REPORT("out"), 0), "status", "ok", "suspect", "");
}

TEST(an_earlier_crash_leaves_a_warning) {
    write_variant("if (!access(\"race\", F_OK)) abort(); pretend_to_take(1e-3);", "'sizes': 1, 'rounds': 1");
    write_text("race", "");
    expect_lacks(ON_FAKE_CLOCK(RUN).err, "before --resume");
    unlink("race");
    outcome result = ON_FAKE_CLOCK(RUN, "--resume");
    ROW(rows_of(result, 0), "status", "ok", "suspect", "");
    expect_contains(result.err, "serial/mine 1 failed before --resume");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_disturbed_round_is_outvoted_by_further_ones),
        IN_SCRATCH(the_specs_counts_hold_and_the_cell_is_marked_instead),
        IN_SCRATCH(rounds_that_never_agree_come_to_an_end),
        IN_SCRATCH(a_fixed_cost_gets_no_quick_case_skipped),
        IN_SCRATCH(a_time_that_follows_the_work_gets_a_hopeless_case_skipped_untried),
        IN_SCRATCH(a_case_that_fails_its_trial_is_skipped_and_larger_ones_get_none),
        IN_SCRATCH(a_case_that_was_once_wrong_stays_suspect),
        IN_SCRATCH(a_wrong_answer_on_other_data_is_forgotten),
        IN_SCRATCH(an_earlier_crash_leaves_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
