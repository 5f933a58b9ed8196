// The peer: FFTW on one thread, with a measured plan.
// needs: fftw
#include "fftw_plan.h"

SL_VARIANT(.summary = "FFTW", .workspace = planning_workspace, .setup = make_plan, .run = execute_plan);
