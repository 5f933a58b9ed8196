// The table of twiddle factors that the CPU's passes share. It lies in the workspace, behind their array.
#ifndef TWIDDLES_H
#define TWIDDLES_H

#include "stockham.h"

static inline int64_t twiddle_count(const sl_call *call) {
    return sl_max(call->width, fft_rows(call->problem)) / 2;
}

static inline fft_complex *twiddles_of(const sl_call *call) {
    return (fft_complex *)call->workspace + fft_points(call);
}

static inline size_t workspace_with_twiddles(const sl_call *call) {
    return stockham_workspace(call) + (size_t)twiddle_count(call) * sizeof(fft_complex);
}

// A variant's `setup`. The table depends on the size alone, so like a library's plan it counts in first_s
// only.
static inline void make_twiddles(sl_call *call) {
    for (int64_t i = 0, count = twiddle_count(call); call->first && i < count; i++) {
        double angle = -M_PI * (double)i / (double)count;
        twiddles_of(call)[i] = (fft_complex){(sl_real)cos(angle), (sl_real)sin(angle)};
    }
}

#endif
