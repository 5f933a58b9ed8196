// Split-K. Where C has too few tiles to fill the GPU, K is cut into slices, each with a C of its own. The
// same launch then waits for all its blocks and adds the slices in a fixed order, so results repeat exactly.
#ifndef COMMON_SLICES_CUH
#define COMMON_SLICES_CUH

#include "../resident.cuh"
#include "product.h"
#include "speedlab_cuda.h"

#include <cooperative_groups.h>

enum { PRODUCT_THREADS = 256 };

// A job is one slice of one tile.
typedef struct {
    int tile_rows, tile_columns;
    unsigned tiles_across, tiles, slices;
    int64_t slice_length;
    sl_real *partial_sums;
} tiling;

typedef struct {
    int64_t top, left, begin, end; // the last two along K
    sl_real *c;
} tile_job;

// Neighbouring jobs have the same slice, and so share their inputs in L2.
static __device__ inline tile_job job_at(const product &p, const tiling &cut, unsigned index) {
    unsigned slice = index / cut.tiles, tile = index % cut.tiles;
    int64_t begin = slice * cut.slice_length;
    return {(int64_t)(tile / cut.tiles_across) * cut.tile_rows,
            (int64_t)(tile % cut.tiles_across) * cut.tile_columns, begin,
            sl_min(begin + cut.slice_length, p.k),
            cut.slices == 1 ? p.c : cut.partial_sums + slice * p.m * p.n};
}

// A block works along K in steps, and `resident` blocks run at once. A job costs about two steps beyond its
// own, and adding up the slices costs `adding` steps.
static inline tiling cut_into_jobs(const product &p, int rows, int columns, int step, int64_t resident,
                                   int64_t adding) {
    int64_t across = sl_divide_up(p.n, columns), tiles = across * sl_divide_up(p.m, rows);
    int64_t steps = sl_divide_up(p.k, step), each = steps,
            least = sl_divide_up(tiles, resident) * (steps + 2);
    int most_waves = blocks_can_wait_for_each_other() ? 4 : 0;
    for (int64_t waves = sl_divide_up(2 * tiles, resident); waves <= most_waves; waves++) {
        int64_t shorter = sl_divide_up(steps, waves * resident / tiles),
                cost = waves * (shorter + 2) + adding;
        if (cost < least)
            least = cost, each = shorter;
    }
    return {rows,        columns, (unsigned)across, (unsigned)tiles, (unsigned)sl_divide_up(steps, each),
            each * step, NULL};
}

static inline size_t partial_sum_bytes(const product &p, const tiling &cut) {
    return cut.slices == 1 ? 0 : (size_t)(cut.slices * p.m * p.n) * sizeof(sl_real);
}

// Threads are numbered across first, and then along K; both counts are powers of two. Those that are first
// along K get the sums. The whole block must call this.
template <int COUNT> static __device__ inline void add_along_k(sl_real (&sums)[COUNT], int across, int deep) {
    __shared__ sl_real of_thread[COUNT][PRODUCT_THREADS];
    int team = across * deep, apart = across;
    for (; apart < min(team, 32); apart *= 2)
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            sums[i] += __shfl_xor_sync(0xffffffffu, sums[i], apart);
    if (apart == team)
        return;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        of_thread[i][threadIdx.x] = sums[i];
    __syncthreads();
#pragma unroll 1
    for (int other = apart; other < team && (threadIdx.x & team - 1) < across; other += apart)
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            sums[i] += of_thread[i][threadIdx.x + other];
}

// Each element of C gets as many threads as the grid can spare, so long as each has a few slices to load.
static __device__ inline void add_slices(const product &p, const tiling &cut) {
    enum { IN_FLIGHT = 8 };
    if (cut.slices == 1)
        return;
    cooperative_groups::this_grid().sync();
    int64_t count = p.m * p.n;
    int deep = 1;
    while (deep < PRODUCT_THREADS && deep * IN_FLIGHT < cut.slices &&
           2 * deep * count <= (int64_t)gridDim.x * PRODUCT_THREADS)
        deep *= 2;
    int across = PRODUCT_THREADS / deep;
    for (int64_t first = blockIdx.x * across; first < count; first += gridDim.x * across) {
        int64_t at = first + threadIdx.x % across;
        sl_real sum[1] = {0};
        for (unsigned slice = threadIdx.x / across; slice < cut.slices && at < count;
             slice += IN_FLIGHT * deep)
#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++)
                sum[0] +=
                    slice + i * deep < cut.slices ? cut.partial_sums[(slice + i * deep) * count + at] : 0;
        add_along_k(sum, across, deep);
        if (threadIdx.x < across && at < count)
            p.c[at] = sum[0];
    }
}

#endif
