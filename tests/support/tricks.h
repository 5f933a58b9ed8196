// Runs the variants of tests/tricks.
#ifndef SL_TESTS_TRICKS_H
#define SL_TESTS_TRICKS_H

#include "support/support.h"

static inline const cJSON *run_keys(const char *keys, int status) {
    write_text("spec.json", keep_text(sl_format("{%s}", keys)));
    expect_status(SPEEDLAB("run", "spec.json", "--no-report", "--out", "out"), status);
    return read_csv("out/results.csv");
}

static inline const cJSON *run_tricks(const char *file, const char *keys, int status) {
    return run_keys(
        keep_text(sl_format("\"algorithm\": \"matmul\", \"sources\": \"%s/%s\", \"rounds\": 2, %s",
                            in_checkout("tests/tricks"), file, keys)),
        status);
}

static inline void expect_all_suspect(const cJSON *rows, int count, const char *reason) {
    assert_int_equal(COUNT_ROWS(rows, "status", "ok"), count);
    SL_EACH (row, rows) {
        expect_contains(sl_text(row, "suspect"), reason);
        assert_true(cell_number(row, "compute_s") > 0);
    }
}

#endif
