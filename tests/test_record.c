// Stored runs: one of each format must always open, and a damaged one gets a message.
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static const char *fixture(const char *name) {
    return read_text(in_checkout(keep_text(sl_format("tests/runs/format-1/%s", name))));
}

static void restore(void) {
    write_text("run/run.json", fixture("run.json"));
    write_text("run/cases.jsonl", fixture("cases.jsonl"));
}

// Without a PATH there is no gnuplot, which keeps this quick.
static outcome report(void) {
    return PROGRAM("env", "PATH=", speedlab_path(), "report", "run");
}

TEST(a_run_of_format_1_opens) {
    restore();
    expect_status(report(), 0);
    const cJSON *rows = read_csv("run/results.csv");
    ROW(rows, "variant", "naive", "size", "100", "status", "ok", "samples", "8", "compute_s",
        "2.4934352e-08");
    ROW(rows, "backend", "mpi", "ranks", "2", "compute_s", "1.5402883e-06", "total_s", "6.2787877e-06");
    ROW(rows, "fault", "wrong", "status", "wrong", "compute_s", "");
    ROW(rows, "fault", "crash", "status", "failed");
    ROW(rows, "fault", "hang", "status", "timeout");
    ROW(rows, "size", "100000000000000", "status", "skipped");
    expect_contains(read_text("run/index.html"), "Every status, in format 1");
    expect_status(SPEEDLAB("compare", "run", "run"), 0);
}

TEST(the_report_of_a_killed_run_says_that_rounds_are_missing) {
    restore();
    write_text("run/cases.jsonl", keep_text(sl_format("%.1000s", fixture("cases.jsonl"))));
    expect_status(report(), 0);
    expect_contains(read_text("run/index.html"), "rounds still to run");
}

TEST(a_row_that_went_wrong_late_does_not_show_the_error_of_its_sound_rounds) {
    restore();
    const cJSON *first = keep_json(cJSON_ParseWithOpts(fixture("cases.jsonl"), NULL, false));
    assert_true(sl_same(sl_text(first, "status"), "ok") && sl_number(first, "error") == 0);
    write_text("run/cases.jsonl",
               keep_text(sl_format("%s\n{\"case\": \"%s\", \"round\": 2, \"status\": \"wrong\"}\n",
                                   keep_text(sl_json_line(first)), sl_text(first, "case"))));
    expect_status(report(), 0);
    ROW(read_csv("run/results.csv"), "status", "wrong", "error", "", "compute_s", "");
}

static const char *replaced(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    assert_non_null(at);
    return keep_text(sl_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old)));
}

TEST(damage_is_refused_with_its_place) {
    static const char *const trials[][4] = {
        {"run.json", "\"format\":\t1", "\"format\": 2", "upgrade speedlab"},
        {"run.json", "{", "", "run.json is damaged"},
        {"run.json", "\"id\":", "\"di\":", "\"cases.*.id\" must be text"},
        {"run.json", "\"size\":\t\"", "\"size\": \"big", "\"cases.*.case.size\" must be a size"},
        {"cases.jsonl", "}\n", "}", "cases.jsonl: line 1 is damaged; remove it"},
        {"cases.jsonl", "\"compute\":[", "\"compute\":[null,", "must be a number"},
        {"cases.jsonl", "\"compute\":[", "\"compute\":[-", "must be a number from 0 up"},
        {"cases.jsonl", "\"round\":1", "\"round\":1e99", "\"round\" must be"},
        {"cases.jsonl", "\"status\":\"ok", "\"status\":\"OK", "\"status\" must be a status"},
        {"cases.jsonl", "\"case\":\"", "\"case\":\"x", "its case is not in run.json"},
        {"cases.jsonl", "{", "{\"pictures\":[{\"file\":\"../a.png\"}],", "a file of the run"},
    };
    for (size_t i = 0; i < SL_LENGTH(trials); i++) {
        restore();
        write_text(keep_text(sl_path_from("run", trials[i][0])),
                   replaced(fixture(trials[i][0]), trials[i][1], trials[i][2]));
        outcome result = report();
        expect_status(result, 2);
        expect_contains(result.err, trials[i][3]);
    }
}

static size_t count_values(const cJSON *value) {
    size_t count = 0;
    SL_EACH (item, value)
        count += 1 + count_values(item);
    return count;
}

static void replace_value(cJSON *holder, size_t *countdown, const char *json) {
    SL_EACH (item, holder) {
        if ((*countdown)-- > 0) {
            replace_value(item, countdown, json);
            continue;
        }
        if (item->string)
            sl_set(holder, keep_text(sl_copy(item->string)), cJSON_Parse(json));
        else
            cJSON_ReplaceItemViaPointer(holder, item, cJSON_Parse(json));
        return;
    }
}

// Such damage is still JSON, and so gets past the parser to the readers.
TEST(any_value_can_be_spoilt_without_a_crash) {
    static const char *const spoilt[] = {"null",  "-1", "0",     "1e300", "\"\"",
                                         "\"x\"", "[]", "[[1]]", "{}",    "{\"a\": []}"};
    const char *asked = getenv("SPEEDLAB_DAMAGES");
    for (uint64_t trial = 0; trial < (asked ? strtoull(asked, NULL, 10) : 30); trial++) {
        restore();
        const char *name = trial % 3 ? "run.json" : "cases.jsonl", *text = fixture(name), *rest;
        SL_AUTO_JSON cJSON *value = cJSON_ParseWithOpts(text, &rest, false);
        size_t countdown = (size_t)((double)count_values(value) * sl_random(1, 100, trial));
        replace_value(value, &countdown, spoilt[(size_t)(sl_random(1, 101, trial) * 10)]);
        write_text(keep_text(sl_path_from("run", name)),
                   keep_text(sl_format("%s%s", keep_text(sl_json_line(value)), rest)));
        outcome result = report();
        if (result.status != 0) {
            expect_contains(result.err, "speedlab: run/");
            expect_status(result, 2);
        }
        assert_in_range(SPEEDLAB("compare", "run", "run").status, 0, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_run_of_format_1_opens),
        IN_SCRATCH(the_report_of_a_killed_run_says_that_rounds_are_missing),
        IN_SCRATCH(a_row_that_went_wrong_late_does_not_show_the_error_of_its_sound_rounds),
        IN_SCRATCH(damage_is_refused_with_its_place),
        IN_SCRATCH(any_value_can_be_spoilt_without_a_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
