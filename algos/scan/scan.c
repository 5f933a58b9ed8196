// The inclusive prefix sum of 32-bit integers, in 64 bits. The check takes it apart again, and is exact.
#include "scan.h"

#include <inttypes.h>

static bool declare(sl_problem *problem) {
    problem->buffers[VALUES] = (sl_buffer){"values", SL_INPUT, SL_INT32, problem->width};
    problem->buffers[SUMS] = (sl_buffer){"sums", SL_OUTPUT, SL_INT64, problem->width};
    problem->flops = (double)problem->width;
    problem->bytes = (sizeof(int32_t) + sizeof(int64_t)) * (double)problem->width;
    return true;
}

// Of both signs but mostly positive, so that the sums soon outgrow 32 bits and stay there.
static void fill(sl_problem *problem) {
    sl_fill_uniform(problem, VALUES, -0x1p30, 0x1p31);
}

static bool check(sl_problem *problem) {
    const int32_t *values = problem->buffers[VALUES].data;
    const int64_t *sums = problem->buffers[SUMS].data;
    for (int64_t i = 0; i < problem->width; i++) {
        // Unsigned, because a wrong sum may be anything.
        uint64_t before = i ? (uint64_t)sums[i - 1] : 0;
        if ((uint64_t)sums[i] - before != (uint64_t)values[i])
            return sl_wrong(problem, "sum %" PRId64 " is %" PRId64 ", and should be %" PRId64, i, sums[i],
                            (int64_t)before + values[i]);
    }
    sl_set_error(problem, 0);
    return true;
}

SL_ALGORITHM(.aliases = "prefix-sum", .summary = "Prefix sums of 32-bit integers",
             .size_help = "the number of integers", .dimensions = 1, .sizes = "1e4,1e6,1e7",
             .awkward = "sizes=1,2,3,31,257,1024,4099,8193,100003,1500007,5000011", .declare = declare,
             .fill = fill, .check = check, .needs_all_flops = true);
