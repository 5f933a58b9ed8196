// The peer: FFTW on OpenMP's threads, with a measured plan.
// needs: fftw_omp
#include "fftw_plan.h"

static void setup(sl_call *call) {
    if (call->first && !FFTW(init_threads)()) {
        sl_fail(call, "FFTW could not start its threads");
        return;
    }
    FFTW(plan_with_nthreads)(call->threads);
    make_plan(call);
}

SL_VARIANT(.summary = "FFTW with threads", .workspace = planning_workspace, .setup = setup,
           .run = execute_plan);
