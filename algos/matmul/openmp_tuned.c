// The layered method of Goto and van de Geijn. K is cut into slabs, and each slab of A and B is packed in the
// order in which it is read. A block of B then stays in L2, a panel of A in L1, and a patch of C in
// registers. Small and thin products go to shares.h. The limit is arithmetic: two vector multiply-adds a
// cycle on each core.
#include "shares.h"
#include "strip.h"

enum { LARGE = 500 };

typedef struct {
    int64_t depth;    // of a slab
    int64_t a_panels; // of ROWS rows
    int64_t blocks;   // of B, in a slab
    sl_real *packed_a, *packed_b;
    size_t bytes;
} blocking;

// `tile` is a slab's depth, and a block's width in f32. Both shrink a little, so that no last one is a
// sliver.
static blocking blocking_of(const sl_call *call) {
    product p = product_of(call);
    int64_t b_panels = sl_divide_up(p.n, COLUMNS);
    blocking plan = {.depth = sl_divide_up(p.k, sl_divide_up(p.k, call->tile)),
                     .a_panels = sl_divide_up(p.m, ROWS),
                     .blocks = sl_divide_up(b_panels, block_panels(call->tile))};
    sl_layout layout = {call->workspace};
    plan.packed_a = sl_place(&layout, plan.a_panels * ROWS * plan.depth, sizeof(sl_real));
    plan.packed_b = sl_place(&layout, b_panels * COLUMNS * plan.depth, sizeof(sl_real));
    plan.bytes = layout.used;
    return plan;
}

static subproduct block_of(subproduct slab, const blocking *plan, int64_t index) {
    int64_t first = sl_cut_at(slab.p.n, COLUMNS, index, plan->blocks);
    return columns_of(slab, first, sl_cut_at(slab.p.n, COLUMNS, index + 1, plan->blocks) - first);
}

// Rows beyond the edge repeat the last one; their results are dropped.
static void pack_a(subproduct slab, int64_t panel, sl_real *restrict packed) {
    const sl_real *from[ROWS];
    for (int row = 0; row < ROWS; row++)
        from[row] = slab.p.a + sl_min(panel * ROWS + row, slab.p.m - 1) * slab.a_pitch;
    packed += panel * ROWS * slab.p.k;
    for (int64_t i = 0; i < slab.p.k; i++)
        for (int row = 0; row < ROWS; row++)
            packed[i * ROWS + row] = from[row][i];
}

static subproduct strip_of(subproduct block, int64_t panel, const sl_real *packed_a,
                           const sl_real *packed_b) {
    skip_rows(&block, panel * ROWS);
    block.p.m = sl_min(block.p.m, ROWS);
    block.p.a = packed_a + panel * ROWS * block.p.k;
    block.p.b = packed_b;
    return block;
}

// One thread packs each piece just before its first use. B's blocks then share one place, which stays in L2,
// and A's rows arrive while the strip before them is multiplied.
static void multiply_alone(subproduct slab, const blocking *plan) {
    for (int64_t index = 0; index < plan->blocks; index++) {
        subproduct block = block_of(slab, plan, index);
        pack_block(&block, plan->packed_b);
        for (int64_t panel = 0; panel < plan->a_panels; panel++) {
            if (index == 0)
                pack_a(slab, panel, plan->packed_a);
            bool packs_next = index == 0 && panel + 1 < plan->a_panels;
            multiply_strip(strip_of(block, panel, plan->packed_a, plan->packed_b),
                           packs_next ? slab.p.a + (panel + 1) * ROWS * slab.a_pitch : NULL);
        }
    }
}

// Every thread runs this. They pack the slab together. Each then starts on a long run of strips, which share
// a block of B, and ends on short ones.
static void multiply_together(subproduct slab, const blocking *plan) {
    product p = slab.p;
#pragma omp for nowait
    for (int64_t panel = 0; panel < plan->a_panels; panel++)
        pack_a(slab, panel, plan->packed_a);
#pragma omp for
    for (int64_t i = 0; i < p.k; i++)
        pack_b(p.b + i * slab.b_pitch, p.n, p.k, plan->packed_b + i * COLUMNS);
#pragma omp for schedule(guided, 2)
    for (int64_t strip = 0; strip < plan->blocks * plan->a_panels; strip++) {
        subproduct block = block_of(slab, plan, strip / plan->a_panels);
        const sl_real *packed_b = plan->packed_b + (block.p.b - p.b) * p.k;
        multiply_strip(strip_of(block, strip % plan->a_panels, plan->packed_a, packed_b), NULL);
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
    subproduct whole = {p, p.k, p.n, p.n};
#pragma omp parallel num_threads(threads)
    for (int64_t start = 0; start < p.k; start += plan.depth)
        (threads > 1 ? multiply_together : multiply_alone)(slab_of(whole, start, plan.depth), &plan);
}

SL_VARIANT(.summary = "packed and blocked, with a patch of C in vector registers", .tile = USUAL_TILE,
           .workspace = workspace, .run = run);
