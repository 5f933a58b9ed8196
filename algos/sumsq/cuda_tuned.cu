// Several 16-byte loads in flight in each thread, and sums that meet through warp shuffles.
// The limit is bandwidth, for one pass over the values.
#include "../common/grid_sum.cuh"
#include "sumsq.h"

enum { IN_FLIGHT = 4 };

static __device__ inline uint64_t squares(int4 pack) {
    return square(pack.x) + square(pack.y) + square(pack.z) + square(pack.w);
}

static __global__ void add_squares(const int32_t *__restrict__ values, int64_t packs, int64_t count,
                                   uint64_t *total) {
    const int4 *packed = (const int4 *)values;
    int64_t threads = (int64_t)gridDim.x * blockDim.x, at = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    uint64_t sum = 0;
    for (; at + (IN_FLIGHT - 1) * threads < packs; at += IN_FLIGHT * threads) {
        int4 held[IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            held[i] = packed[at + i * threads];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            sum += squares(held[i]);
    }
#pragma unroll
    for (int i = 0; i < IN_FLIGHT - 1; i++)
        sum += squares(at + i * threads < packs ? packed[at + i * threads] : int4{});
    SL_GRID_STRIDE (i, count - 4 * packs)
        sum += square(values[4 * packs + i]);
    store_grid_sum(total, sum);
}

static void run(sl_call *call) {
    const int32_t *values = (const int32_t *)call->data[VALUES];
    int64_t packs = sl_is_aligned(values) ? call->rows / 4 : 0;
    dim3 grid = sl_resident_grid(call, sl_divide_up(packs ? packs : call->rows, IN_FLIGHT));
    SL_LAUNCH(call, add_squares, grid, sl_block(call), 0, values, packs, call->rows,
              (uint64_t *)call->data[SUM]);
}

SL_VARIANT(.summary = "16-byte loads and warp shuffles", .traits = SL_USES_GRID | SL_STAGES_DATA,
           .block = {512}, .unsupported = sl_needs_whole_warps, .run = run);
