// The top bits of x and y settle nearly every dart, which spares the slow conversions to f64. Within a run of
// darts the high word of their numbers stays fixed, so the compiler lifts part of Philox out of the loop. The
// limit is integer arithmetic: 18 wide multiplications for a dart.
#include "../common/grid_sum.cuh"
#include "pi.h"

// A warp throws a run at a time. Runs divide a batch, so none straddles a multiple of 2^32.
enum { RUN = PI_BATCH / 16, ROUNDS = 10 };

// As a kernel's argument these lie in constant memory, and take no registers.
typedef struct {
    uint32_t low[ROUNDS], high[ROUNDS];
} round_keys;

// Gives a^2 + b^2 of pi.h.
static __device__ inline uint32_t coarse_norm(const round_keys &keys, uint32_t dart_low, uint32_t dart_high) {
    uint4 word = make_uint4(dart_low, dart_high, PI_STREAM, 0);
#pragma unroll
    for (int round = 0; round < ROUNDS; round++)
        word =
            make_uint4(__umulhi(word.z, PHILOX_M4x32_1) ^ word.y ^ keys.low[round], word.z * PHILOX_M4x32_1,
                       __umulhi(word.x, PHILOX_M4x32_0) ^ word.w ^ keys.high[round], word.x * PHILOX_M4x32_0);
    uint32_t a = word.x >> PI_COARSE_SHIFT, b = word.z >> PI_COARSE_SHIFT;
    return a * a + b * b;
}

static __device__ __noinline__ unsigned count_plainly(uint64_t seed, int64_t first, int64_t end,
                                                      int64_t apart) {
    unsigned hits = 0;
#pragma unroll 1
    for (int64_t dart = first; dart < end; dart += apart)
        hits += pi_hits(seed, dart);
    return hits;
}

// A thread's darts of one run: every 32nd, from `first` on. If one is in doubt, it throws them again in f64.
static __device__ inline unsigned count_run(pi_darts darts, const round_keys &keys, int64_t first) {
    if (first + RUN <= darts.end) {
        unsigned hits = 0, nearest = UINT32_MAX;
#pragma unroll
        for (uint32_t i = 0; i < RUN; i += 32) {
            uint32_t beyond_sure =
                coarse_norm(keys, (uint32_t)first + i, (uint32_t)(first >> 32)) - PI_SURE_HIT;
            hits += beyond_sure >> 31;
            nearest = min(nearest, beyond_sure);
        }
        if (nearest >= PI_SURE_MISS - PI_SURE_HIT)
            return hits;
    }
    return count_plainly(darts.seed, first, sl_min(first + RUN, darts.end), 32);
}

static __global__ void count_hits(pi_darts darts, round_keys keys, int64_t runs, uint64_t *total) {
    uint64_t hits = 0;
    SL_GRID_STRIDE (i, runs * 32)
        hits += count_run(darts, keys, darts.begin + (i >> 5) * RUN + (i & 31));
    store_grid_sum(total, hits);
}

static __global__ void count_few_hits(pi_darts darts, uint64_t *total) {
    int64_t first = darts.begin + (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    uint64_t hits = count_plainly(darts.seed, first, darts.end, (int64_t)gridDim.x * blockDim.x);
    store_grid_sum(total, hits);
}

static void run(sl_call *call) {
    pi_darts darts = pi_darts_of(call);
    int64_t count = darts.end - darts.begin;
    uint64_t *total = (uint64_t *)call->data[HITS];
    // Too few runs would leave most of the GPU idle.
    if (count < 2048 * sl_cuda_device()->multiprocessors) {
        SL_LAUNCH(call, count_few_hits, sl_resident_grid(call, sl_divide_up(count, 2)), sl_block(call), 0,
                  darts, total);
        return;
    }
    round_keys keys;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        keys.low[round] = (uint32_t)darts.seed + round * PHILOX_W32_0;
        keys.high[round] = (uint32_t)(darts.seed >> 32) + round * PHILOX_W32_1;
    }
    int64_t runs = sl_divide_up(count, RUN);
    SL_LAUNCH(call, count_hits, sl_resident_grid(call, runs * 32), sl_block(call), 0, darts, keys, runs,
              total);
}

SL_VARIANT(.summary = "f64 only for darts near the circle, and warp shuffles", .traits = SL_USES_GRID,
           .block = {256}, .unsupported = sl_needs_whole_warps, .run = run);
