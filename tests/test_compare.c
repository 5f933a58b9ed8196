// `speedlab compare`, on stored runs whose times are made up, and on specs that it runs itself.
#include "results/comparison.h"
#include "support/support.h"

typedef struct {
    const char *fields; // of the case, as JSON
    const char *status;
    double seconds, spread; // the rounds lie evenly over seconds * (1 ± spread)
    double transfer;        // added to the total
    const char *suspect;
    double waited;
} made_up;

#define NAIVE "\"variant\": \"naive\""
#define TUNED "\"variant\": \"tuned\""

static void store(const char *folder, const char *cpu, int rounds, const made_up *cases) {
    SL_AUTO char *entries = sl_copy("");
    SL_AUTO char *lines = sl_copy("");
    for (int id = 0; cases[id].fields; id++) {
        const made_up *each = &cases[id];
        sl_append(&entries,
                  "%s{\"id\": \"%d\", \"case\": {%s, \"algorithm\": \"toy\", \"backend\": \"cuda\", "
                  "\"size\": \"8\"}}",
                  id ? ", " : "", id, each->fields);
        for (int round = 1; round <= rounds; round++) {
            double seconds =
                each->seconds * (1 + each->spread * (2.0 * round - 1 - rounds) / fmax(rounds - 1, 1));
            sl_append(&lines,
                      "{\"case\": \"%d\", \"round\": %d, \"status\": \"%s\", \"reason\": \"because\", "
                      "\"samples\": {\"compute\": [%g], \"total\": [%g]}",
                      id, round, each->status, seconds, seconds + each->transfer);
            sl_append(&lines, ", \"waited\": %g", each->waited);
            sl_append(&lines, each->suspect ? ", \"suspect\": \"%s\"}\n" : "}\n", each->suspect);
        }
    }
    write_text(keep_text(sl_path_from(folder, "cases.jsonl")), lines);
    write_text(keep_text(sl_path_from(folder, "run.json")),
               keep_text(sl_format(
                   "{\"format\": 1, \"spec\": {\"name\": \"toy\"}, \"algorithm\": {\"name\": \"toy\"}, "
                   "\"machine\": {\"cpu\": \"%s\"}, \"cases\": [%s]}",
                   cpu, entries)));
}

#define STORE(folder, ...) store(folder, "a CPU", 6, (const made_up[]){__VA_ARGS__, {0}})

static const cJSON *changes(outcome result, int status) {
    expect_status(result, status);
    return sl_get(keep_json(cJSON_Parse(result.out)), "changes");
}

#define COMPARE(...) SPEEDLAB("compare", "--no-report", __VA_ARGS__)
#define COMPARED(status) changes(COMPARE("old", "new", "--json"), status)

TEST(a_slowdown_fails_only_beyond_both_threshold_and_noise) {
    static const struct {
        double seconds, spread;
        const char *verdict;
    } trials[] = {
        {1.25, 0.01, "slower"}, {1.05, 0.01, "unchanged"}, {1.25, 0.3, "undecided"}, {0.5, 0.01, "faster"}};
    STORE("old", {NAIVE, "ok", 1, 0.01});
    for (size_t i = 0; i < SL_LENGTH(trials); i++) {
        STORE("new", {NAIVE, "ok", trials[i].seconds, trials[i].spread});
        const cJSON *row = ROW(COMPARED(i == 0), "verdict", trials[i].verdict);
        expect_within(sl_number(row, "ratio"), trials[i].seconds, 1e-4);
        assert_true(sl_number(row, "ratio_lo") < trials[i].seconds &&
                    trials[i].seconds < sl_number(row, "ratio_hi"));
    }
}

TEST(the_threshold_is_the_users) {
    STORE("old", {NAIVE, "ok", 1, 0.01});
    STORE("new", {NAIVE, "ok", 1.25, 0.01});
    expect_status(SPEEDLAB("compare", "old", "new/run.json", "--threshold", "30%"), 0);
    outcome result = SPEEDLAB("compare", "old", "new", "--threshold=2.5");
    expect_status(result, 1);
    expect_contains(result.out, "1.250  1.235 to 1.265    slower");
}

TEST(too_few_rounds_decide_nothing) {
    store("old", "a CPU", 3, (const made_up[]){{NAIVE, "ok", 1, 0.01}, {0}});
    store("new", "a CPU", 3, (const made_up[]){{NAIVE, "ok", 2, 0.01}, {0}});
    ROW(COMPARED(0), "verdict", "undecided");
}

