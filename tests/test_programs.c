// Programs: their cases, builds, figures and checks, and the ways in which they go wrong.
#include "programs/figures.h"
#include "stats/effort.h"
#include "support/support.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void need_patterns(void) {
    if (!sl_check_pattern("a", &(sl_error){0}))
        skip();
}

// In `keys`, ' stands for JSON's quote.
static void write_spec(const char *keys) {
    if (strstr(keys, "'metrics'") || strstr(keys, "'check'"))
        need_patterns();
    char *text = keep_text(sl_format("{%s}", keys));
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_text("spec.json", text);
}

static outcome run_spec(const char *keys) {
    write_spec(keys);
    return SPEEDLAB("run", "spec.json", "--no-report", "--out", "out");
}

static const cJSON *run_once(const char *keys, int status) {
    expect_status(run_spec(keep_text(sl_format("'iterations': 1, 'warmup': 0, %s", keys))), status);
    return read_csv("out/results.csv");
}

static const char *reason_of(const cJSON *rows, const char *column, const char *value, const char *status) {
    return sl_text(ROW(rows, column, value, "status", status), "reason");
}

TEST(a_list_multiplies_only_the_commands_that_use_it) {
    const cJSON *rows =
        run_once("'command': {'a': 'true {n} {Size}', 'b': {'command': 'true', 'env': {'E': ['x', 'y']}}},"
                 "'params': {'n': '1:4:x2', 'Size': [10, '3x4'], 'pair': '0,1'}",
                 0);
    assert_int_equal(COUNT_ROWS(rows, "backend", "program", "variant", "a", "checked", "false"), 6);
    ROW(rows, "variant", "a", "n", "4", "size", "3x4", "E", "");
    ROW(rows, "variant", "b", "n", "", "size", "", "E", "y");
    assert_int_equal(cJSON_GetArraySize(rows), 8);
}

TEST(values_variables_and_threads_reach_the_program) {
    run_once(
        "'command': 'echo {v} $A $B $OMP_NUM_THREADS >> seen', 'params': {'v': ['0,1', '1:2', '007', 1e6]},"
        "'env': {'A': 'is-{v}', 'B': 3}, 'threads': 2",
        0);
    assert_string_equal(read_text("seen"),
                        "0,1 is-0,1 3 2\n1:2 is-1:2 3 2\n007 is-007 3 2\n1000000 is-1000000 3 2\n");
}

TEST(numbers_in_any_spelling_are_problems_and_reach_the_program_as_typed) {
    outcome result =
        run_spec("'command': 'echo {n} >> seen', 'params': {'n': [5, '1e3']}, 'iterations': 1, 'warmup': 0");
    expect_status(result, 0);
    assert_string_equal(read_text("seen"), "5\n1e3\n");
    expect_contains(result.out, "At n 1e3");
    expect_contains(result.err, "whole numbers, write 1000");
    result = run_spec("'command': 'echo {n}', 'params': {'n': ['1e-3', '1e-6']}, 'baseline': 'n=1e-6', "
                      "'iterations': 1, 'warmup': 0");
    expect_status(result, 0);
    expect_contains(result.out, "speed-up over");
    result = run_spec("'command': 'echo {n}', 'params': {'n': [0.5, '1.0']}, 'iterations': 1, 'warmup': 0");
    expect_contains(result.out, "At n 1.0");
    assert_null(strstr(result.err, "whole numbers"));
}

TEST(rounds_interleave_and_prepare_comes_before_every_run) {
    expect_status(run_spec("'command': ['echo a >> seen', 'echo b >> seen'], 'prepare': 'printf p >> seen',"
                           "'iterations': 4, 'rounds': 2, 'warmup': 0"),
                  0);
    assert_string_equal(read_text("seen"), "pa\npa\npb\npb\npa\npa\npb\npb\n");
}

TEST(each_build_runs_once_and_a_failed_one_costs_only_its_cases) {
    write_text("a.c", "int main(void) { return VALUE - 1; }\n");
    expect_status(
        run_spec(
            "'build': 'echo {v} >> built; cc -DVALUE={v} a.c -o {build}/a', 'command': '{build}/a {size}',"
            "'params': {'v': [1, 'oops']}, 'sizes': [1, 2], 'iterations': 2"),
        1);
    const cJSON *rows = read_csv("out/results.csv");
    assert_int_equal(COUNT_ROWS(rows, "v", "1", "status", "ok"), 2);
    expect_contains(sl_text(ROW(rows, "v", "oops", "size", "2", "status", "failed"), "reason"), "undeclared");
    assert_string_equal(read_text("built"), "1\noops\n");
}

