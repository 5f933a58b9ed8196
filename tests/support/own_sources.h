// Writes and runs a user's variants of matadd.
#ifndef SL_TESTS_OWN_SOURCES_H
#define SL_TESTS_OWN_SOURCES_H

#include "support/support.h"

#define RUN(spec, ...) SPEEDLAB("run", spec, "--out", "out", "--no-report", "--check", __VA_ARGS__)
#define RESULTS read_csv("out/results.csv")

static const char *const LOOP = "for (int64_t i = 0; i < call->rows * call->width; i++) c[i] = a[i] + b[i]";

// A variant of matadd whose `run` has `body` on line 4.
static inline void write_variant(const char *path, const char *before, const char *body, const char *fields) {
    write_text(path,
               keep_text(sl_format(
                   "#include \"matadd.h\"\n%s\n"
                   "static inline void run(sl_call *call) { sl_real *a = call->data[A], *b = call->data[B], "
                   "*c = call->data[C]; (void)a, (void)b, (void)c;\n%s;\n}\nSL_VARIANT(%s.run = run);\n",
                   before, body, fields)));
}

static inline outcome run_spec(const char *keys) {
    write_text("spec.json",
               keep_text(sl_format("{\"algorithm\": \"matadd\", \"backends\": \"serial\", \"sizes\": 9,"
                                   "\"iterations\": 1, \"warmup\": 0, %s}",
                                   keys)));
    return RUN("spec.json", "--set", "sizes=9", "--set", "precision=f32");
}

static inline void expect_row(const char *variant, const char *status, const char *reason) {
    const cJSON *row = ROW(RESULTS, "variant", variant);
    expect_contains(sl_text(row, "reason"), reason);
    assert_string_equal(sl_text(row, "status"), status);
}

#endif
