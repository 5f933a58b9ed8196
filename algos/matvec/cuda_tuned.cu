// With many long rows: a block for each, with several 16-byte loads in flight in each thread. A is read once,
// so it is marked as streaming and leaves the cache to x. Any other shape is a thin matrix product, whose
// threads are spread to suit it, or goes to cuBLAS and says so. The limit is bandwidth, for one pass over A.
// needs: cublas cub
#include "../common/product/thin_choice.cuh"
#include "cublas_product.h"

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

typedef enum { BY_ROWS, THIN, CUBLAS } method;

static method method_for(const sl_call *call) {
    // A spec's own block or grid is meant for the rows.
    if (call->grid.x || call->block.x != PRODUCT_THREADS)
        return BY_ROWS;
    const sl_cuda_limits *device = sl_cuda_device();
    const int64_t for_each = call->rows / device->multiprocessors;
    // Beyond the cache, cuBLAS takes a few long rows at the rate of memory.
    if (megabytes_of(product_of(call)) > 1.5e-6 * (double)device->cache_bytes && for_each < 4)
        return call->rows >= 2 * (int64_t)sizeof(sl_real) ? CUBLAS : THIN;
    // Blocks need many waves or a single one, or their last leaves much of the GPU idle.
    const bool is_one_wave = SL_REAL == SL_FLOAT32 && for_each >= 2 && for_each < 4;
    return (for_each >= 32 && call->width >= 4096) || (is_one_wave && call->width >= 2048) ? BY_ROWS : THIN;
}

static size_t workspace(const sl_call *call) {
    return method_for(call) == THIN ? thin_workspace(product_of(call), thin_for(product_of(call))) : 0;
}

static void run(sl_call *call) {
    const product p = product_of(call);
    if (method_for(call) == CUBLAS) {
        sl_note(call, LEFT_TO_CUBLAS);
        return multiply_with_cublas(call);
    }
    if (method_for(call) == THIN)
        return launch_thin(call, p, thin_for(p).kernel, thin_for(p).layout);
    unsigned grid = call->grid.x ? call->grid.x : (unsigned)sl_min(p.m, INT32_MAX);
    SL_LAUNCH(call, multiply, grid, sl_block(call), 0, p.a, p.b, p.c, p.m, p.k);
}

SL_VARIANT(.summary = "a block for each long row, threads spread to suit the shape, or cuBLAS",
           .traits = SL_USES_GRID | SL_STAGES_DATA, .block = {PRODUCT_THREADS},
           .unsupported = sl_needs_whole_warps, .workspace = workspace, .run = run);
