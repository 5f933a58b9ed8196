// Which method multiplies a shape. On Hopper it is the one that a model of its time ranks first; the models
// were fitted on an H200, and that of cuBLAS is a little hopeful, so that a close call goes to the library.
#ifndef MATMUL_CHOICE_CUH
#define MATMUL_CHOICE_CUH

#include "../../common/product/thin_choice.cuh"

#ifdef SL_F64
#include "ozaki.cuh"
#else
#include "split.cuh"
#include "tf32_product.cuh"
#endif

#include <stdlib.h>

typedef enum { CUBLAS, THIN, TF32, HALVES, PORTABLE_HALVES, RESIDUES } method;

static inline double padded(int64_t count, int64_t each) {
    return (double)(sl_divide_up(count, each) * each);
}

static inline double cublas_microseconds(const product &p) {
    const double start = (double)sl_min(p.k, 500), megabytes = megabytes_of(p);
    const int64_t tile = SL_REAL == SL_FLOAT64 && (sl_min(p.m, p.n) <= 8 || sl_max(p.m, p.n) > 32) ? 64 : 32;
    const double products = padded(p.m, tile) * padded(p.n, tile) * padded(p.k, 16);
#ifdef SL_F64
    return 2 + 0.01 * start + fmax(0.22 * megabytes, products / 30e6);
#else
    // It has good kernels for a few rows, and for a C that is nearly all of the data.
    if (p.m >= 3 && p.m <= 12 && p.n >= 1000 && p.k >= 200 && p.k <= 1024)
        return 2 + (0.2 + 0.02 * (double)p.m) * megabytes;
    const double for_a_megabyte = sl_min(p.m, p.n) >= 20 && p.k <= 20 ? 0.4 : 0.7;
    return 1.5 + 0.008 * start + fmax(for_a_megabyte * megabytes, products / 24e6);
#endif
}

static inline thin_choice thin_for(const product &p) {
    static const thin_choice patches[] = {thin_patch<1, 1>(), thin_patch<4, 1>(), thin_patch<1, 4>(),
                                          thin_patch<2, 4>(), thin_patch<4, 2>(), thin_patch<4, 4>(),
                                          thin_patch<8, 4>()};
    return choose_thin(p, patches);
}

#ifdef SL_F64
static inline double residues_microseconds(const product &p) {
    const double m = padded(p.m, INTEGER_TILE_COLUMNS), n = padded(p.n, INTEGER_TILE_COLUMNS),
                 k = (double)p.k;
    return 60 + 1.2e-5 * (m + n) * k + 9e-6 * m * n + 2e-8 * m * n * k;
}
#else
static inline double tf32_microseconds(const product &p, const tf32_shape &shape) {
    const tiling cut = tf32_tiling(p, shape);
    const int64_t processors = sl_cuda_device()->multiprocessors, jobs = (int64_t)cut.tiles * cut.slices;
    const double steps = (double)(cut.slice_length / STAGE_DEPTH);
    const double each = steps * (0.328 + 0.0079 * shape.short_side) + 0.24 + 0.0116 * shape.short_side;
    return 1.25 + (cut.slices > 1 ? 2.35 : 0) +
           overlapped(0.145 * megabytes_of(p), each * (double)sl_divide_up(jobs, processors),
                      0.574 * steps * (double)sl_divide_up(jobs, shape.blocks * processors));
}

template <bool IS_TALL> static inline tf32_shape tf32_for(const product &p) {
    static const tf32_shape shapes[] = {tf32_shape_of<tf32_tile<IS_TALL, 16>>(),
                                        tf32_shape_of<tf32_tile<IS_TALL, 32>>(),
                                        tf32_shape_of<tf32_tile<IS_TALL, 64>>()};
    tf32_shape best = shapes[0];
    for (const tf32_shape &each : shapes)
        best = tf32_microseconds(p, each) < tf32_microseconds(p, best) ? each : best;
    return best;
}

static inline tf32_shape tf32_for(const product &p) {
    return p.m >= p.n ? tf32_for<true>(p) : tf32_for<false>(p);
}

static inline double halves_microseconds(const product &p) {
    const split_plan plan = plan_split(p, true, NULL);
    const double waves = (double)sl_divide_up(plan.tiles, sl_cuda_device()->multiprocessors);
    return 6.5 + 3.6e-6 * (double)((p.m + p.n) * p.k) +
           waves * (plan.tile_columns == WIDE ? 1 : 0.5) * (0.5 * (double)plan.a.steps + 19.5);
}
#endif

// The variable lets Hopper try the path of other cards.
static inline bool is_hopper(void) {
    return sl_cuda_device()->capability == 90 && !getenv("SPEEDLAB_NO_HOPPER");
}

// Other cards have no model. Their halves are a candidate, which the variant still has to time.
static inline method method_for(const product &p) {
    const int64_t least = sl_min(p.m, sl_min(p.n, p.k));
    if (!is_hopper()) {
        if (least <= 4)
            return THIN;
        return SL_REAL == SL_FLOAT32 && least >= 512 && sl_cuda_device()->capability >= 70 ? PORTABLE_HALVES
                                                                                           : CUBLAS;
    }
    method best = CUBLAS;
    double fastest = cublas_microseconds(p);
    auto consider = [&](method other, double microseconds) {
        if (microseconds < fastest)
            best = other, fastest = microseconds;
    };
    // Where it is a close call, the model of plain sums runs low.
    consider(THIN, (SL_REAL == SL_FLOAT64 ? 1.3 : 1.15) * thin_for(p).microseconds);
#ifdef SL_F64
    if (least >= 1024)
        consider(RESIDUES, residues_microseconds(p));
#else
    // With fewer terms, the last bit of a split number would show. Halves would often have to be repaired.
    if (p.k >= 8 && p.k <= INT32_MAX && least >= 4)
        consider(TF32, tf32_microseconds(p, tf32_for(p)));
    if (p.k >= 200)
        consider(HALVES, halves_microseconds(p));
#endif
    return best;
}

#endif
