// The buffers of fft: `call->width` columns and fft_rows rows of complex numbers, real part first.
#ifndef FFT_H
#define FFT_H

#include "speedlab.h"

enum { SIGNAL, SPECTRUM, EXPECTED };

typedef struct {
    sl_real re, im;
} fft_complex;

// A size of one number is a transform in one dimension: a single row.
static inline int64_t fft_rows(const sl_problem *problem) {
    return problem->dimensions == 2 ? problem->height : 1;
}

static inline int64_t fft_points(const sl_call *call) {
    return call->width * fft_rows(call->problem);
}

// Writes EXPECTED.
void fft_reference(sl_problem *problem);
double fft_reference_bytes(const sl_problem *problem);

#endif
