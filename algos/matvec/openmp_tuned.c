// Dot products of several rows at a time. Threads share out the rows or, where those are few, the columns.
// The limit is memory bandwidth, for one pass over A.
#include "../common/row_products.h"
#include "matvec.h"

enum { RUN_BYTES = 2000000, LINE = 64 / sizeof(sl_real) };

static void multiply(const sl_call *call, int64_t begin, int64_t end, bool past_cache) {
    matrix_part a = {(const sl_real *)call->data[A] + begin * call->width, end - begin, call->width,
                     call->width, past_cache};
    multiply_matrix(a, call->data[X], (sl_real *)call->data[Y] + begin);
}

static double bytes_of(const sl_call *call) {
    return sizeof(sl_real) * ((double)(call->rows + 1) * (double)call->width + (double)call->rows);
}

// Under four groups of rows for each thread, their shares would be uneven.
static bool splits_columns(const sl_call *call) {
    return sl_worth_threads(call, bytes_of(call)) && call->rows < (int64_t)4 * ROW_GROUP * call->threads &&
           call->width > (int64_t)16 * LINE * call->threads;
}

// Each thread's sums have cache lines of their own.
static int64_t pitch_of_sums(const sl_call *call) {
    return sl_divide_up(call->rows, LINE) * LINE;
}

static void multiply_by_columns(const sl_call *call) {
    const sl_real *a = call->data[A], *x = call->data[X];
    sl_real *y = call->data[Y], *sums = call->workspace;
    int64_t pitch = pitch_of_sums(call);
    bool past_cache = sl_outgrows_cache(call, bytes_of(call));
#pragma omp parallel for schedule(static)
    for (int part = 0; part < call->threads; part++) {
        int64_t begin = sl_cut_at(call->width, LINE, part, call->threads);
        int64_t end = sl_cut_at(call->width, LINE, part + 1, call->threads);
        multiply_rows((matrix_part){a + begin, call->rows, end - begin, call->width, past_cache}, x + begin,
                      part ? sums + part * pitch : y);
    }
    for (int part = 1; part < call->threads; part++)
        for (int64_t row = 0; row < call->rows; row++)
            y[row] += sums[part * pitch + row];
}

static size_t workspace(const sl_call *call) {
    return splits_columns(call) ? (size_t)(call->threads * pitch_of_sums(call)) * sizeof(sl_real) : 0;
}

static void run(sl_call *call) {
    int64_t group_bytes = ROW_GROUP * (int64_t)sizeof(sl_real) * call->width;
    if (splits_columns(call))
        multiply_by_columns(call);
    else
        sl_share_pass(call, call->rows, bytes_of(call), ROW_GROUP,
                      ROW_GROUP * sl_divide_up(RUN_BYTES, group_bytes), multiply);
}

SL_VARIANT(.summary = "vectors, over eight rows at a time", .workspace = workspace, .run = run);
