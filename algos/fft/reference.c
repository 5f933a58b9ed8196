// The transform in higher precision, for any length: recursive halving, behind Bluestein's convolution where
// the length is no power of two.
#include "fft.h"

#include <complex.h>
#include <stdlib.h>

#ifdef SL_F64
typedef long double wide_real;
typedef long double complex wide;
#define WIDE_EXP cexpl
#else
typedef double wide_real;
typedef double complex wide;
#define WIDE_EXP cexp
#endif

// exp(-2 pi i part / whole)
static wide root_of_unity(int64_t part, int64_t whole) {
    return WIDE_EXP(-2 * (wide_real)M_PIl * (wide_real)part / (wide_real)whole * I);
}

typedef struct {
    int64_t length, padded;
    wide *roots, *line, *result; // each of `padded`, but only half as many roots
    wide *chirp, *filter;        // for Bluestein only
} plan;

static int64_t padded_length(int64_t length) {
    int64_t padded = 1;
    while (padded < length)
        padded *= 2;
    return padded == length ? padded : 2 * padded;
}

static int64_t plan_elements(int64_t length) {
    int64_t padded = padded_length(length);
    return padded / 2 + 2 * padded + (padded > length ? length + padded : 0);
}

static void halve(const wide *roots, const wide *from, wide *to, int64_t length, int64_t stride) {
    if (length == 1) {
        *to = *from;
        return;
    }
    int64_t half = length / 2;
    halve(roots, from, to, half, 2 * stride);
    halve(roots, from + stride, to + half, half, 2 * stride);
    for (int64_t k = 0; k < half; k++) {
        wide odd = roots[k * stride] * to[half + k];
        to[half + k] = to[k] - odd;
        to[k] += odd;
    }
}

static plan plan_in(wide *memory, int64_t length) {
    int64_t padded = padded_length(length);
    plan self = {length, padded, memory, memory + padded / 2, memory + padded / 2 + padded};
    for (int64_t k = 0; k < padded / 2; k++)
        self.roots[k] = root_of_unity(k, padded);
    if (padded == length)
        return self;
    self.chirp = self.result + padded;
    self.filter = self.chirp + length;
    for (int64_t k = 0; k < padded; k++)
        self.line[k] = 0;
    // k^2 is kept modulo a whole turn, because a large angle would lose its digits.
    for (int64_t k = 0, squared = 0; k < length; squared = (squared + 2 * k + 1) % (2 * length), k++) {
        self.chirp[k] = root_of_unity(squared, 2 * length);
        self.line[k] = self.line[(padded - k) % padded] = conjl(self.chirp[k]);
    }
    halve(self.roots, self.line, self.filter, padded, 1);
    return self;
}

static void transform_line(const plan *self, wide *data, int64_t stride) {
    for (int64_t k = 0; k < self->padded; k++)
        self->line[k] = k >= self->length ? 0 : data[k * stride] * (self->chirp ? self->chirp[k] : 1);
    halve(self->roots, self->line, self->result, self->padded, 1);
    if (!self->chirp) {
        for (int64_t k = 0; k < self->length; k++)
            data[k * stride] = self->result[k];
        return;
    }
    // The inverse transform is the forward one, read backwards.
    for (int64_t k = 0; k < self->padded; k++)
        self->line[k] = self->result[k] * self->filter[k] / (wide_real)self->padded;
    halve(self->roots, self->line, self->result, self->padded, 1);
    for (int64_t k = 0; k < self->length; k++)
        data[k * stride] = self->chirp[k] * self->result[(self->padded - k) % self->padded];
}

double fft_reference_bytes(const sl_problem *problem) {
    int64_t rows = fft_rows(problem);
    return sizeof(wide) * ((double)problem->width * (double)rows +
                           (double)sl_max(plan_elements(problem->width), plan_elements(rows)));
}

void fft_reference(sl_problem *problem) {
    int64_t columns = problem->width, rows = fft_rows(problem), points = columns * rows;
    wide *data = calloc(1, (size_t)fft_reference_bytes(problem));
    if (!data) {
        sl_cannot(problem, "no memory for the reference transform; use a smaller size");
        return;
    }
    const fft_complex *signal = problem->buffers[SIGNAL].data;
    for (int64_t i = 0; i < points; i++)
        data[i] = signal[i].re + (wide_real)signal[i].im * I;
    plan along = plan_in(data + points, columns);
    for (int64_t row = 0; row < rows; row++)
        transform_line(&along, data + row * columns, 1);
    along = plan_in(data + points, rows);
    for (int64_t column = 0; column < columns; column++)
        transform_line(&along, data + column, columns);
    double *expected = problem->buffers[EXPECTED].data;
    for (int64_t i = 0; i < points; i++) {
        expected[2 * i] = (double)creall(data[i]);
        expected[2 * i + 1] = (double)cimagl(data[i]);
    }
    free(data);
}
