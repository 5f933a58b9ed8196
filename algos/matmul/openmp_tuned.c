// The layered method of Goto and van de Geijn. K is cut into slabs, and each slab of A and B is packed in the
// order in which it is read. A block of B then stays in L2, a panel of A in L1, and a patch of C in
// registers. Small and thin products go to shares.h. The limit is arithmetic: two vector multiply-adds a
// cycle on each core.
#include "shares.h"

enum { LARGE = 500 };

typedef struct {
    int64_t depth;              // of a slab
    int64_t a_panels, b_panels; // of ROWS rows, and of COLUMNS columns
    int64_t block;              // B's panels in a block
    sl_real *packed_a, *packed_b;
    size_t bytes;
} blocking;

// `tile` is a slab's depth, and a block's width in f32. Both shrink a little, so that no last one is a
// sliver.
static blocking blocking_of(const sl_call *call) {
    product p = product_of(call);
    blocking plan = {.depth = sl_divide_up(p.k, sl_divide_up(p.k, call->tile)),
                     .a_panels = sl_divide_up(p.m, ROWS),
                     .b_panels = sl_divide_up(p.n, COLUMNS)};
    int64_t widest = sl_divide_up(call->tile, VECTORS * SL_VECTOR_BYTES / 4);
    plan.block = sl_divide_up(plan.b_panels, sl_divide_up(plan.b_panels, widest));
    sl_layout layout = {call->workspace};
    plan.packed_a = sl_place(&layout, plan.a_panels * ROWS * plan.depth, sizeof(sl_real));
    plan.packed_b = sl_place(&layout, plan.b_panels * COLUMNS * plan.depth, sizeof(sl_real));
    plan.bytes = layout.used;
    return plan;
}

// Rows beyond the edge repeat the last one; their results are dropped.
static void pack_a(const sl_real *a, int64_t pitch, int64_t rows, int64_t depth, sl_real *restrict panel) {
    const sl_real *from[ROWS];
    for (int row = 0; row < ROWS; row++)
        from[row] = a + sl_min(row, rows - 1) * pitch;
    for (int64_t i = 0; i < depth; i++)
        for (int row = 0; row < ROWS; row++)
            panel[i * ROWS + row] = from[row][i];
}

static inline void multiply_step(sl_vector sums[ROWS][VECTORS], const sl_real *a, const sl_real *b) {
#pragma GCC unroll 8
    for (int row = 0; row < ROWS; row++)
#pragma GCC unroll 3
        for (int64_t v = 0; v < VECTORS; v++)
            sums[row][v] += a[row] * sl_load_vector(b + v * SL_LANES);
}

// Fetches its patch of C, a row every few steps, and part of the next panel of A while it works.
__attribute__((noinline)) static void multiply_patch(const sl_real *a, const sl_real *b, int64_t depth,
                                                     sl_real *c, int64_t pitch, bool adds,
                                                     const sl_real *next_a) {
    enum { STEPS = 4, AHEAD = 8 * COLUMNS };
    sl_vector sums[ROWS][VECTORS] = {0};
    int64_t i = 0;
    for (int64_t group = 0; i + STEPS <= depth; group++) {
        if (group < ROWS)
            for (int at = 0; at < COLUMNS + LINE; at += LINE)
                __builtin_prefetch(c + group * pitch + sl_min(at, COLUMNS - 1), 1, 2);
        else
            __builtin_prefetch(next_a + (group - ROWS) * LINE / 2, 0, 2);
#pragma GCC unroll 4
        for (int step = 0; step < STEPS; step++, i++) {
            for (int at = 0; at < COLUMNS; at += LINE)
                __builtin_prefetch(b + i * COLUMNS + AHEAD + at);
            multiply_step(sums, a + i * ROWS, b + i * COLUMNS);
        }
    }
    for (; i < depth; i++)
        multiply_step(sums, a + i * ROWS, b + i * COLUMNS);
#pragma GCC unroll 8
    for (int row = 0; row < ROWS; row++)
#pragma GCC unroll 3
        for (int64_t v = 0; v < VECTORS; v++) {
            sl_real *to = c + row * pitch + v * SL_LANES;
            sl_store_vector(to, adds ? sums[row][v] + sl_load_vector(to) : sums[row][v]);
        }
}

