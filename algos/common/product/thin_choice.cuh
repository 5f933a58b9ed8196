// Picks the layout of a thin product by a model of its time. The model's constants were fitted to some 13,000
// timings of 1,000 drawn shapes on an H200. What it picks is on average 4% slower than the best of those.
#ifndef COMMON_THIN_CHOICE_CUH
#define COMMON_THIN_CHOICE_CUH

#include "thin.cuh"

// The note of a row at which the library is expected to be fastest.
#define LEFT_TO_CUBLAS "went to cuBLAS, because no method of ours pays at this shape"

typedef struct {
    thin_kernel *kernel;
    thin_layout layout;
    double microseconds;
} thin_choice;

template <int ROWS, int COLUMNS> static inline thin_choice thin_patch(void) {
    return {multiply_thin<ROWS, COLUMNS>, {ROWS, COLUMNS}, INFINITY};
}

static inline double megabytes_of(const product &p) {
    return 1e-6 * sizeof(sl_real) * ((double)p.m * (double)(p.k + p.n) + (double)p.k * (double)p.n);
}

// Three limits that partly overlap: the longest counts most.
static inline double overlapped(double a, double b, double c) {
    return sqrt(a * a + b * b + c * c);
}

// The 128-byte lines that a warp touches in one access to a few rows of a matrix.
static inline double lines_touched(int64_t rows, int64_t width, int64_t pitch) {
    const double each = sizeof(sl_real) / 128.0, row = (double)(sl_min(width, pitch) - 1) * each + 1;
    return fmin((double)rows * row, (double)((rows - 1) * pitch) * each + row);
}

static inline double thin_microseconds(const product &p, const thin_layout &layout) {
    const int64_t across = 1 << layout.across, deep = 1 << layout.deep, patch = layout.rows * layout.columns;
    if (sl_divide_up(p.m, layout.rows * PRODUCT_THREADS / across / deep) *
            sl_divide_up(p.n, layout.columns * across) >
        INT32_MAX)
        return INFINITY;
    const tiling cut = thin_tiling(p, layout);
    const int64_t jobs = (int64_t)cut.tiles * cut.slices, turns = cut.slice_length / deep;

    const int64_t lanes_across = sl_min(across, 32), lanes_deep = sl_min(deep, 32 / lanes_across);
    const int64_t lanes_down = sl_min(32 / lanes_across / lanes_deep, p.m);
    const double lines = layout.rows * lines_touched(lanes_down, lanes_deep, p.k) +
                         layout.columns * lines_touched(sl_min(lanes_deep, p.k), lanes_across, p.n);
    const double summing =
        0.0014 * lines * (double)sl_min(turns, sl_divide_up(p.k, deep)) +
        (0.00135 * (double)patch + 0.0049 * (layout.rows + layout.columns)) * (double)turns;
    const double finishing = 0.008 * (log2((double)lanes_deep) + (deep > lanes_deep ? 3 : 0)) +
                             0.0073 * lines_touched(lanes_down, lanes_across, p.n);
    const double work = (summing + (double)patch * finishing + 0.26) *
                        (double)sl_divide_up(jobs, sl_cuda_device()->multiprocessors);

    // A is read again for each column of tiles, and B for each row unless it stays in L1.
    const double of_a = 1e-6 * sizeof(sl_real) * (double)(p.m * p.k);
    const double of_b = 1e-6 * sizeof(sl_real) * (double)(p.k * p.n);
    const double memory = 0.206 * megabytes_of(p) + 0.037 * of_a * (cut.tiles_across - 1) +
                          (of_b > 0.065 ? 0.08 * of_b * (cut.tiles / cut.tiles_across - 1) : 0);
    const double latency = 0.4 * (double)(sl_divide_up(jobs, thin_resident(layout)) * turns) /
                           thin_depth(layout.rows, layout.columns);
    return 0.96 + (cut.slices > 1 ? 1.9 : 0) + overlapped(work, memory, latency);
}

// A warp with few lanes along K reads from many rows of A at once. If those are long, their lines leave L1
// before they are used up, which the model does not see.
static inline int least_deep(const product &p) {
    return p.n > 1 || p.k < 32 ? 0 : p.k < 128 ? 3 : p.k < 384 ? 4 : 5;
}

// The search takes longer than a small product does, so the last answer is kept.
template <int COUNT>
static inline thin_choice choose_thin(const product &p, const thin_choice (&patches)[COUNT]) {
    static product last;
    static thin_choice best;
    if (p.m == last.m && p.n == last.n && p.k == last.k)
        return best;
    last = p, best = patches[0];
    for (thin_choice each : patches)
        for (int across = 0; 1 << across <= PRODUCT_THREADS && 1 << across < 2 * p.n; across++)
            for (int deep = least_deep(p); 1 << (across + deep) <= PRODUCT_THREADS; deep++) {
                each.layout.across = across, each.layout.deep = deep;
                each.microseconds = thin_microseconds(p, each.layout);
                best = each.microseconds < best.microseconds ? each : best;
            }
    return best;
}

static inline size_t thin_workspace(const product &p, const thin_choice &choice) {
    return partial_sum_bytes(p, thin_tiling(p, choice.layout));
}

#endif
