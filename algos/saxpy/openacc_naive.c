// The plain loop, shared out among gangs and their vector lanes.
#include "saxpy.h"
#include "speedlab_openacc.h"

static void run(sl_call *call) {
    const sl_real a = saxpy_factor(call), *x = call->data[X];
    sl_real *y = call->data[Y];
    int64_t count = call->rows;
    SL_ACC_LOOP(call, i, count, deviceptr(x, y), y[i] += a * x[i]);
}

SL_VARIANT(.summary = "the loop, with a directive", .traits = SL_USES_GRID, .block = {128}, .run = run);