TEST(builds_that_share_a_folder_are_each_there_for_their_own_cases) {
    outcome result = run_spec("'build': 'echo v={v} > made', 'command': 'cat made', 'params': {'v': [1, 2]},"
                              "'metrics': {'saw': 'v=(.)'}, 'iterations': 3");
    expect_contains(result.err, "share one folder");
    SL_EACH (row, read_csv("out/samples.csv"))
        assert_true(cell_number(row, "saw") == cell_number(row, "v"));
}

TEST(metrics_come_from_either_stream_a_file_or_json) {
    write_text("say.sh", "echo 'took 9 ms'; echo 'took 1.5D+00 ms,'; echo 'rate 1,500,000' >&2\n"
                         "echo '{\"runs\": [{\"t.x\": 1}, {\"t.x\": 2.5}]}'; echo 'wait: 3,25' > log\n");
    const cJSON *row = sl_first(run_once(
        "'command': 'sh say.sh', 'metrics': {'compute_s': {'match': 'took (\\\\S+) ms', 'unit': 'ms'},"
        "'rate': 'rate (\\\\S+)', 'x': {'json': 'runs[1].t.x'}, 'wait_ms': {'file': 'log', 'match': ': "
        "(.*)', 'decimal': ','}}",
        0));
    assert_true(cell_number(row, "compute_s") == 1.5e-3 && cell_number(row, "rate") == 1.5e6);
    assert_true(cell_number(row, "x") == 2.5 && cell_number(row, "wait_ms") == 3.25);
    assert_true(cell_number(row, "total_s") > 0 && cell_number(row, "max_rss_bytes") > 1e5);
    assert_true(cell_number(row, "user_s") >= 0 && cell_number(row, "system_s") >= 0);
}

TEST(a_figure_that_could_be_misread_fails_its_row) {
    const cJSON *rows =
        run_once("'command': 'echo x={v}', 'params': {'v': ['1,500', 'nan', '2e3', '', '2.5']},"
                 "'metrics': {'x': 'x=(\\\\S+)', 'whole': 'x=(\\\\d+)'}",
                 1);
    expect_contains(reason_of(rows, "v", "1,500", "failed"), "ambiguous");
    expect_contains(reason_of(rows, "v", "nan", "failed"), "no finite number");
    expect_contains(reason_of(rows, "v", "2e3", "failed"), "only a part of \"2e3\"");
    expect_contains(reason_of(rows, "v", "2.5", "failed"), "only a part of \"2.5\"");
    expect_contains(reason_of(rows, "v", "", "failed"), "no match");
}

TEST(a_file_from_before_the_run_is_not_read) {
    write_text("log", "x=1\n");
    const cJSON *rows = run_once(
        "'command': 'true', 'prepare': 'sleep 0.05', 'metrics': {'x': {'file': 'log', 'match': '=(.)'}}", 1);
    expect_contains(reason_of(rows, "variant", "true", "failed"), "did not write");
}

TEST(each_kind_of_check_can_fail) {
    const cJSON *rows =
        run_once("'command': 'echo {v}', 'params': {'v': ['OK r=1 s=2.01', 'r=1 s=2', 'OK r=5 s=2', 'OK r=0 "
                 "s=2', 'OK r=nan s=2',"
                 "'OK r=1 s=2.1', 'OK r=1 s=2 veto']}, 'check': ['OK', {'match': 'r=(\\\\S+)', 'below': 5, "
                 "'above': 0},"
                 "{'match': 's=(\\\\S+)', 'equals': 2, 'tolerance': 0.01}, {'command': 'grep -qv veto'}]",
                 1);
    ROW(rows, "v", "OK r=1 s=2.01", "status", "ok", "checked", "true");
    assert_int_equal(COUNT_ROWS(rows, "status", "wrong"), 6);
    expect_contains(reason_of(rows, "v", "OK r=5 s=2", "wrong"), "not below 5");
}