TEST(a_wide_gap_is_decided_however_few_the_rounds) {
    for (int old_rounds = 1; old_rounds <= 6; old_rounds++)
        for (int new_rounds = 1; new_rounds <= 3; new_rounds++) {
            store("old", "a CPU", old_rounds, (const made_up[]){{NAIVE, "ok", 1e-5, 0.2}, {0}});
            store("new", "a CPU", new_rounds, (const made_up[]){{NAIVE, "ok", 208e-5, 0.2}, {0}});
            expect_within(sl_number(ROW(COMPARED(1), "verdict", "slower"), "ratio"), 208, 0.01);
            ROW(changes(COMPARE("new", "old", "--json"), 0), "verdict", "faster");
            expect_status(COMPARE("old", "new", "--threshold", "30000"), 0);
        }
}

TEST(waiting_for_a_core_makes_no_gap_and_hides_no_wide_one) {
    static const struct {
        const char *fields;
        double old, new;
        const char *verdict;
    } trials[] = {{NAIVE ", \"threads\": 2", 2e-6, 0.012, "undecided"},
                  {NAIVE ", \"threads\": 2", 0.01, 2.1, "slower"},
                  {NAIVE, 1e-4, 0.021, "slower"},
                  {NAIVE, 1, 3, "undecided"}};
    for (size_t i = 0; i < SL_LENGTH(trials); i++) {
        store("old", "a CPU", 1, (const made_up[]){{trials[i].fields, "ok", trials[i].old}, {0}});
        store("new", "a CPU", 1,
              (const made_up[]){{trials[i].fields, "ok", trials[i].new, .waited = 0.67}, {0}});
        ROW(COMPARED(sl_same(trials[i].verdict, "slower")), "verdict", trials[i].verdict);
    }
}

TEST(strict_also_fails_on_what_is_missing_or_undecided) {
    STORE("old", {NAIVE, "ok", 1, 0.01, 1}, {TUNED, "ok", 1, 0.01});
    expect_status(COMPARE("old", "old", "--strict"), 0);
    STORE("new", {NAIVE, "ok", 1, 0.01, 1});
    expect_status(COMPARE("old", "new"), 0);
    expect_status(COMPARE("new", "old", "--strict"), 0);
    outcome result = COMPARE("old", "new", "--strict");
    expect_status(result, 1);
    expect_contains(result.err, "1 missing from the new run, 0 undecided");
    STORE("new", {NAIVE, "ok", 1.25, 0.3, 1}, {TUNED, "ok", 1, 0.01});
    expect_status(COMPARE("old", "new"), 0);
    result = COMPARE("old", "new", "--strict");
    expect_status(result, 1);
    expect_contains(result.err, "0 missing from the new run, 1 undecided");
}

TEST(a_suspect_time_is_never_faster_but_can_be_slower) {
    STORE("old", {NAIVE, "ok", 1, 0.01});
    STORE("new", {NAIVE, "ok", 0.01, 0.01, .suspect = "it keeps its answer"});
    ROW(COMPARED(0), "verdict", "suspect", "suspect", "it keeps its answer");
    outcome result = COMPARE("old", "new", "--strict");
    expect_status(result, 1);
    expect_contains(result.out, "suspect (new is suspect: it keeps its answer)");
    expect_contains(result.err, "1 newly suspect");
    expect_status(COMPARE("new", "new", "--strict"), 0);
    STORE("old", {NAIVE, "ok", 1, 0.01, .suspect = "it keeps its answer"});
    ROW(COMPARED(0), "verdict", "suspect");
    STORE("new", {NAIVE, "ok", 2, 0.01, .suspect = "it keeps its answer"});
    ROW(COMPARED(1), "verdict", "slower");
}

TEST(slower_transfers_count_too) {
    STORE("old", {NAIVE, "ok", 1, 0.01, 1});
    STORE("new", {NAIVE, "ok", 1, 0.01, 2});
    ROW(COMPARED(1), "clock", "total", "verdict", "slower");
    ROW(COMPARED(1), "clock", "compute", "verdict", "unchanged");
}

TEST(a_case_that_is_no_longer_ok_fails) {
    STORE("old", {NAIVE, "ok", 1}, {TUNED, "ok", 1});
    for (const char *const *status = WORDS("wrong", "failed", "timeout", "skipped"); *status; status++) {
        STORE("new", {NAIVE, "ok", 1}, {TUNED, *status});
        ROW(COMPARED(1), "verdict", "no longer ok", "status", *status, "reason", "because");
        ROW(changes(COMPARE("new", "old", "--json"), 0), "verdict", "now ok");
    }
}

