// The implicit scheme's operations on the GPU: a launch for each, and a trip to the host for each dot
// product.
#ifndef HEAT_IMPLICIT_CUH
#define HEAT_IMPLICIT_CUH

#include "../common/dot.cuh"
#include "implicit.h"

enum { THREADS = 256, MOST_BLOCKS = 1024 };

template <typename To, typename From>
static __global__ void convert(To *to, const From *from, int64_t count) {
    SL_GRID_STRIDE (i, count)
        to[i] = (To)from[i];
}

static __global__ void mark_values(double *to, int channel, int channels, int64_t count) {
    SL_GRID_STRIDE (i, count)
        to[i] = i % channels == channel;
}

static __global__ void multiply_values(double *to, const double *from, int64_t columns, int64_t rows, int gap,
                                       double rate) {
    SL_GRID_STRIDE_Y (y, rows)
        SL_GRID_STRIDE (x, columns) {
            int64_t i = y * columns + x;
            double left = from[x >= gap ? i - gap : i], right = from[x + gap < columns ? i + gap : i];
            double up = from[y > 0 ? i - columns : i], down = from[y + 1 < rows ? i + columns : i];
            to[i] = heat_implicit_row(from[i], left, right, up, down, rate);
        }
}

static __global__ void combine_values(double *to, double a, const double *x, double b, const double *y,
                                      double c, const double *z, int64_t count) {
    SL_GRID_STRIDE (i, count)
        to[i] = a * x[i] + b * y[i] + c * z[i];
}

static unsigned blocks_for(const sl_call *call) {
    return (unsigned)sl_min(sl_divide_up(heat_values(call), THREADS), MOST_BLOCKS);
}

static void load(const sl_call *call, double *to) {
    SL_LAUNCH(call, (convert<double, sl_real>), blocks_for(call), THREADS, 0, to,
              (const sl_real *)call->data[START], heat_values(call));
}

static void store(const sl_call *call, const double *from) {
    SL_LAUNCH(call, (convert<sl_real, double>), blocks_for(call), THREADS, 0, (sl_real *)call->data[RESULT],
              from, heat_values(call));
}

static void mark(const sl_call *call, double *to, int channel) {
    SL_LAUNCH(call, mark_values, blocks_for(call), THREADS, 0, to, channel, heat_of(call)->channels,
              heat_values(call));
}

static void multiply(const sl_call *call, double *to, const double *from) {
    const heat_settings *heat = heat_of(call);
    SL_LAUNCH(call, multiply_values, sl_grid_2d(call, heat->columns, call->rows), sl_block(call), 0, to, from,
              heat->columns, call->rows, heat->channels, heat->rate);
}

static double dot(const sl_call *call, const double *x, const double *y) {
    return dot_on_gpu(call, x, y, heat_values(call));
}

static void combine(const sl_call *call, double *to, double a, const double *x, double b, const double *y,
                    double c, const double *z) {
    SL_LAUNCH(call, combine_values, blocks_for(call), THREADS, 0, to, a, x, b, y, c, z, heat_values(call));
}

static void implicit_steps(const sl_call *call) {
    static const heat_algebra on_gpu = {load, store, mark, multiply, dot, combine};
    heat_implicit_steps(call, &on_gpu);
}

#endif
