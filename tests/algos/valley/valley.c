// A problem for `tune`, whose best configuration is known. The answer is one number: 1.
#include "speedlab.h"

static bool declare(sl_problem *problem) {
    if (problem->input_count)
        sl_set_size(problem, 16, 0);
    problem->buffers[0] = (sl_buffer){"one", SL_OUTPUT, SL_REAL, 1, 1};
    problem->flops = (double)problem->size[0];
    return true;
}

static bool check(sl_problem *problem) {
    sl_set_error(problem, 0);
    return *(sl_real *)problem->buffers[0].data == 1 || sl_wrong(problem, "the answer is not 1");
}

SL_ALGORITHM(.summary = "Is fastest when the tile equals the size, in blocks of 128", .sizes = "16",
             .min_inputs = 1, .max_inputs = 1, .declare = declare, .check = check);
