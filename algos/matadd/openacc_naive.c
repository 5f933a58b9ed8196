// The plain loop, shared out among gangs and their vector lanes.
#include "matadd.h"
#include "speedlab_openacc.h"

static void run(sl_call *call) {
    const sl_real *a = call->data[A], *b = call->data[B];
    sl_real *c = call->data[C];
    int64_t count = call->rows * call->width;
    SL_ACC_LOOP(call, i, count, deviceptr(a, b, c), c[i] = a[i] + b[i]);
}

SL_VARIANT(.summary = "the loop, with a directive", .traits = SL_USES_GRID, .block = {128}, .run = run);
