// Every algorithm's check catches one spoiled element in a right answer, under each of its choices and flags.
// New algorithms are covered without a word here.
#include "support/in_process.h"

#include "problem/buffers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const SIZE = "64";

typedef enum { TOO_LARGE, TOO_SMALL, NOT_A_NUMBER, INFINITE, UNWRITTEN, FAULTS } fault;
static const char *const FAULT_NAMES[] = {"too large", "too small", "NaN", "infinite", "unwritten"};

static bool is_real(const sl_buffer *buffer) {
    return buffer->type == SL_FLOAT32 || buffer->type == SL_FLOAT64;
}

static char *element_at(const sl_buffer *buffer, const void *data, int64_t index) {
    return (char *)data + (size_t)index * sl_type_size(buffer->type);
}

// The least fault that a real number's check must see: a thousandth of a typical element.
static double least_fault(const sl_job *job, const sl_buffer *buffer) {
    // Its answer is a transform, which is only asked to be right within a pixel.
    if (sl_same(job->algorithm->name, "register"))
        return 2;
    double squares = 0;
    for (int64_t i = 0; i < sl_count(buffer); i++)
        squares += pow(sl_element(buffer->type, buffer->data, i), 2);
    return 1e-3 * sqrt(squares / (double)sl_count(buffer));
}

// An integer goes up or down by one, whatever the amount.
static void shift(const sl_buffer *buffer, int64_t index, double amount) {
    void *element = element_at(buffer, buffer->data, index);
    int step = amount < 0 ? -1 : 1;
    switch (buffer->type) {
    case SL_FLOAT32: *(float *)element += (float)amount; break;
    case SL_FLOAT64: *(double *)element += amount; break;
    case SL_UINT8: *(uint8_t *)element += step; break;
    case SL_INT32:
    case SL_UINT32: *(uint32_t *)element += step; break;
    case SL_INT64:
    case SL_UINT64: *(uint64_t *)element += step; break;
    }
}

// A poisoned integer may happen to be right, so a case has two checked calls with different poisons.
static bool passes_unwritten(const sl_job *job, const sl_buffer *buffer, int64_t index) {
    char *element = element_at(buffer, buffer->data, index);
    size_t size = sl_type_size(buffer->type);
    for (int call = 1; call <= 2; call++) {
        if (buffer->original)
            memcpy(element, element_at(buffer, buffer->original, index), size);
        else
            memset(element, sl_poison_byte(buffer->type, call), size);
        if (!passes_check(job))
            return false;
    }
    return true;
}

static bool passes_spoiled(const sl_job *job, const sl_buffer *buffer, int64_t index, fault kind) {
    char *element = element_at(buffer, buffer->data, index), right[sizeof(uint64_t)];
    memcpy(right, element, sl_type_size(buffer->type));
    const double least = least_fault(job, buffer), amounts[] = {least, -least, NAN, INFINITY};
    if (kind != UNWRITTEN)
        shift(buffer, index, amounts[kind]);
    bool passes = kind == UNWRITTEN ? passes_unwritten(job, buffer, index) : passes_check(job);
    memcpy(element, right, sl_type_size(buffer->type));
    return passes;
}

static int count_misses(const sl_job *job, const sl_buffer *buffer, const char *setting) {
    int misses = 0;
    const int64_t places[] = {0, sl_count(buffer) / 2, sl_count(buffer) - 1};
    for (size_t i = 0; i < SL_LENGTH(places); i++)
        for (fault kind = 0; kind < FAULTS; kind++) {
            bool exists = is_real(buffer) || (kind != NOT_A_NUMBER && kind != INFINITE);
            if (!exists || !passes_spoiled(job, buffer, places[i], kind))
                continue;
            print_error("%s (%s) passes although element %" PRId64 " of %s is %s\n", job->algorithm->name,
                        setting ? setting : "defaults", places[i], buffer->name, FAULT_NAMES[kind]);
            misses++;
        }
    return misses;
}

static void solve(sl_job *job, const char *algorithm, const char *setting) {
    // A tuned variant is the quickest way to a right answer; failing that, any serial one will do.
    bool found = declare_job(job, algorithm, "openmp/tuned", SIZE, setting);
    SL_LOCAL_POOL(pool);
    SL_FOR_STRING (name, sl_variant_names(pool, (sl_lookup){.algorithm = algorithm}))
        found =
            found || (sl_starts_with(name, "serial/") && declare_job(job, algorithm, name, SIZE, setting));
    if (!found)
        fail_msg("%s has no CPU variant that runs at size %s", algorithm, SIZE);
    prepare_job(job);
    run_job(job);
}

static int misses_with(const char *algorithm, const char *setting) {
    sl_job job;
    solve(&job, algorithm, setting);
    int misses = 0, outputs = 0;
    SL_EACH_BUFFER (buffer, job.problem) {
        if (!sl_buffer_is_written(buffer))
            continue;
        outputs++;
        misses += count_misses(&job, buffer, setting);
        // Or else a check that fails everything would pass this test.
        if (!passes_check(&job))
            fail_msg("%s fails a right answer: %s", algorithm, job.problem->state->error.text);
    }
    assert_int_not_equal(outputs, 0);
    return misses;
}

static int misses_with_other_values(const char *algorithm, const sl_param *param) {
    int misses = 0;
    char *rest = keep_text(sl_copy(param->kind == SL_FLAG ? "false,true" : param->choices));
    for (const char *value; (value = strsep(&rest, ","));) {
        // These two refuse the usual system, which is dense.
        const char *needed = sl_in_list(value, "ilu0,amg") ? ",system=poisson2d" : "";
        if (!sl_same(value, param->preset))
            misses += misses_with(algorithm, keep_text(sl_format("%s=%s%s", param->name, value, needed)));
    }
    return misses;
}

TEST(every_check_catches_one_spoiled_element) {
    unsetenv("SPEEDLAB_ALGORITHMS");
    SL_LOCAL_POOL(pool);
    sl_strings names = sl_algorithm_names(pool);
    assert_int_not_equal(names.count, 0);
    int misses = 0;
    SL_FOR_STRING (name, names) {
        sl_error error;
        const sl_algorithm *algorithm = sl_load_algorithm((sl_lookup){.algorithm = name}, &error);
        assert_non_null(algorithm);
        misses += misses_with(name, NULL);
        for (const sl_param *param = algorithm->params; param && param->name; param++)
            if (param->kind == SL_FLAG || param->kind == SL_CHOICE)
                misses += misses_with_other_values(name, param);
    }
    sl_problem_forget();
    assert_int_equal(misses, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_SCRATCH(every_check_catches_one_spoiled_element)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
