// The loop over the pixels, shared out among gangs and their vector lanes.
#include "mandelbrot.h"
#include "speedlab_openacc.h"

static void run(sl_call *call) {
    const mandelbrot_view view = *(const mandelbrot_view *)call->settings;
    int32_t *counts = call->data[COUNTS];
    int64_t columns = call->width, count = call->rows * columns;
    SL_ACC_LOOP(call, i, count, deviceptr(counts) firstprivate(view),
                counts[i] = mandelbrot_count(view, i % columns, i / columns));
}

SL_VARIANT(.summary = "the loop over the pixels, with a directive", .traits = SL_USES_GRID, .block = {128},
           .run = run);
