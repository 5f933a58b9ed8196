// `speedlab tune`, on a variant whose best configuration is known, timed by the fake clock.
#include "support/support.h"

TEST(the_usual_candidates_find_the_best_for_each_size) {
    outcome result = ON_FAKE_CLOCK("tune", "valley", "--set", "sizes=16,32");
    expect_status(result, 0);
    expect_contains(result.out,
                    "serial/slope 16: 100 configurations, 10 skipped\n  winner   block=128 tile=16 ");
    expect_contains(result.out, "default  block=256 tile=8 ");
    expect_contains(result.out, "x over the default");
    const cJSON *rows = read_csv("reports/valley-tune/tune.csv");
    ROW(rows, "size", "32", "place", "winner", "block", "128", "tile", "32");
    assert_true(COUNT_ROWS(rows, "size", "32", "place", "first heat") >= 80);
    expect_contains(sl_text(ROW(rows, "size", "16", "block", "1024", "tile", "8"), "reason"),
                    "no block of 1024");
}

TEST(the_written_spec_runs_just_the_winners_from_anywhere) {
    write_text("specs/data", "anything");
    write_text("specs/a.json",
               "{\"algorithm\": \"valley\", \"tile\": [2, 16, 64], \"seed\": 5, \"iterations\": 30, "
               "\"cases\": [{\"inputs\": \"data\"}, {\"sizes\": 64, \"iterations\": 36}]}");
    expect_status(ON_FAKE_CLOCK("tune", "specs/a.json", "--out", "out"), 0);
    expect_status(ON_FAKE_CLOCK("run", "out/tuned.json", "--no-report"), 0);
    const cJSON *rows = read_csv("reports/a-tuned/results.csv");
    assert_int_equal(cJSON_GetArraySize(rows), 2);
    ROW(rows, "input", "data", "tile", "16", "block", "256", "seed", "5", "samples", "30");
    ROW(rows, "size", "64", "tile", "64", "samples", "36");
}

TEST(the_defines_of_a_users_source_are_searched) {
    write_text("mine/headers/clock.h", read_text(in_checkout("tests/fake_clock/fake_clock.h")));
    write_text("mine/wait.c", "#include \"speedlab.h\"\n#include \"clock.h\"\n"
                              "static void run(sl_call *call) {\n"
                              "    pretend_to_take(WAIT * 1e-6);\n"
                              "    *(sl_real *)call->data[0] = 1;\n"
                              "}\n"
                              "SL_VARIANT(.name = \"serial/mine\", .run = run);\n");
    write_text("mine/a.json", "{\"algorithm\": \"valley\", \"sources\": \"wait.c\", \"backends\": \"mine\", "
                              "\"cflags\": \"-O1 -Iheaders\", \"defines\": {\"WAIT\": [400, 50]}}");
    outcome result = ON_FAKE_CLOCK("tune", "mine/a.json", "--out", "out");
    expect_status(result, 0);
    expect_contains(result.out, "winner   WAIT=50 ");
    expect_contains(result.out, "default  WAIT=400 ");
    expect_contains(result.out, "8.00x over the default (95% interval 8.00 to 8.00)");
    expect_contains(ON_FAKE_CLOCK("run", "out/tuned.json", "--dry-run").out,
                    "1 case\n  serial/mine 16 WAIT=50\n");
}

TEST(equal_configurations_are_tied) {
    outcome result = ON_FAKE_CLOCK("tune", "valley", "--set", "tile=8,32,65536", "--out", "out");
    expect_contains(result.out, "\n  tied     block=256 tile=");
    ROW(read_csv("out/tune.csv"), "tile", "65536", "place", "first heat");
}

// A tile of 9 is under 1% faster here.
TEST(no_gain_is_claimed_over_a_default_that_is_tied) {
    outcome result = ON_FAKE_CLOCK("tune", "valley", "--set", "sizes=4e6", "--set", "tile=9");
    expect_status(result, 0);
    expect_contains(result.out, "tied     block=256 tile=8 ");
    expect_contains(result.out, "no clear gain");
    expect_lacks(result.out, "x over the default");
}

