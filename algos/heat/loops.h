// The plain loops of both schemes on a CPU: on one thread, or on all if the file is compiled with OpenMP.
#ifndef HEAT_LOOPS_H
#define HEAT_LOOPS_H

#include "implicit.h"

// Defines a function that applies `rule` to each value of the call's rows and its four neighbours. `above`
// and `below` are the rows beyond them, or NULL at the image's border. The first and last pixels of a row
// have loops of their own, which leaves the compiler one that it can vectorise.
#define DEFINE_SWEEP(name, type, rule)                                                                       \
    static inline void name(const sl_call *call, type to[], const type from[], const type above[],           \
                            const type below[]) {                                                            \
        const int64_t rows = call->rows, columns = heat_of(call)->columns, gap = heat_of(call)->channels;    \
        const type rate = (type)heat_of(call)->rate;                                                         \
        SL_OMP(parallel for)                                                                                 \
        for (int64_t y = 0; y < rows; y++) {                                                                 \
            const type *row = from + y * columns;                                                            \
            const type *up = y > 0 ? row - columns : above ? above : row;                                    \
            const type *down = y + 1 < rows ? row + columns : below ? below : row;                           \
            __typeof__(type) *restrict out = to + y * columns;                                               \
            for (int64_t x = 0; x < gap; x++)                                                                \
                out[x] = rule(row[x], row[x], row[columns > gap ? x + gap : x], up[x], down[x], rate);       \
            for (int64_t x = gap; x < columns - gap; x++)                                                    \
                out[x] = rule(row[x], row[x - gap], row[x + gap], up[x], down[x], rate);                     \
            for (int64_t x = sl_max(gap, columns - gap); x < columns; x++)                                   \
                out[x] = rule(row[x], row[x - gap], row[x], up[x], down[x], rate);                           \
        }                                                                                                    \
    }

DEFINE_SWEEP(explicit_sweep, sl_real, heat_update)
DEFINE_SWEEP(implicit_sweep, double, heat_implicit_row)

static inline void explicit_steps(const sl_call *call) {
    const sl_real *from = call->data[START];
    for (int64_t after = heat_of(call)->steps - 1; after >= 0; after--) {
        explicit_sweep(call, heat_target(call, after), from, NULL, NULL);
        from = heat_target(call, after);
    }
}

static inline void load(const sl_call *call, double *to) {
    const sl_real *start = call->data[START];
    SL_OMP(parallel for)
    for (int64_t i = 0; i < heat_values(call); i++)
        to[i] = start[i];
}

static inline void store(const sl_call *call, const double *from) {
    sl_real *result = call->data[RESULT];
    SL_OMP(parallel for)
    for (int64_t i = 0; i < heat_values(call); i++)
        result[i] = (sl_real)from[i];
}

static inline void mark(const sl_call *call, double *to, int channel) {
    SL_OMP(parallel for)
    for (int64_t i = 0; i < heat_values(call); i++)
        to[i] = i % heat_of(call)->channels == channel;
}

static inline void multiply(const sl_call *call, double *to, const double *from) {
    implicit_sweep(call, to, from, NULL, NULL);
}

static inline double dot(const sl_call *call, const double *x, const double *y) {
    double sum = 0;
    SL_OMP(parallel for reduction(+ : sum))
    for (int64_t i = 0; i < heat_values(call); i++)
        sum += x[i] * y[i];
    return sum;
}

static inline void combine(const sl_call *call, double *to, double a, const double *x, double b,
                           const double *y, double c, const double *z) {
    SL_OMP(parallel for)
    for (int64_t i = 0; i < heat_values(call); i++)
        to[i] = a * x[i] + b * y[i] + c * z[i];
}

// A variant's `run`, in one process.
static inline void plain_steps(sl_call *call) {
    if (heat_of(call)->implicit)
        heat_implicit_steps(call, &(heat_algebra){load, store, mark, multiply, dot, combine});
    else
        explicit_steps(call);
}

#endif
