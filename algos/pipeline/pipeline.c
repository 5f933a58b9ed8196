// m independent operations on each of l items: the problem of Zhao's model of data-parallel and task-parallel
// time. It is all integers, so the check is exact.
#include "pipeline.h"

// A multiplication and an addition for the draw, and the two sums.
static const double OPERATIONS_PER_STEP = 4;

static bool declare(sl_problem *problem) {
    pipeline_settings *settings = problem->settings;
    int operations = settings->operations = (int)sl_param_integer(problem, "operations");
    int64_t items = problem->width;
    for (int operation = 0; operation < operations; operation++) {
        int times = sl_param_is(problem, "costs", "rising") ? operation + 1 : 1;
        settings->steps[operation] = (int32_t)sl_param_integer(problem, "steps") * times;
        problem->flops += OPERATIONS_PER_STEP * settings->steps[operation] * (double)items;
    }
    problem->buffers[ITEMS] = (sl_buffer){"items", SL_INPUT, SL_UINT32, items, 1};
    problem->buffers[RESULTS] = (sl_buffer){"results", SL_OUTPUT, SL_UINT32, operations, items};
    problem->buffers[EXPECTED] = (sl_buffer){"expected results", SL_REFERENCE, SL_UINT32, operations, items};
    problem->bytes = sizeof(uint32_t) * (1.0 + operations) * (double)items;
    return true;
}

static void fill(sl_problem *problem) {
    sl_fill_uniform(problem, ITEMS, 0, 0x1p32);
}

// Items that the reference takes side by side, since each draw waits for the one before.
enum { ABREAST = 64 };

// With s for the sum of the positive draws, 2 b + c is 2 (item + s) + (~item - s), or item + s - 1.
static void sum_positive_draws(void *context, int64_t begin, int64_t end) {
    const sl_problem *problem = context;
    const pipeline_settings *settings = problem->settings;
    const uint32_t *items = problem->buffers[ITEMS].data;
    uint32_t *expected = problem->buffers[EXPECTED].data;
    for (int operation = 0; operation < settings->operations; operation++)
        for (int64_t first = begin; first < end; first += ABREAST) {
            int64_t count = sl_min(ABREAST, end - first);
            uint32_t draws[ABREAST], sums[ABREAST];
            for (int64_t i = 0; i < count; i++)
                sums[i] = (draws[i] = items[first + i]) - 1;
            for (int32_t step = 0; step < settings->steps[operation]; step++)
                for (int64_t i = 0; i < count; i++) {
                    draws[i] = pipeline_draw(draws[i], operation);
                    sums[i] += draws[i] >> 31 ? 0 : draws[i];
                }
            for (int64_t i = 0; i < count; i++)
                expected[operation * problem->width + first + i] = sums[i];
        }
}

static void reference(sl_problem *problem) {
    sl_parallel_for(problem->width, (int64_t)(problem->flops / (double)problem->width), sum_positive_draws,
                    problem);
}

static const sl_param params[] = {
    {"operations", SL_INTEGER, "4", "m, the operations that each item goes through", 1, MOST_OPERATIONS},
    {"steps", SL_INTEGER, "16", "of the first operation, for each item", 1, 1e6},
    {"costs", SL_CHOICE, "rising", "the j-th operation takes j times the first one's steps, or the same", 0,
     0, "rising,equal"},
    {0}};

static const sl_outcome outcomes[] = {
    {"nodes", "the threads or blocks that work side by side"},
    {"model_s", "Zhao's forecast of compute_s: his equation 9 for `tasks`, and otherwise his equation 4"},
    {0}};

SL_ALGORITHM(.summary = "m operations on l items, data-parallel and task-parallel",
             .size_help = "l, the number of items", .dimensions = 1, .sizes = "4096,262144",
             .awkward = "sizes=1,2,1025,70001; sizes=257 operations=1,3,9 steps=1,5 costs=equal",
             .params = params, .outcomes = outcomes, .settings_size = sizeof(pipeline_settings),
             .declare = declare, .fill = fill, .reference = reference, .check = sl_check_exactly);