static void multiply_edge(const sl_real *a, const sl_real *b, int64_t depth, sl_real *c, int64_t pitch,
                          bool adds, int64_t rows, int64_t columns) {
    sl_real patch[ROWS][COLUMNS];
    multiply_patch(a, b, depth, patch[0], COLUMNS, false, a);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < columns; column++)
            c[row * pitch + column] = patch[row][column] + (adds ? c[row * pitch + column] : 0);
}

// One panel of A with one block of B.
static void multiply_strip(product p, const blocking *plan, int64_t depth, bool adds, int64_t block,
                           int64_t a_panel) {
    const sl_real *a = plan->packed_a + a_panel * ROWS * depth;
    int64_t blocks = sl_divide_up(plan->b_panels, plan->block), rows = sl_min(ROWS, p.m - a_panel * ROWS);
    int64_t first = sl_share(plan->b_panels, block, blocks),
            count = sl_share(plan->b_panels, block + 1, blocks) - first;
    for (int64_t panel = first; panel < first + count; panel++) {
        const sl_real *b = plan->packed_b + panel * COLUMNS * depth;
        sl_real *c = p.c + a_panel * ROWS * p.n + panel * COLUMNS;
        int64_t columns = sl_min(COLUMNS, p.n - panel * COLUMNS);
        if (rows == ROWS && columns == COLUMNS)
            multiply_patch(a, b, depth, c, p.n, adds,
                           a + ROWS * depth + ROWS * depth * (panel - first) / count);
        else
            multiply_edge(a, b, depth, c, p.n, adds, rows, columns);
    }
}

// Every thread runs this. Each starts on a long run of strips, which share a block of B, and ends on short
// ones.
static void multiply(product p, const blocking *plan) {
    int64_t strips = sl_divide_up(plan->b_panels, plan->block) * plan->a_panels;
    for (int64_t start = 0; start < p.k; start += plan->depth) {
        int64_t depth = sl_min(plan->depth, p.k - start);
#pragma omp for nowait
        for (int64_t panel = 0; panel < plan->a_panels; panel++)
            pack_a(p.a + panel * ROWS * p.k + start, p.k, p.m - panel * ROWS, depth,
                   plan->packed_a + panel * ROWS * depth);
#pragma omp for
        for (int64_t i = 0; i < depth; i++)
            pack_b(p.b + (start + i) * p.n, p.n, depth, plan->packed_b + i * COLUMNS);
#pragma omp for schedule(guided, 2)
        for (int64_t strip = 0; strip < strips; strip++)
            multiply_strip(p, plan, depth, start > 0, strip / plan->a_panels, strip % plan->a_panels);
    }
}

// A thread needs some microseconds of work to be worth waking. Thin products take as long as wider ones.
static int threads_for(const sl_call *call) {
    product p = product_of(call);
    double work = (double)sl_max(p.m, 4) * (double)sl_max(p.n, SL_LANES) * (double)sl_max(p.k, 8);
    return (int)sl_max(1, sl_min(call->threads, (int64_t)(work / (10e3 * SL_LANES))));
}

// Packing all of A and B, for all threads to share, pays only if each element is then used many times.
static bool packs_both(product p) {
    return p.m > LARGE && p.n > LARGE && p.k > 32;
}

static size_t workspace(const sl_call *call) {
    product p = product_of(call);
    int threads = threads_for(call);
    return packs_both(p) ? blocking_of(call).bytes
                         : (size_t)(threads * room_for_share(p, threads, call->tile)) * sizeof(sl_real);
}

static void run(sl_call *call) {
    product p = product_of(call);
    int threads = threads_for(call);
    if (!packs_both(p)) {
        multiply_fitted(call, threads);
        return;
    }
    blocking plan = blocking_of(call);
    if (threads > 1) {
#pragma omp parallel num_threads(threads)
        multiply(p, &plan);
    } else {
        multiply(p, &plan);
    }
}

SL_VARIANT(.summary = "packed and blocked, with a patch of C in vector registers", .tile = USUAL_TILE,
           .workspace = workspace, .run = run);
