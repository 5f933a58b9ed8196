// The buffer of mandelbrot, `call->rows` rows of `call->width` int32_t counts, and the arithmetic of one
// pixel.
//
// One rounding more or less changes a count near the set's edge. So every product that feeds a sum is written
// as a fused multiply-add, which leaves a compiler nothing to contract, and all devices give the same counts.
#ifndef MANDELBROT_H
#define MANDELBROT_H

#include "speedlab.h"

enum { COUNTS, EXPECTED };

// Pixel (column, row) is the point (LEFT + column * x_step, TOP + row * y_step).
#define MANDELBROT_LEFT (-2.0f)
#define MANDELBROT_TOP (-1.25f)

typedef struct {
    sl_real x_step, y_step;
    int32_t max_iterations;
} mandelbrot_view;

typedef struct {
    sl_real x, y;
} mandelbrot_point;

SL_SHARED_CODE mandelbrot_point mandelbrot_point_at(mandelbrot_view view, int64_t column, int64_t row) {
    mandelbrot_point c = {sl_fma((sl_real)column, view.x_step, MANDELBROT_LEFT),
                          sl_fma((sl_real)row, view.y_step, MANDELBROT_TOP)};
    return c;
}

// z^2 + c
SL_SHARED_CODE mandelbrot_point mandelbrot_step(mandelbrot_point z, mandelbrot_point c) {
    mandelbrot_point next = {sl_fma(z.x, z.x, sl_fma(-z.y, z.y, c.x)), sl_fma(z.x + z.x, z.y, c.y)};
    return next;
}

// |z|^2
SL_SHARED_CODE sl_real mandelbrot_norm(mandelbrot_point z) {
    return sl_fma(z.x, z.x, z.y * z.y);
}

// The steps from z = 0 until |z| > 2, or max_iterations.
SL_SHARED_CODE int32_t mandelbrot_count(mandelbrot_view view, int64_t column, int64_t row) {
    mandelbrot_point c = mandelbrot_point_at(view, column, row), z = {0, 0};
    int32_t count = 0;
    for (; count < view.max_iterations && mandelbrot_norm(z) <= 4; count++)
        z = mandelbrot_step(z, c);
    return count;
}

// While |c|^2 is below this, a z that has escaped grows by more than rounding can take back. It can never
// return, so one test after many steps tells whether it escaped in any of them.
#define MANDELBROT_NO_RETURN 3.99f

// For the report and for `apply`. A ".csv" file gets the counts themselves.
void mandelbrot_illustrate(sl_problem *problem);
bool mandelbrot_save(sl_problem *problem, const char *path);

#endif
