// The textbook's vector operations as plain loops. A back end with OpenMP shares each one among its threads.
#ifndef BICGSTAB_LOOPS_H
#define BICGSTAB_LOOPS_H

#include "textbook.h"

SL_SHARED_CODE double row_times(csr_rows a, int64_t row, int64_t width, const double *x) {
    if (a.offsets)
        return csr_row_times(a, row, x);
    double sum = 0;
    for (int64_t column = 0; column < width; column++)
        sum += a.values[row * width + column] * x[column];
    return sum;
}

// Here `x` has all the problem's rows, and `to` the call's.
static inline void loop_multiply(const sl_call *call, double *to, const double *x) {
    csr_rows a = csr_of(call);
    SL_OMP(parallel for)
    for (int64_t row = 0; row < call->rows; row++)
        to[row] = row_times(a, row, call->width, x);
}

static inline void loop_add(const sl_call *call, double *to, const double *x, double a, const double *y) {
    SL_OMP(parallel for)
    for (int64_t row = 0; row < call->rows; row++)
        to[row] = x[row] + a * y[row];
}

static inline void loop_precondition(const sl_call *call, double *to, const double *x) {
    const double *scales = (const double *)call->data[SCALES];
    SL_OMP(parallel for)
    for (int64_t row = 0; row < call->rows; row++)
        to[row] = scales[row] * x[row];
}

static inline double loop_dot(const sl_call *call, const double *x, const double *y) {
    double sum = 0;
    SL_OMP(parallel for reduction(+ : sum))
    for (int64_t row = 0; row < call->rows; row++)
        sum += x[row] * y[row];
    return sum;
}

static inline void solve_with_loops(sl_call *call) {
    static const vector_operations loops = {loop_multiply, loop_add, loop_precondition, loop_dot};
    bicgstab_textbook(call, &loops);
}

#endif