TEST(cases_are_paired_only_where_there_is_no_doubt) {
    STORE("old", {NAIVE ", \"block\": \"64\"", "ok", 1}, {NAIVE ", \"block\": \"128\"", "ok", 2},
          {TUNED ", \"block\": \"64\"", "ok", 3});
    STORE("new", {TUNED ", \"block\": \"256\"", "ok", 3}, {NAIVE ", \"block\": \"128\"", "ok", 2},
          {NAIVE ", \"block\": \"256\"", "ok", 9});
    const cJSON *rows = COMPARED(0);
    ROW(rows, "case", "cuda/naive 8 block=64", "verdict", "only in old");
    ROW(rows, "case", "cuda/naive 8 block=128", "verdict", "unchanged");
    ROW(rows, "case", "cuda/naive 8 block=256", "verdict", "only in new");
    ROW(rows, "case", "cuda/tuned 8 block=64 -> block=256", "verdict", "unchanged");
}

TEST(the_report_has_a_table_for_a_pull_request_and_a_chart) {
    STORE("old", {NAIVE, "ok", 1, 0.01}, {TUNED, "ok", 1});
    STORE("new", {NAIVE, "ok", 1.25, 0.01}, {TUNED, "wrong"});
    expect_status(SPEEDLAB("compare", "old", "new", "-o", "out"), 1);
    const char *markdown = read_text("out/tables/changes.md");
    expect_contains(markdown, "1 slower, 1 no longer ok");
    expect_contains(markdown,
                    "| cuda/naive 8 | compute | 1.00 s | 1.25 s | +25.0% (+23.5% to +26.5%) | **slower** |");
    expect_contains(markdown, "<sup>a</sup> because");
    ROW(read_csv("out/charts/changes.csv"), "name", "cuda/naive 8", "value", "1.25");
    expect_contains(read_text("out/index.html"), "+25.0%");

    write_text("reports", "a file in the way");
    outcome result = SPEEDLAB("compare", "old", "old");
    expect_status(result, 0);
    expect_contains(result.err, "there is no report");
    expect_status(SPEEDLAB("compare", "old", "old", "-o", "reports/x"), 1);
    expect_contains(SPEEDLAB("compare", "old", "old", "-o", "new").err, "holds a run of its own");
}

TEST(another_machine_gets_a_warning) {
    STORE("old", {NAIVE, "ok", 1});
    expect_lacks(COMPARE("old", "old").err, "warning");
    store("new", "Z80", 6, (const made_up[]){{NAIVE, "ok", 1}, {0}});
    expect_contains(COMPARE("old", "new").err, "the machines differ (cpu was a CPU, and is now Z80)");
}

TEST(what_cannot_be_compared_is_refused) {
    STORE("old", {NAIVE, "ok", 1});
    STORE("new", {NAIVE ", \"size\": \"9\"", "ok", 1});
    write_text("empty/a.json", "{\"algorithm\": \"faulty\"}");
    static const char *const trials[][3] = {{"new", "--json", "no case in common"},
                                            {"empty", "--json", "empty holds no run"},
                                            {"nowhere", "--json", "nowhere holds no run"},
                                            {"empty/a.json", "--json", "give two specs"},
                                            {"old", "old", "needs two"},
                                            {"old", "--threshold=-1", "--threshold: -1"},
                                            {"old", "--set=sizes=1", "--set is for two specs"}};
    for (size_t i = 0; i < SL_LENGTH(trials); i++) {
        outcome result = SPEEDLAB("compare", "old", trials[i][0], trials[i][1]);
        expect_status(result, 2);
        expect_contains(result.err, trials[i][2]);
    }
    expect_status(SPEEDLAB("compare", "faulty", "valley"), 2);
    assert_false(sl_exists("reports"));
}

static void write_spec(const char *path, const char *params) {
    write_text(path, keep_text(sl_format(
                         "{\"algorithm\": \"scripted\", \"iterations\": 5, \"rounds\": 1, \"params\": {%s}}",
                         params)));
}

#define COMPARE_SPECS(...) ON_FAKE_CLOCK("compare", "--json", "--no-report", __VA_ARGS__)

// Ten rounds in which a call computes for `busy` seconds on each of its cores, and sleeps for `asleep`. It
// also waits for a core, for between `least` and `most` times as long.
static const sl_results *loaded_run(const char *folder, double busy, double cores, double asleep,
                                    double least, double most) {
    STORE(folder, {NAIVE, "ok", 1});
    SL_AUTO char *lines = NULL;
    for (int round = 1; round <= 10; round++) {
        double wait = busy * (least + (most - least) * ((round * 3 + *folder) % 10) / 9),
               time = busy + asleep + wait;
        sl_append(&lines,
                  "{\"case\": \"0\", \"round\": %d, \"status\": \"ok\", \"waited\": %g, \"samples\": "
                  "{\"compute\": [%g], \"total\": [%g], \"cpu\": [%g]}}\n",
                  round, wait / time, time, time, busy * cores);
    }
    write_text(keep_text(sl_path_from(folder, "cases.jsonl")), lines);
    return sl_results_of(test_pool(), sl_run_load(test_pool(), folder, &(sl_error){0}));
}