TEST(same_as_compares_number_by_number_and_leaves_out_metrics) {
    write_spec(
        "'command': {'close': 'echo t=1; echo sum  1.0000001D0 {size}', 'far': 'echo t=1; echo sum 1.1 "
        "{size}',"
        "'short': 'echo t=1; echo sum 1 # {size}', 'theirs': 'echo t=2; echo sum 1 {size}'}, 'sizes': 7,"
        "'metrics': {'t': 't=(.)'}, 'check': {'same_as': 'theirs', 'tolerance': 1e-6}, 'iterations': 1");
    expect_status(SPEEDLAB("run", "spec.json", "--only", "close,far,short", "--no-report", "--out", "out"),
                  1);
    const cJSON *rows = read_csv("out/results.csv");
    ROW(rows, "variant", "close", "status", "ok");
    expect_contains(reason_of(rows, "variant", "far", "wrong"), "\"1.1\" in place of \"1\"");
    ROW(rows, "variant", "short", "status", "wrong");
}

TEST(same_as_reads_each_commands_own_version_of_a_file) {
    const cJSON *rows =
        run_once("'command': {'bad': 'echo 2 > o', 'good': 'echo 1.0 > o', 'theirs': 'echo 1 > o'},"
                 "'check': {'same_as': 'theirs', 'file': 'o'}",
                 1);
    assert_int_equal(COUNT_ROWS(rows, "status", "ok"), 2);
    ROW(rows, "variant", "bad", "status", "wrong");
}

TEST(a_command_that_is_its_own_reference_must_agree_at_every_count_of_threads) {
    const cJSON *rows = run_once(
        "'command': 'printenv OMP_NUM_THREADS', 'threads': [1, 2], 'check': {'same_as': 'printenv'}", 1);
    ROW(rows, "threads", "1", "status", "ok");
    ROW(rows, "threads", "2", "status", "wrong");
}

TEST(a_command_that_is_its_own_reference_must_agree_across_builds_on_standard_error_too) {
    const cJSON *rows =
        run_once("'build': 'echo {cc} {size} > {build}/answer', 'command': 'cat {build}/answer >&2',"
                 "'params': {'cc': ['a', 'b'], 'size': ['S', 'L']}, 'check': {'same_as': 'cat'}",
                 1);
    assert_int_equal(COUNT_ROWS(rows, "cc", "a", "status", "ok"), 2);
    assert_int_equal(COUNT_ROWS(rows, "cc", "b", "status", "wrong"), 2);
}

static void expect_gone(const char *file) {
    pid_t id = (pid_t)strtol(read_text(file), NULL, 10);
    assert_true(id > 0);
    assert_int_not_equal(kill(id, 0), 0);
}

TEST(a_program_that_misbehaves_costs_its_row_and_leaves_nothing_behind) {
    const cJSON *rows = run_once(
        "'command': {'crashes': 'kill -SEGV $$', 'missing': './none', 'reads': 'cat', 'exits': 'seq 500; "
        "echo why >&2; exit 3',"
        "'hangs': 'setsid sleep 99 & echo $! > hung; wait', 'forks': 'setsid sleep 99 & echo $! > stray'},"
        "'cases': [{'backends': 'hangs', 'timeout': 1}, {}]",
        1);
    expect_contains(reason_of(rows, "variant", "crashes", "failed"), "signal 11");
    expect_contains(reason_of(rows, "variant", "missing", "failed"), "No such file");
    ROW(rows, "variant", "reads", "status", "ok", "suspect", "");
    ROW(rows, "variant", "hangs", "status", "timeout");
    expect_contains(sl_text(ROW(rows, "variant", "forks"), "suspect"), "left processes");
    expect_gone("hung");
    expect_gone("stray");
    const char *reason = reason_of(rows, "variant", "exits", "failed");
    expect_contains(reason, "499 | 500; its standard error ends: why");
    const char *kept = keep_text(
        sl_format("out/%.*s", (int)strcspn(strstr(reason, "output/"), ")"), strstr(reason, "output/")));
    assert_true(sl_starts_with(read_text(kept), "1\n2\n3\n"));
}

TEST(figures_at_either_end_of_a_flood_of_output_are_found) {
    ROW(run_once("'command': 'echo a=1; head -c 100000000 /dev/zero; echo b=2', 'metrics': {'a': 'a=(.)', "
                 "'b': 'b=(.)'}",
                 0),
        "a", "1", "b", "2");
}

