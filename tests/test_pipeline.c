// pipeline computes its definition in every mode, and forecasts by Zhao's two equations.
#include "support/in_process.h"

#include <dlfcn.h>

enum { ITEMS, RESULTS };

static sl_job job;

// In 64 bits, and with the sum of the positive draws kept apart.
static uint32_t by_definition(uint32_t item, int operation, int steps) {
    uint64_t draw = item, sum = 0;
    while (steps-- > 0) {
        draw = (1664525 * draw + 2 * (uint64_t)operation + 1) % (1ULL << 32);
        sum += draw < 1ULL << 31 ? draw : 0;
    }
    return (uint32_t)(item + sum - 1);
}

TEST(every_mode_gives_each_operations_result_for_each_item) {
    for (const char *const *variant =
             WORDS("serial/naive", "openmp/tasks", "openmp/data", "openmp/branchless");
         *variant; variant++) {
        assert_true(declare_job(&job, "pipeline", *variant, "37", "steps=5"));
        prepare_job(&job);
        run_job(&job);
        const uint32_t *items = job.call.data[ITEMS];
        uint32_t *results = job.call.data[RESULTS];
        for (int i = 0; i < 4 * 37; i++)
            assert_int_equal(results[i], by_definition(items[i % 37], i / 37, 5 * (i / 37 + 1)));
        assert_true(passes_check(&job));
        results[4 * 37 - 1]++;
        assert_false(passes_check(&job));
    }
}

// Of the problem's module, which the job has loaded.
static void *model_function(const char *name) {
    void *module =
        dlopen(keep_text(sl_own_path("lib/speedlab/algos/pipeline/f32/problem.so")), RTLD_NOW | RTLD_NOLOAD);
    void *function = module ? dlsym(module, name) : NULL;
    assert_non_null(function);
    return function;
}

// An item takes 1, 4, 2 and 3 microseconds in the four operations.
static double made_up_trial(const sl_call *call, int operation, int64_t count) {
    (void)call;
    return (const double[]){1e-6, 4e-6, 2e-6, 3e-6}[operation] * (double)count;
}

TEST(the_forecasts_are_equations_4_and_9) {
    assert_true(declare_job(&job, "pipeline", "serial/naive", "1000", NULL));
    prepare_job(&job);
    job.call.first = true;
    const void *(*measure)(const sl_call *, __typeof__(made_up_trial) *, int64_t, int64_t) =
        model_function("pipeline_measure_costs");
    void (*by_data)(const sl_call *, const void *, int) = model_function("pipeline_forecast_by_data");
    void (*by_task)(const sl_call *, const void *) = model_function("pipeline_forecast_by_task");
    const void *costs = measure(&job.call, made_up_trial, 1, 4096);
    by_data(&job.call, costs, 8);
    expect_within(sl_get_outcome(job.problem, "model_s"), 1000.0 / 8 * 10e-6, 1e-9);
    by_task(&job.call, costs);
    expect_within(sl_get_outcome(job.problem, "model_s"), 1000 * 4e-6, 1e-9);
    expect_within(sl_get_outcome(job.problem, "nodes"), 4, 0);
}

TEST(equation_9_is_left_out_with_fewer_threads_than_operations) {
    expect_status(SPEEDLAB("run", "pipeline", "--only", "openmp/tasks", "--no-report", "--out", "out",
                           "--set", "sizes=100", "--set", "threads=2", "--set", "operations=2,3", "--set",
                           "iterations=1", "--set", "rounds=1"),
                  0);
    const cJSON *rows = read_csv("out/results.csv");
    assert_true(cell_number(ROW(rows, "operations", "2"), "model_s") > 0);
    assert_true(isnan(cell_number(ROW(rows, "operations", "3"), "model_s")));
    expect_contains(sl_text(ROW(rows, "operations", "3"), "note"), "a thread for each operation");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(every_mode_gives_each_operations_result_for_each_item),
        IN_SCRATCH(the_forecasts_are_equations_4_and_9),
        IN_SCRATCH(equation_9_is_left_out_with_fewer_threads_than_operations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
