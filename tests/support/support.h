// What the tests share: running speedlab as a user does, in a scratch folder, and reading what it wrote.
// Everything that these return lasts until the test ends.
#ifndef SL_TESTS_SUPPORT_H
#define SL_TESTS_SUPPORT_H

#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/machine.h"
#include "system/files.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <cmocka.h>

// A test that starts in an empty folder of its own, with the broken algorithms of tests/algos in reach.
int enter_scratch(void **state);
int leave_scratch(void **state);
#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
#define TEST(name) static void name(__attribute__((unused)) void **state)

typedef struct {
    int status; // the exit status, or 128 plus the signal
    const char *out, *err;
} outcome;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
pid_t start_program(const char *const *words);
outcome finish_program(pid_t process);
const char *speedlab_path(void);
#define PROGRAM(...) finish_program(start_program(WORDS(__VA_ARGS__)))
#define SPEEDLAB(...) PROGRAM(speedlab_path(), __VA_ARGS__)
// The same with a worker whose samples take exactly as long as the variant says (tests/fake_clock).
#define ON_FAKE_CLOCK(...) PROGRAM(keep_text(sl_own_path("tests/fake_clock/bin/speedlab")), __VA_ARGS__)

// These show what was printed when they fail.
void expect_status_at(outcome result, int status, const char *file, int line);
void expect_text_at(const char *text, const char *part, bool present, const char *file, int line);
void expect_within_at(double found, double wanted, double within, const char *file, int line);
#define expect_status(result, status) expect_status_at(result, status, __FILE__, __LINE__)
#define expect_contains(text, part) expect_text_at(text, part, true, __FILE__, __LINE__)
#define expect_lacks(text, part) expect_text_at(text, part, false, __FILE__, __LINE__)
// In place of cmocka's assert_float_equal, which passes a NaN, and so an empty cell.
#define expect_within(found, wanted, within) expect_within_at(found, wanted, within, __FILE__, __LINE__)
#define expect_near(found, wanted) expect_within(found, wanted, 1e-3 * fabs((double)(wanted)))

sl_pool *test_pool(void);
char *keep_text(char *allocated);
cJSON *keep_json(cJSON *value);
void write_text(const char *path, const char *text);
const char *read_text(const char *path);
cJSON *list_folder(const char *path);          // the names in it, sorted
const char *in_checkout(const char *relative); // the absolute path of a file of the project

bool has_text(const cJSON *array, const char *text);

// A CSV file as an array of objects whose values are all text.
const cJSON *read_csv(const char *path);
// The one row that has these cells: ROW(rows, "backend", "serial", "size", "10").
const cJSON *only_row(const cJSON *rows, const char *const *cells);
int count_rows(const cJSON *rows, const char *const *cells);
#define ROW(rows, ...) only_row(rows, WORDS(__VA_ARGS__))
#define COUNT_ROWS(rows, ...) count_rows(rows, WORDS(__VA_ARGS__))
double cell_number(const cJSON *row, const char *column); // NaN if it is empty

// Skips the test unless the back end can run. Under `make test-gpu`, a missing GPU fails it instead.
void need_backend(const char *backend);
void need_program(const char *name);
const sl_probe *probe_of(const char *backend);

#endif
