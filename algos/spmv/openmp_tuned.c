// A vector works on several rows at once, which `prepare` has laid side by side; see slices.h. Threads share
// out entries rather than rows. The limit is memory bandwidth or, where the columns are scattered, a load
// from x for each entry, and over a large x the cache misses that can be under way.
#include "../common/prefetch.h"
#include "slices.h"

#include <assert.h>

// How far to prefetch, in entries. Gathers are slow, and what comes too early for them takes x's room in L1.
enum { AHEAD = 1024, AHEAD_OF_GATHERS = 256, AHEAD_IN_X = 64 };
enum { RUN = 1 << 17, CACHED_X = 400000 / sizeof(sl_real) };

static inline sl_vector multiply_diagonals(cursor *next, int64_t count, const sl_real *x) {
    sl_vector sums = {0};
    for (; count > 0; count--, next->vector++, next->column++) {
        __builtin_prefetch(next->vector + AHEAD / SL_LANES);
        sums += *next->vector * sl_load_vector(x + *next->column);
    }
    return sums;
}

// By single loads, since the gather instruction is slower than those on many CPUs.
static inline sl_vector gathered(const sl_real *x, const int32_t *columns) {
#define X_AT(lane, from) x[(from)[lane]]
    return (sl_vector){EACH_REAL(X_AT, columns)};
}

// Unless `last` is NULL, it prefetches x where the columns before that one will read it.
static inline sl_vector multiply_sorted(cursor *next, int64_t length, const sl_real *x, const int32_t *last) {
    sl_vector sums = {0};
    for (; length > 0; length--, next->vector++, next->column += SL_LANES) {
        __builtin_prefetch(next->vector + AHEAD_OF_GATHERS / SL_LANES);
        __builtin_prefetch(next->column + AHEAD_OF_GATHERS);
        if (last && last - next->column >= AHEAD_IN_X + SL_LANES)
            for (int lane = 0; lane < SL_LANES; lane++)
                prefetch_early(x + next->column[AHEAD_IN_X + lane]);
        sums += *next->vector * gathered(x, next->column);
    }
    return sums;
}

typedef sl_real node_vector __attribute__((vector_size(NODE_ROWS * sizeof(sl_real))));

// Two sums, so that neither waits for each addition. `last` is as above.
static inline void multiply_nodes(cursor next, int64_t count, const sl_real *x, sl_real *y,
                                  const int32_t *last) {
    const sl_real *values = (const sl_real *)next.vector;
    for (const int32_t *column = next.column; count > 0; count--) {
        const int32_t *header = column, *end = header + NODE_HEADER + header[NODE_LENGTH];
        bool prefetches = last && last - end >= AHEAD_IN_X;
        node_vector even = {0}, odd = {0}, pair[2];
        for (column += NODE_HEADER; end - column >= 2; column += 2, values += (int64_t)2 * NODE_ROWS) {
            __builtin_prefetch(values + AHEAD);
            if (prefetches)
                __builtin_prefetch(x + column[AHEAD_IN_X]);
            memcpy(&pair[0], values, sizeof *pair);
            memcpy(&pair[1], values + NODE_ROWS, sizeof *pair);
            even += pair[0] * x[column[0]];
            odd += pair[1] * x[column[1]];
        }
        if (column < end) {
            memcpy(&pair[0], values, sizeof *pair);
            even += pair[0] * x[*column++];
            values += NODE_ROWS;
        }
        even += odd;
        for (int row = 0; row < NODE_ROWS; row++)
            if (row < FEWEST_NODE_ROWS || row < header[NODE_HEIGHT])
                y[header[NODE_TOP] + row] = even[row];
    }
}

// The additions go in a tree, so that a long row does not wait for each. Unless `last` is 0, it prefetches
// the matrix, and x where the entries up to that one will read it.
SPECIALISED sl_real multiply_row(csr_rows a, int64_t row, const sl_real *x, int64_t last) {
    int64_t at = a.offsets[row], end = a.offsets[row + 1];
    sl_real sum = 0;
    if ((end - at) & 1) {
        sum = a.values[at] * x[a.columns[at]];
        at++;
    }
    if ((end - at) & 2) {
        sum += a.values[at] * x[a.columns[at]] + a.values[at + 1] * x[a.columns[at + 1]];
        at += 2;
    }
    for (; at != end; at += 4) {
        __asm__(""); // or GCC makes vectors of this loop, which are slower
        if (last > 0) {
            __builtin_prefetch(a.values + at + AHEAD);
            __builtin_prefetch(a.columns + at + AHEAD);
            prefetch_early(x + a.columns[sl_min(at + AHEAD_IN_X, last)]);
        }
        sum += (a.values[at] * x[a.columns[at]] + a.values[at + 1] * x[a.columns[at + 1]]) +
               (a.values[at + 2] * x[a.columns[at + 2]] + a.values[at + 3] * x[a.columns[at + 3]]);
    }
    return sum;
}

