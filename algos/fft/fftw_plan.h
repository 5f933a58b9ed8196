// What the FFTW variants share. A plan depends on the size alone, so the case's first call makes it and the
// others reuse it. FFTW is under the GPL, and is linked into these variants' own modules only.
#ifndef FFTW_PLAN_H
#define FFTW_PLAN_H

#include "fft.h"

#include <fftw3.h>

#ifdef SL_F64
#define FFTW(name) fftw_##name
#else
#define FFTW(name) fftwf_##name
#endif

static FFTW(plan) plan;

// The planner tries out its candidates and overwrites their input, so it gets one of its own.
static inline size_t planning_workspace(const sl_call *call) {
    return (size_t)fft_points(call) * sizeof(fft_complex);
}

static inline void make_plan(sl_call *call) {
    if (!call->first)
        return;
    if (plan)
        FFTW(destroy_plan)(plan);
    sl_fact(call, "FFTW", FFTW(version));
    FFTW(iodim64) sides[] = {{fft_rows(call->problem), call->width, call->width}, {call->width, 1, 1}};
    // Measuring a large transform's candidates can take minutes.
    FFTW(set_timelimit)(fmin(0.02 + 2e-5 * (double)fft_points(call), 3));
    plan = FFTW(plan_guru64_dft)(2, sides, 0, NULL, call->workspace, call->data[SPECTRUM], FFTW_FORWARD,
                                 FFTW_MEASURE | FFTW_PRESERVE_INPUT);
    if (!plan)
        sl_fail(call, "FFTW found no plan for this size");
}

static inline void execute_plan(sl_call *call) {
    FFTW(execute_dft)(plan, call->data[SIGNAL], call->data[SPECTRUM]);
}

#endif