TEST(a_faulty_spec_is_refused_before_anything_runs) {
    static const char *const faults[][2] = {
        {"'build': 'cc {flag}', 'params': {'flags': 'x'}", "did you mean {flags}"},
        {"'prepare': 'a {size}'", "\"sizes\""},
        {"'metrics': {'x': '(a'}", "regular expression"},
        {"'metrics': {'x': {'mach': 'a'}}", "did you mean \"match\""},
        {"'metrics': {'compute_s': {'match': 'a', 'unit': 'MB'}}", "unit"},
        {"'check': {'below': 1}", "needs \"match\""},
        {"'check': {'same_as': 'other'}", "unknown command"},
        {"'algorithm': 'matadd'", "keep one"},
        {"'toolchains': 'gcc'", "is for a spec with an \"algorithm\""},
        {"'params': {'n': []}", "empty list"},
        {"'prepare': 'a {n}', 'cases': [{'params': {'n': 1}}, {}]", "{n} has no value"},
    };
    for (size_t i = 0; i < SL_LENGTH(faults); i++) {
        outcome result = run_spec(keep_text(sl_format("'command': 'touch ran', %s", faults[i][0])));
        expect_status(result, 2);
        expect_contains(result.err, faults[i][1]);
    }
    assert_false(sl_exists("ran") || sl_exists("out"));
}

TEST(time_needs_no_spec_and_its_run_opens_and_resumes_without_a_command) {
#define TIME                                                                                                 \
    "time", "echo {n} {w} >> seen", "--set", "n=1:2,5", "--set", "w=[\"a,b\"]", "--set", "iterations=1",     \
        "--set", "warmup=0", "--no-report", "--out", "out"
    expect_status(SPEEDLAB(TIME, "--dry-run"), 0);
    expect_status(SPEEDLAB(TIME), 0);
    expect_status(SPEEDLAB(TIME, "--resume"), 0);
    expect_status(SPEEDLAB("report", "out", "--no-chart-files"), 0);
    assert_string_equal(read_text("seen"), "1 a,b\n2 a,b\n5 a,b\n");
    expect_status(SPEEDLAB(TIME, "--resume", "--set", "prepare=true"), 2);
    expect_contains(SPEEDLAB(TIME, "--set", "iteration=5").err, "did you mean \"iterations\"");
    expect_contains(
        SPEEDLAB("time", "a {size} {device}", "--set", "size=MINI", "--set", "device=0", "--dry-run").out,
        "size=MINI device=0");
}

TEST(tune_searches_params_and_its_winner_runs_from_anywhere) {
    write_text("cost.sh", "echo took $(( ($1 - 3) * ($1 - 3) + $W + $FIXED )) ns\n");
    write_spec("'command': 'sh cost.sh {x}', 'params': {'x': '1:5'}, 'env': {'W': [9, 1], 'FIXED': 10},"
               "'metrics': {'compute_s': 'took (.*)'}, 'iterations': 6");
    expect_status(SPEEDLAB("tune", "spec.json", "--out", "tuned"), 0);
    expect_status(SPEEDLAB("run", "tuned/tuned.json", "--no-report", "--out", "out"), 0);
    ROW(read_csv("out/results.csv"), "x", "3", "W", "1", "compute_s", "1.1e-08");
}

TEST(new_starts_a_spec_that_runs_where_it_was_typed) {
    write_text("data", "");
    expect_status(SPEEDLAB("new", "study", "--command", "head -n {size} data"), 0);
    expect_status(SPEEDLAB("run", "study", "--check", "--out", "out"), 0);
    assert_int_equal(COUNT_ROWS(read_csv("out/results.csv"), "status", "ok"), 2);
}

TEST(ranks_go_through_the_launcher) {
    run_once("'command': 'sh -c \\\"echo \\\\$N >> seen\\\"', 'ranks': [2, 3], 'launcher': 'env N={ranks}'",
             0);
    assert_string_equal(read_text("seen"), "2\n3\n");
}

TEST(the_example_gives_one_answer_on_threads_and_on_ranks) {
    need_backend("mpi");
    need_patterns();
    // The example's make would otherwise get the flags of the make that runs the tests.
    unsetenv("MAKEFLAGS");
    expect_status(
        SPEEDLAB("run", in_checkout("examples/programs"), "--check", "--set", "sizes=20", "--out", "out"), 0);
    const cJSON *rows = read_csv("out/results.csv");
    assert_int_equal(COUNT_ROWS(rows, "status", "ok", "checked", "true"), 6);
    ROW(rows, "ranks", "4");
}

