// Sorts 32-bit integers. The check is exact, against a radix sort of its own.
#include "sort.h"

static bool declare(sl_problem *problem) {
    int64_t count = problem->width;
    problem->buffers[KEYS] = (sl_buffer){"keys", SL_INPUT, SL_INT32, count};
    problem->buffers[SORTED] = (sl_buffer){"the sorted keys", SL_OUTPUT, SL_INT32, count};
    problem->buffers[EXPECTED] = (sl_buffer){"the expected order", SL_REFERENCE, SL_INT32, count};
    problem->buffers[HALFWAY] = (sl_buffer){"the check's workspace", SL_PRIVATE, SL_INT32, count};
    problem->bytes = 2 * sizeof(int32_t) * (double)count;
    return true;
}

static void fill(sl_problem *problem) {
    double bound = ldexp(1, (int)sl_param_integer(problem, "bits") - 1);
    sl_fill_uniform(problem, KEYS, -bound, bound);
}

// With the sign turned over, negative keys come first.
static uint8_t byte_of(int32_t key, int byte) {
    return (uint8_t)(((uint32_t)key ^ 0x80000000u) >> 8 * byte);
}

static void sort_by_byte(const int32_t *from, int32_t *to, int64_t count, int byte) {
    int64_t starts[UINT8_MAX + 2] = {0};
    for (int64_t i = 0; i < count; i++)
        starts[byte_of(from[i], byte) + 1]++;
    for (int value = 0; value < UINT8_MAX; value++)
        starts[value + 1] += starts[value];
    for (int64_t i = 0; i < count; i++)
        to[starts[byte_of(from[i], byte)]++] = from[i];
}

static void reference(sl_problem *problem) {
    static const int route[] = {KEYS, HALFWAY, EXPECTED, HALFWAY, EXPECTED};
    const sl_buffer *buffers = problem->buffers;
    for (int byte = 0; byte < 4; byte++)
        sort_by_byte(buffers[route[byte]].data, buffers[route[byte + 1]].data, problem->width, byte);
}

static const sl_param params[] = {
    {"bits", SL_INTEGER, "32", "the random bits of a key; with few, many keys are equal", 1, 32}, {0}};

SL_ALGORITHM(.summary = "Sorting of 32-bit integers", .size_help = "the number of keys", .dimensions = 1,
             .sizes = "1e4,1e5,1e6",
             .awkward = "sizes=1,2,3,31,65,257,1024,20011; sizes=777 bits=1,4; sizes=140009 bits=2,9,19",
             .params = params, .declare = declare, .fill = fill, .reference = reference,
             .check = sl_check_exactly, .needs_all_flops = true);
