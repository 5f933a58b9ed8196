// A product in which one side is short, so that memory is the limit. Threads read A and B straight through
// L1. The shape decides how a block's threads are spread along M, N and K, and how large a patch of C each
// sums.
#ifndef COMMON_THIN_CUH
#define COMMON_THIN_CUH

#include "slices.cuh"

typedef struct {
    int rows, columns; // of a thread's patch
    int across, deep;  // the threads along N and K, as powers of two. The others go down M
} thin_layout;

// The values of K that a thread loads at once, and the blocks that its registers leave room for.
SL_SHARED_CODE constexpr int thin_depth(int rows, int columns) {
    return rows + columns <= 2                        ? 8
           : rows + columns <= 5                      ? 4
           : (rows + columns) * sizeof(sl_real) <= 72 ? 2
                                                      : 1;
}

SL_SHARED_CODE constexpr int thin_blocks(int rows, int columns) {
    return (thin_depth(rows, columns) * (rows + columns) + rows * columns) * sizeof(sl_real) <= 128 ? 4 : 2;
}

// A patch's rows and columns lie apart, so that neighbouring threads touch neighbouring elements. Those
// beyond C repeat its last, and are dropped.
template <int ROWS, int COLUMNS>
static __device__ inline void multiply_thin_tile(const product &p, const thin_layout &layout,
                                                 const tile_job &job) {
    enum { DEPTH = thin_depth(ROWS, COLUMNS) };
    const int across = 1 << layout.across, deep = 1 << layout.deep;
    const int down = PRODUCT_THREADS >> (layout.across + layout.deep);
    const int row = threadIdx.x >> (layout.across + layout.deep), column = threadIdx.x & across - 1;
    const int along = threadIdx.x >> layout.across & deep - 1;
    const int rows = (int)sl_min(p.m - job.top, ROWS * down);
    const int columns = (int)sl_min(p.n - job.left, COLUMNS * across);
    const sl_real *a[ROWS], *b = p.b + (job.begin + along) * p.n + job.left;
#pragma unroll
    for (int i = 0; i < ROWS; i++)
        a[i] = p.a + (job.top + min(row + i * down, rows - 1)) * p.k + job.begin + along;
    sl_real sums[ROWS][COLUMNS] = {};
#pragma unroll 1
    for (int64_t rest = job.end - job.begin - along; rest > 0; rest -= DEPTH * deep) {
        const int length = (int)sl_min(rest, DEPTH * deep);
        sl_real of_a[DEPTH][ROWS], of_b[DEPTH][COLUMNS];
#pragma unroll
        for (int d = 0; d < DEPTH; d++, b += deep * p.n) {
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                of_a[d][i] = d * deep < length ? __ldg(a[i] + d * deep) : 0;
#pragma unroll
            for (int j = 0; j < COLUMNS; j++)
                of_b[d][j] = d * deep < length ? __ldg(b + min(column + j * across, columns - 1)) : 0;
        }
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            a[i] += DEPTH * deep;
#pragma unroll
            for (int d = 0; d < DEPTH; d++)
#pragma unroll
                for (int j = 0; j < COLUMNS; j++)
                    sums[i][j] += of_a[d][i] * of_b[d][j];
        }
    }
    enum { MOST = 32 / sizeof(sl_real), AT_ONCE = ROWS * COLUMNS < MOST ? ROWS * COLUMNS : MOST };
#pragma unroll
    for (int first = 0; first < ROWS * COLUMNS; first += AT_ONCE)
        add_along_k(*(sl_real(*)[AT_ONCE])(sums[0] + first), across, deep);
    sl_real *c = job.c + (job.top + row) * p.n + job.left + column;
#pragma unroll
    for (int i = 0; i < ROWS; i++, c += down * p.n)
#pragma unroll
        for (int j = 0; j < COLUMNS; j++)
            if (along == 0 && row + i * down < rows && column + j * across < columns)
                c[j * across] = sums[i][j];
}

template <int ROWS, int COLUMNS>
static __global__ void __launch_bounds__(PRODUCT_THREADS, thin_blocks(ROWS, COLUMNS))
    multiply_thin(product p, thin_layout layout, tiling cut) {
    for (unsigned index = blockIdx.x; index < cut.tiles * cut.slices; index += gridDim.x)
        multiply_thin_tile<ROWS, COLUMNS>(p, layout, job_at(p, cut, index));
    add_slices(p, cut);
}

typedef void thin_kernel(product p, thin_layout layout, tiling cut);

static inline int64_t thin_resident(const thin_layout &layout) {
    return sl_cuda_device()->multiprocessors * thin_blocks(layout.rows, layout.columns);
}

static inline tiling thin_tiling(const product &p, const thin_layout &layout) {
    return cut_into_jobs(p, layout.rows * (PRODUCT_THREADS >> (layout.across + layout.deep)),
                         layout.columns << layout.across,
                         thin_depth(layout.rows, layout.columns) << layout.deep, thin_resident(layout), 6);
}

static inline void launch_thin(const sl_call *call, const product &p, thin_kernel *kernel,
                               const thin_layout &layout) {
    tiling cut = thin_tiling(p, layout);
    cut.partial_sums = (sl_real *)call->workspace;
    if (cut.slices == 1)
        SL_LAUNCH(call, kernel, cut.tiles, PRODUCT_THREADS, 0, p, layout, cut);
    else
        SL_LAUNCH_TOGETHER(call, kernel, (unsigned)sl_min(cut.tiles * cut.slices, thin_resident(layout)),
                           PRODUCT_THREADS, 0, p, layout, cut);
}

#endif
