// The problem that the broken variants are given.
#include "faulty.h"

static bool declare(sl_problem *problem) {
    problem->buffers[X] = (sl_buffer){"x", SL_INPUT, SL_REAL, problem->size[0], 1, SL_BY_ROWS};
    problem->buffers[Y] = (sl_buffer){"y", SL_OUTPUT, SL_REAL, problem->size[0], 1, SL_BY_ROWS};
    problem->buffers[EXPECTED] = (sl_buffer){"2 x", SL_REFERENCE, SL_FLOAT64, problem->size[0]};
    problem->flops = (double)problem->size[0];
    problem->bytes = 2 * sizeof(sl_real) * problem->flops;
    return true;
}

static void fill(sl_problem *problem) {
    sl_fill_uniform(problem, X, 1, 2);
}

static void reference(sl_problem *problem) {
    for (int64_t i = 0; i < problem->size[0]; i++)
        ((double *)problem->buffers[EXPECTED].data)[i] = 2.0 * ((sl_real *)problem->buffers[X].data)[i];
}

static bool check(sl_problem *problem) {
    return sl_check_against(problem, Y, EXPECTED, 0, 0);
}

static const sl_param params[] = {
    {"fault", SL_CHOICE, "none", "what goes wrong",
     .choices = "none,crash,hang,nan,unwritten,wrong,lazy,exit,print,flood,report,scribble,launch,slow-start,"
                "overrun,underrun,copy,workspace-overrun,workspace-underrun"},
    {"microseconds", SL_NUMBER, "0", "how long to spin for each element", 0, 1e9},
    {0},
};

SL_ALGORITHM(.summary = "Doubles a vector, or fails to", .sizes = "100", .params = params,
             .single_pass = true, .declare = declare, .fill = fill, .reference = reference, .check = check);