TEST(long_programs_get_fewer_rounds) {
    assert_int_equal(sl_rounds_for_program(10, SL_AUTOMATIC, SL_AUTOMATIC), 6);
    assert_int_equal(sl_rounds_for_program(300, SL_AUTOMATIC, SL_AUTOMATIC), 3);
    assert_int_equal(sl_rounds_for_program(3600, SL_AUTOMATIC, SL_AUTOMATIC), 1);
    assert_int_equal(sl_rounds_for_program(3600, 4, SL_AUTOMATIC), 4);
}

TEST(a_commands_name_is_taken_letter_for_letter) {
    write_spec("'command': ['echo a', 'echo A', 'echo x/echo a'], 'iterations': 1");
    expect_status(SPEEDLAB("run", "spec.json", "--only", "echo a", "--no-report", "--out", "out"), 0);
    assert_int_equal(cJSON_GetArraySize(read_csv("out/results.csv")), 1);
    expect_status(SPEEDLAB("run", "spec.json", "--only", "echo x", "--dry-run"), 2);
}

TEST(resume_notices_a_changed_source_but_not_a_generated_one) {
#define RESUME SPEEDLAB("run", "spec.json", "--resume", "--no-report", "--out", "out")
    SL_FOR_STRING (file, SL_STRINGS("main.c", "other.c", "inc/deep/a.h", "stamp.h"))
        write_text(file, "1");
    run_once("'command': 'true', 'build': 'cat main.c >> stamp.h'", 0);
    write_text("other.c", "2");
    expect_status(RESUME, 0);
    write_text("inc/deep/a.h", "2");
    expect_contains(RESUME.err, "inc/deep/a.h has changed");
    write_text("Makefile", "all:\n");
    run_once("'command': 'true', 'build': 'make'", 0);
    write_text("other.c", "3");
    outcome result = RESUME;
    expect_status(result, 2);
    expect_contains(result.err, "other.c has changed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_list_multiplies_only_the_commands_that_use_it),
        IN_SCRATCH(values_variables_and_threads_reach_the_program),
        IN_SCRATCH(numbers_in_any_spelling_are_problems_and_reach_the_program_as_typed),
        IN_SCRATCH(rounds_interleave_and_prepare_comes_before_every_run),
        IN_SCRATCH(each_build_runs_once_and_a_failed_one_costs_only_its_cases),
        IN_SCRATCH(builds_that_share_a_folder_are_each_there_for_their_own_cases),
        IN_SCRATCH(metrics_come_from_either_stream_a_file_or_json),
        IN_SCRATCH(a_figure_that_could_be_misread_fails_its_row),
        IN_SCRATCH(a_file_from_before_the_run_is_not_read),
        IN_SCRATCH(each_kind_of_check_can_fail),
        IN_SCRATCH(same_as_compares_number_by_number_and_leaves_out_metrics),
        IN_SCRATCH(same_as_reads_each_commands_own_version_of_a_file),
        IN_SCRATCH(a_command_that_is_its_own_reference_must_agree_at_every_count_of_threads),
        IN_SCRATCH(a_command_that_is_its_own_reference_must_agree_across_builds_on_standard_error_too),
        IN_SCRATCH(a_program_that_misbehaves_costs_its_row_and_leaves_nothing_behind),
        IN_SCRATCH(figures_at_either_end_of_a_flood_of_output_are_found),
        IN_SCRATCH(a_faulty_spec_is_refused_before_anything_runs),
        IN_SCRATCH(time_needs_no_spec_and_its_run_opens_and_resumes_without_a_command),
        IN_SCRATCH(tune_searches_params_and_its_winner_runs_from_anywhere),
        IN_SCRATCH(new_starts_a_spec_that_runs_where_it_was_typed),
        IN_SCRATCH(ranks_go_through_the_launcher),
        IN_SCRATCH(the_example_gives_one_answer_on_threads_and_on_ranks),
        IN_SCRATCH(long_programs_get_fewer_rounds),
        IN_SCRATCH(a_commands_name_is_taken_letter_for_letter),
        IN_SCRATCH(resume_notices_a_changed_source_but_not_a_generated_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