TEST(a_block_that_cannot_launch_stays_in_its_race) {
    need_backend("cuda");
    outcome result = SPEEDLAB("tune", "matadd", "--only", "cuda/naive", "--set", "sizes=64", "--set",
                              "block_sizes=64,2048");
    expect_status(result, 0);
    expect_contains(result.out, ": 3 configurations, 1 skipped\n  winner");
}

TEST(a_wrong_answer_never_wins_and_fails_the_command) {
    outcome result = ON_FAKE_CLOCK("tune", "valley", "--set", "tile=13,16", "--out", "out");
    expect_status(result, 1);
    expect_contains(result.out, "winner   block=256 tile=16");
    expect_contains(result.out, "wrong: the answer is not 1");
    ROW(read_csv("out/tune.csv"), "tile", "13", "status", "wrong", "compute_s", "");
}

// No core adds 250,000 elements in 3 µs.
TEST(a_suspect_configuration_never_wins) {
    write_text("clock.h", read_text(in_checkout("tests/fake_clock/fake_clock.h")));
    write_text("mine.c", "#include \"matadd.h\"\n#include \"clock.h\"\n"
                         "static void run(sl_call *call) {\n"
                         "    const sl_real *a = call->data[A], *b = call->data[B];\n"
                         "    for (int64_t i = 0; i < call->rows * call->width; i++)\n"
                         "        ((sl_real *)call->data[C])[i] = a[i] + b[i];\n"
                         "    pretend_to_take(call->first ? 1e-3 : WAIT * 1e-9);\n"
                         "}\n"
                         "SL_VARIANT(.name = \"serial/mine\", .run = run);\n");
    write_text("a.json", "{\"algorithm\": \"matadd\", \"sources\": \"mine.c\", \"backends\": \"mine\", "
                         "\"sizes\": 500, \"defines\": {\"WAIT\": [800000, 3000, 400000]}}");
    outcome result = ON_FAKE_CLOCK("tune", "a.json", "--out", "out");
    expect_status(result, 0);
    expect_contains(result.out, "winner   WAIT=400000 ");
    expect_contains(result.out, "suspect  WAIT=3000 ");
    const cJSON *row = ROW(read_csv("out/tune.csv"), "WAIT", "3000", "status", "ok", "place", "suspect");
    expect_within(cell_number(row, "compute_s"), 3e-6, 1e-9);
    expect_contains(sl_text(row, "suspect"), "skip work");
    result = ON_FAKE_CLOCK("tune", "a.json", "--out", "out", "--set", "defines.WAIT=3000,400000");
    expect_contains(result.out, "winner   WAIT=400000 ");
    expect_lacks(result.out, "gain");
    expect_status(ON_FAKE_CLOCK("tune", "a.json", "--out", "out", "--set", "defines.WAIT=3000,4000"), 1);
}

TEST(an_earlier_result_moves_to_history) {
    write_text("out/tuned.json", "earlier");
    expect_status(ON_FAKE_CLOCK("tune", "valley", "--set", "tile=16", "--out", "out"), 0);
    assert_string_equal(read_text("out/history/earlier/tuned.json"), "earlier");
}

TEST(nothing_to_tune_is_said_before_anything_runs) {
    outcome result = ON_FAKE_CLOCK("tune", "faulty", "--only", "serial");
    expect_status(result, 2);
    expect_contains(result.err, "nothing to tune");
    result = ON_FAKE_CLOCK("tune", "valley", "--set", "sizes=1e14", "--only", "slpoe");
    expect_status(result, 2);
    expect_contains(result.err, "did you mean \"slope\"");
    assert_false(sl_exists("reports"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(the_usual_candidates_find_the_best_for_each_size),
        IN_SCRATCH(the_written_spec_runs_just_the_winners_from_anywhere),
        IN_SCRATCH(the_defines_of_a_users_source_are_searched),
        IN_SCRATCH(equal_configurations_are_tied),
        IN_SCRATCH(no_gain_is_claimed_over_a_default_that_is_tied),
        IN_SCRATCH(a_block_that_cannot_launch_stays_in_its_race),
        IN_SCRATCH(a_wrong_answer_never_wins_and_fails_the_command),
        IN_SCRATCH(a_suspect_configuration_never_wins),
        IN_SCRATCH(an_earlier_result_moves_to_history),
        IN_SCRATCH(nothing_to_tune_is_said_before_anything_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
