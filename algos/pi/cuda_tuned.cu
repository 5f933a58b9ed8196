// The top bits of x and y settle nearly every dart, which spares the slow conversions to f64. A thread counts
// in 32 bits within a run of darts, and the high word of their numbers stays fixed, so the compiler lifts
// part of Philox out of the loop. The limit is integer arithmetic: 18 wide multiplications for a dart.
#include "../sumsq/device_sum.h"
#include "pi.h"

// A warp throws a run at a time. Runs divide a batch, so none straddles a multiple of 2^32.
enum { RUN = PI_BATCH / 8 };

static __device__ __noinline__ unsigned count_plainly(uint64_t seed, int64_t begin, int64_t end) {
    unsigned hits = 0;
#pragma unroll 1
    for (int64_t dart = begin; dart < end; dart += 32)
        hits += pi_hits(seed, dart);
    return hits;
}

static __device__ inline unsigned count_run(uint64_t seed, int64_t first) {
    unsigned hits = 0;
#pragma unroll
    for (uint32_t i = 0; i < RUN; i += 32) {
        uint64_t dart = (uint64_t)first >> 32 << 32 | ((uint32_t)first + i);
        philox4x32_ctr_t words = sl_philox(seed, PI_STREAM, dart);
        uint32_t a = words.v[0] >> PI_COARSE_SHIFT, b = words.v[2] >> PI_COARSE_SHIFT;
        uint32_t beyond_sure = a * a + b * b - PI_SURE_HIT;
        hits += beyond_sure >> 31;
        if (beyond_sure < PI_SURE_MISS - PI_SURE_HIT)
            hits += pi_is_inside(sl_unit(words.v[0], words.v[1]), sl_unit(words.v[2], words.v[3]));
    }
    return hits;
}

static __global__ void count_hits(pi_darts darts, int64_t runs, uint64_t *total) {
    uint64_t hits = 0;
    SL_GRID_STRIDE (i, runs * 32) {
        int64_t start = darts.begin + i / 32 * RUN, first = start + threadIdx.x % 32;
        hits += start + RUN <= darts.end ? count_run(darts.seed, first)
                                         : count_plainly(darts.seed, first, darts.end);
    }
    add_block_to(total, hits);
}

static void run(sl_call *call) {
    pi_darts darts = pi_darts_of(call);
    int64_t runs = sl_divide_up(darts.end - darts.begin, RUN);
    uint64_t *total = cleared_total(call, HITS);
    SL_LAUNCH(call, count_hits, resident_grid(call, runs * 32), sl_block(call), 0, darts, runs, total);
}

SL_VARIANT(.summary = "f64 only for darts near the circle, and warp shuffles",
           .traits = SL_FEW_LAUNCHES | SL_USES_GRID, .block = {256}, .unsupported = needs_whole_warps,
           .run = run);