// Inlined, these loops would run out of registers.
__attribute__((noinline)) static void multiply_compressed(const sl_call *call, int64_t first_row,
                                                          const uint16_t *order, int64_t count,
                                                          bool prefetches) {
    csr_rows a = csr_of(call);
    const sl_real *x = call->data[X];
    sl_real *y = call->data[Y];
    int64_t last = a.offsets[call->rows] - 1;
    for (int64_t i = 0; i < count; i++) {
        int64_t row = first_row + order[i];
        y[row] = prefetches ? multiply_row(a, row, x, last) : multiply_row(a, row, x, 0);
    }
}

static void multiply_window(const sl_call *call, const sliced *a, const window *own, bool past_cache) {
    const sl_real *x = call->data[X];
    int64_t first = own->first_row, end = own[1].first_row, strays = own->strays;
    sl_real *y = (sl_real *)call->data[Y] + first;
    cursor next = start_of(a, own);
    const slice *slices = a->slices + first / SL_LANES;
    for (int64_t index = 0; strays < end - first && index < (end - first) / SL_LANES; index++)
        if (slices[index].strays != ALL_STRAY)
            sl_store_vector(y + index * SL_LANES, multiply_diagonals(&next, slices[index].diagonals, x));
    // After a few strays comes nothing that is worth prefetching.
    bool prefetches = past_cache && strays == end - first;
    const int32_t *last = call->width > CACHED_X ? start_of(a, a->windows + a->count->windows).column : NULL;
    for (int64_t at = 0; at < strays; at += SL_LANES) {
        const uint16_t *order = a->order + first + at;
        int64_t length = a->lengths[(first + at) / SL_LANES];
        if (length == LONG_ROW) {
            multiply_compressed(call, first, order, sl_min(SL_LANES, strays - at), prefetches);
            continue;
        }
        sl_real sums[SL_LANES];
        sl_store_vector(sums, multiply_sorted(&next, length, x, last));
        for (int lane = 0; lane < SL_LANES; lane++)
            y[order[lane]] = sums[lane];
    }
    multiply_nodes(next, own->nodes, x, y, last);
}

// The work is counted in entries and rows alike. Gives the first window with this much before it.
static const window *window_after(csr_rows rows, const sliced *a, int64_t work) {
    int64_t low = 0, high = a->count->windows;
    while (low < high) {
        int64_t middle = (low + high) / 2, row = a->windows[middle].first_row;
        if (rows.offsets[row] + row < work)
            low = middle + 1;
        else
            high = middle;
    }
    return a->windows + low;
}

static void multiply(const sl_call *call, int64_t begin, int64_t end, bool past_cache) {
    assert(call->workspace);
    sliced a = sliced_of(call);
    const window *stop = window_after(csr_of(call), &a, end);
    for (const window *own = window_after(csr_of(call), &a, begin); own < stop; own++)
        multiply_window(call, &a, own, past_cache);
}

static void prepare(sl_call *call) {
    assert(call->workspace);
    slice_matrix(call);
}

static size_t workspace(const sl_call *call) {
    return sliced_of(call).bytes;
}

// An entry off the diagonals takes as long as some 30 bytes from cache, so threads pay sooner than the
// matrix's size would say.
static void run(sl_call *call) {
    assert(call->workspace);
    int64_t entries = call->problem->buffers[VALUES].rows;
    double scattered = (double)(entries - sliced_of(call).count->diagonals * SL_LANES);
    double bytes = fmax(call->problem->bytes, fmin(30 * scattered, 1e6));
    sl_share_pass(call, entries + call->rows, bytes, 1, RUN, multiply);
}

SL_VARIANT(.summary = "rows side by side in vectors, along diagonals or sorted by length",
           .traits = SL_ALL_ROWS, .workspace = workspace, .run = run, .prepare = prepare);
