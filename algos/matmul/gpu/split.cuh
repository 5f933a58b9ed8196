// The launches and the workspace of a product in f32 by halves.
#ifndef MATMUL_SPLIT_CUH
#define MATMUL_SPLIT_CUH

#include "portable_product.cuh"
#include "tensor_product.cuh"

enum { WIDE = 192, NARROW = 64 };

typedef struct {
    int tile_columns;
    int64_t tiles;
    balance factors;
    halves a, b;
    float *maxima;
    doubts list;
    size_t bytes;
} split_plan;

// Narrow tiles fill more multiprocessors, but shared memory holds them to two thirds of the wide ones' rate.
static inline int best_tile_columns(const product &p) {
    int64_t down = sl_divide_up(p.m, TILE_ROWS), processors = sl_cuda_device()->multiprocessors;
    int64_t wide_waves = sl_divide_up(down * sl_divide_up(p.n, WIDE), processors);
    int64_t narrow_waves = sl_divide_up(down * sl_divide_up(p.n, NARROW), processors);
    return 3 * narrow_waves * NARROW < 2 * wide_waves * WIDE ? NARROW : WIDE;
}

static inline halves place_halves(sl_layout *layout, const float *factors, int64_t lines, int tile,
                                  int64_t depth) {
    halves placed = {NULL, factors, NULL, sl_divide_up(lines, tile) * tile, sl_divide_up(depth, STEP)};
    placed.chunks = (uint4 *)sl_place(layout, placed.lines * placed.steps, LINE_BYTES);
    placed.exponents = (int *)sl_place(layout, placed.lines, sizeof(int));
    return placed;
}

static inline split_plan plan_split(const product &p, bool for_hopper, void *workspace) {
    sl_layout layout = {workspace, 0};
    split_plan plan;
    plan.tile_columns = for_hopper ? best_tile_columns(p) : PORTABLE_SIDE;
    plan.factors = place_balance(&layout, p.k);
    plan.a = place_halves(&layout, plan.factors.of_a, p.m, TILE_ROWS, p.k);
    plan.b = place_halves(&layout, plan.factors.of_b, p.n, plan.tile_columns, p.k);
    plan.tiles = plan.a.lines / TILE_ROWS * (plan.b.lines / plan.tile_columns);
    plan.maxima = (float *)sl_place(&layout, SLICES * p.n, sizeof(float));
    plan.list.room = p.m * p.n / 128;
    plan.list.count = (unsigned long long *)sl_place(&layout, 1, sizeof *plan.list.count);
    plan.list.places = (int64_t *)sl_place(&layout, plan.list.room, sizeof(int64_t));
    plan.bytes = layout.used;
    return plan;
}

static inline void multiply_by_halves(const sl_call *call, const product &p, bool for_hopper) {
    split_plan plan = plan_split(p, for_hopper, call->workspace);
    int processors = sl_cuda_device()->multiprocessors;
    unsigned for_a = (unsigned)(plan.a.lines + SLICES * sl_divide_up(p.n, SLICE_COLUMNS));
    unsigned for_b = (unsigned)(plan.b.lines / SPLIT_COLUMNS * sl_divide_up(plan.b.steps, SPLIT_STEPS));
    void (*multiply)(product, halves, halves, doubts) =
        plan.tile_columns == WIDE ? multiply_halves<WIDE> : multiply_halves<NARROW>;
    launch_balance(call, p, plan.factors, plan.list.count);
    const cudaLaunchAttribute early = starting_early(for_hopper);
    launch_with(call, early, split_a, for_a, SPLIT_THREADS, 0, p, plan.a, plan.b, plan.maxima);
    launch_with(call, early, split_b, for_b, SPLIT_THREADS, 0, p, plan.b, plan.maxima);
    if (for_hopper)
        launch_with(call, early, multiply, sl_min(plan.tiles, processors), TENSOR_THREADS,
                    TENSOR_SHARED_BYTES, p, plan.a, plan.b, plan.list);
    else
        SL_LAUNCH(call, multiply_halves_anywhere, (unsigned)plan.tiles, PORTABLE_THREADS, 0, p, plan.a,
                  plan.b, plan.list);
    launch_with(call, early, repair, 2 * processors, PRODUCT_THREADS, 0, p, plan.list);
}

// Waits for the GPU.
static inline bool was_recomputed(const sl_call *call, const product &p, bool for_hopper) {
    doubts list = plan_split(p, for_hopper, call->workspace).list;
    unsigned long long count = 0;
    return SL_CUDA(call, cudaMemcpy(&count, list.count, sizeof count, cudaMemcpyDeviceToHost)) &&
           count > list.room;
}

#endif
