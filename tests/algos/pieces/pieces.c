// The problem: a field with a halo, ragged rows, an update in place, a summed output and a whole one.
#include "pieces.h"

#include <inttypes.h>

// Some rows are empty, and the later ones are much longer, so that pieces differ in size.
static int64_t items_in(int64_t row, int64_t rows) {
    return row % 4 * (2 * row > rows ? 9 : 1);
}

static bool declare(sl_problem *problem) {
    int64_t rows = problem->height, items = 0;
    for (int64_t row = 0; row < rows; row++)
        items += items_in(row, rows);
    problem->buffers[FIELD] = (sl_buffer){"field", SL_INPUT, SL_INT32, rows, COLUMNS, SL_BY_ROWS, HALO};
    problem->buffers[OFFSETS] = (sl_buffer){"offsets", SL_INPUT, SL_INT64, rows + 1};
    problem->buffers[ITEMS] =
        (sl_buffer){"items", SL_INPUT, SL_INT32, items, 1, SL_RAGGED, .offsets = OFFSETS};
    problem->buffers[BALANCE] = (sl_buffer){"balance", SL_IN_PLACE, SL_INT64, rows, 1, SL_BY_ROWS};
    problem->buffers[SUMS] = (sl_buffer){"sums", SL_OUTPUT, SL_INT64, rows, 1, SL_BY_ROWS};
    problem->buffers[TOTALS] = (sl_buffer){"totals", SL_OUTPUT, SL_INT64, BINS, 1, SL_SUMMED};
    problem->buffers[STAMP] = (sl_buffer){"stamp", SL_OUTPUT, SL_INT64, 1};
    problem->bytes = 40 * (double)rows + 4 * (double)items;
    return true;
}

static void fill(sl_problem *problem) {
    int64_t *offsets = problem->buffers[OFFSETS].data;
    for (int64_t row = 0; row < problem->height; row++)
        offsets[row + 1] = offsets[row] + items_in(row, problem->height);
    sl_fill_uniform(problem, FIELD, 1, 1e6);
    sl_fill_uniform(problem, ITEMS, 1, 1e6);
    sl_fill_uniform(problem, BALANCE, 1, 1e6);
}

static bool check(sl_problem *problem) {
    const sl_buffer *buffers = problem->buffers;
    const int32_t *field = buffers[FIELD].data, *item = buffers[ITEMS].data;
    const int64_t *sums = buffers[SUMS].data, *before = buffers[BALANCE].original,
                  *after = buffers[BALANCE].data;
    int64_t totals[BINS] = {0}, rows = problem->height;
    for (int64_t row = 0; row < rows; row++) {
        int64_t sum = 0;
        for (int64_t i = sl_max(row - HALO, 0) * COLUMNS; i < sl_min(row + HALO + 1, rows) * COLUMNS; i++)
            sum += field[i];
        for (int64_t i = 0; i < items_in(row, rows); i++)
            sum += *item++;
        if (sums[row] != sum || after[row] != before[row] + sum)
            return sl_wrong(problem, "row %" PRId64 " is wrong", row);
        totals[row % BINS] += sum;
    }
    for (int bin = 0; bin < BINS; bin++)
        if (((const int64_t *)buffers[TOTALS].data)[bin] != totals[bin])
            return sl_wrong(problem, "total %d is wrong", bin);
    sl_set_error(problem, 0);
    return *(const int64_t *)buffers[STAMP].data == 0 ||
           sl_wrong(problem, "the stamp is not the first piece's");
}

static const sl_param params[] = {
    {"cpu_overruns", SL_FLAG, "false", "whether the CPU's share writes past its workspace"}, {0}};

SL_ALGORITHM(.summary = "Every kind of buffer", .dimensions = 1, .sizes = "1000",
             .awkward = "sizes=1,2,3,5,17,1000", .params = params, .single_pass = true, .declare = declare,
             .fill = fill, .check = check);
