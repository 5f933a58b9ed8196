// The CPU's share.
#include "pieces.h"

static void run(sl_call *call) {
    work_on(piece_of(call));
    if (sl_param_flag(call->problem, "cpu_overruns"))
        piece_of(call).scratch[call->rows] = 0;
}

SL_VARIANT(.workspace = scratch_bytes, .run = run);