static sl_change paired(const sl_results *old, const sl_results *new) {
    return sl_compare_results(test_pool(), old, new, (sl_comparison_rules){0.1, 1}).changes.at[0];
}

TEST(paired_rounds_leave_out_waits_only_where_other_programs_cause_them) {
    const sl_results *old = loaded_run("a", 1, 1, 0, 0.5, 4);
    expect_within(paired(old, loaded_run("f", 1.2, 1, 0, 0.5, 4)).ratio.lo, 1.2, 1e-4);
    expect_within(paired(old, loaded_run("f", 1, 1, 0.2, 0.5, 4)).ratio.lo, 1.2, 1e-4);
    assert_int_equal(paired(old, loaded_run("f", 1, 1, 0, 0.5, 4)).verdict, SL_UNCHANGED);
    assert_int_equal(paired(old, loaded_run("f", 1, 2, 0, 0.5, 4)).verdict, SL_UNDECIDED);
    assert_int_equal(paired(loaded_run("a", 1, 1, 0, 0, 0), loaded_run("f", 1, 1, 0, 0.4, 0.6)).verdict,
                     SL_SLOWER);
}

TEST(two_specs_are_run_in_alternation_and_stored) {
    write_spec("a.json", "\"seconds\": 0.25");
    write_spec("b.json", "\"seconds\": 1");
    outcome result = COMPARE_SPECS("a.json", "b.json", "--out", ".");
    expect_within(sl_number(ROW(changes(result, 1), "verdict", "slower"), "ratio"), 4, 1e-6);
    expect_contains(result.err, "b: round 2");
    ROW(read_csv("new/results.csv"), "seconds", "1", "rounds", "10", "samples", "50");
    ROW(changes(COMPARE_SPECS("b.json", "a.json", "--set", "rounds=20", "--set", "iterations=100"), 0),
        "verdict", "faster");
    ROW(changes(COMPARE_SPECS("a.json", "b.json", "--set", "rounds=3"), 1), "verdict", "slower");
    write_spec("b.json", "\"answer\": 2");
    ROW(changes(COMPARE_SPECS("a.json", "b.json"), 1), "verdict", "no longer ok");
}

TEST(only_an_undecided_case_gets_more_rounds) {
    write_spec("a.json", "\"noise\": 0.01");
    write_spec("b.json", "\"noise\": 0");
    ROW(changes(COMPARE_SPECS("a.json", "b.json", "--out", "."), 0), "verdict", "unchanged");
    ROW(read_csv("new/results.csv"), "rounds", "10", "samples", "50");
    write_spec("a.json", "\"noise\": 0.3");
    ROW(changes(COMPARE_SPECS("a.json", "b.json", "--out", "."), 0), "verdict", "undecided");
    ROW(read_csv("old/results.csv"), "rounds", "40", "samples", "200");
    ROW(read_csv("new/results.csv"), "rounds", "40", "samples", "200");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_slowdown_fails_only_beyond_both_threshold_and_noise),
        IN_SCRATCH(the_threshold_is_the_users),
        IN_SCRATCH(too_few_rounds_decide_nothing),
        IN_SCRATCH(a_wide_gap_is_decided_however_few_the_rounds),
        IN_SCRATCH(waiting_for_a_core_makes_no_gap_and_hides_no_wide_one),
        IN_SCRATCH(strict_also_fails_on_what_is_missing_or_undecided),
        IN_SCRATCH(a_suspect_time_is_never_faster_but_can_be_slower),
        IN_SCRATCH(slower_transfers_count_too),
        IN_SCRATCH(a_case_that_is_no_longer_ok_fails),
        IN_SCRATCH(cases_are_paired_only_where_there_is_no_doubt),
        IN_SCRATCH(the_report_has_a_table_for_a_pull_request_and_a_chart),
        IN_SCRATCH(another_machine_gets_a_warning),
        IN_SCRATCH(what_cannot_be_compared_is_refused),
        IN_SCRATCH(paired_rounds_leave_out_waits_only_where_other_programs_cause_them),
        IN_SCRATCH(two_specs_are_run_in_alternation_and_stored),
        IN_SCRATCH(only_an_undecided_case_gets_more_rounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
