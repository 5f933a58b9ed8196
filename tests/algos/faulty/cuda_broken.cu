// The ways in which a kernel can go wrong.
#include "faulty.h"
#include "speedlab_cuda.h"

static __global__ void twice(const sl_real *x, sl_real *y, int64_t count, sl_real last_term) {
    SL_GRID_STRIDE (i, count)
        y[i] = 2 * x[i] + (i == count - 1 ? last_term : 0);
}

static __global__ void store(sl_real *to, const sl_real *from) {
    *to = from ? *from : 0;
}

static void run(sl_call *call) {
    const sl_real *x = (const sl_real *)call->data[X];
    sl_real *y = has_fault(call, "crash") ? NULL : (sl_real *)call->data[Y];
    int64_t count = call->rows - (has_fault(call, "unwritten") || (has_fault(call, "lazy") && !call->first));
    sl_real last_term = has_fault(call, "nan") ? NAN : has_fault(call, "wrong") ? 1e-3f : 0;
    SL_LAUNCH(call, twice, sl_grid(call, call->rows), has_fault(call, "launch") ? dim3(4096) : sl_block(call),
              0, x, y, count, last_term);
    // The first call has no canaries, and what it would hit there depends on the driver.
    if (stray_element(call) && !call->first)
        SL_LAUNCH(call, store, 1, 1, 0, stray_element(call), has_fault(call, "copy") ? x + call->rows : NULL);
}

SL_VARIANT(.summary = "goes wrong as told", .traits = SL_FEW_LAUNCHES | SL_USES_GRID, .block = {64},
           .workspace = scratch_bytes, .run = run);
