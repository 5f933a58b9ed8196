// With many long rows: a block for each, with several 16-byte loads in flight in each thread. A is read once,
// so it is marked as streaming and leaves the cache to x. Any other shape is a thin matrix product, whose
// threads are spread to suit it. The limit is bandwidth, for one pass over A.
// needs: cub
#include "../common/product/thin_choice.cuh"
#include "matvec.h"

enum { IN_FLIGHT = 4 };

static __device__ inline sl_pack load_once(const sl_pack *from) {
    uint4 bits = __ldcs((const uint4 *)from);
    sl_pack pack;
    memcpy(&pack, &bits, sizeof pack);
    return pack;
}

// A row may start anywhere, so the packs of x need not be aligned with those of A.
template <bool X_IS_ALIGNED>
static __device__ inline sl_real dot_packs(const sl_pack *a, const sl_real *x, int64_t packs) {
    sl_real sum = 0;
    for (int64_t first = threadIdx.x; first < packs; first += IN_FLIGHT * blockDim.x) {
        sl_pack held[IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            if (first + i * blockDim.x < packs)
                held[i] = load_once(a + first + i * blockDim.x);
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            int64_t at = first + i * blockDim.x;
            if (at >= packs)
                break;
            sl_pack factors = X_IS_ALIGNED ? ((const sl_pack *)x)[at] : sl_pack{};
            for (int lane = 0; lane < SL_PACK; lane++)
                sum += held[i].at[lane] * (X_IS_ALIGNED ? factors.at[lane] : x[at * SL_PACK + lane]);
        }
    }
    return sum;
}

static __global__ void multiply(const sl_real *__restrict__ a, const sl_real *__restrict__ x,
                                sl_real *__restrict__ y, int64_t rows, int64_t columns) {
    for (int64_t row = blockIdx.x; row < rows; row += gridDim.x) {
        const sl_real *start = a + row * columns;
        int64_t head = sl_min(columns, (int64_t)(-(uintptr_t)start % 16 / sizeof(sl_real)));
        int64_t packs = (columns - head) / SL_PACK, tail = head + packs * SL_PACK;
        const sl_pack *body = (const sl_pack *)(start + head);
        sl_real sum = sl_is_aligned(x + head) ? dot_packs<true>(body, x + head, packs)
                                              : dot_packs<false>(body, x + head, packs);
        if (threadIdx.x < head)
            sum += start[threadIdx.x] * x[threadIdx.x];
        if (tail + threadIdx.x < columns)
            sum += start[tail + threadIdx.x] * x[tail + threadIdx.x];
        sum = sl_block_sum(sum);
        if (threadIdx.x == 0)
            y[row] = sum;
    }
}

static product product_of(const sl_call *call) {
    return {(const sl_real *)call->data[A],
            (const sl_real *)call->data[X],
            (sl_real *)call->data[Y],
            call->rows,
            1,
            call->width};
}

static thin_choice thin_for(const product &p) {
    static const thin_choice patches[] = {thin_patch<1, 1>(), thin_patch<4, 1>()};
    return choose_thin(p, patches);
}

// A spec's own block or grid is meant for the rows.
static bool goes_by_rows(const sl_call *call) {
    return call->grid.x || call->block.x != PRODUCT_THREADS ||
           (call->width * sizeof(sl_real) >= 16 << 10 && call->rows >= 8 * sl_cuda_device()->multiprocessors);
}

static size_t workspace(const sl_call *call) {
    return goes_by_rows(call) ? 0 : thin_workspace(product_of(call), thin_for(product_of(call)));
}

static void run(sl_call *call) {
    const product p = product_of(call);
    if (!goes_by_rows(call))
        return launch_thin(call, p, thin_for(p).kernel, thin_for(p).layout);
    unsigned grid = call->grid.x ? call->grid.x : (unsigned)sl_min(p.m, INT32_MAX);
    SL_LAUNCH(call, multiply, grid, sl_block(call), 0, p.a, p.b, p.c, p.m, p.k);
}

SL_VARIANT(.summary = "a block for each long row, or threads spread to suit the shape",
           .traits = SL_USES_GRID | SL_STAGES_DATA, .block = {PRODUCT_THREADS},
           .unsupported = sl_needs_whole_warps, .workspace = workspace, .run = run);
