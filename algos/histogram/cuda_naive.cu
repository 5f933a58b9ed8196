// A thread for each pixel, and an atomic addition in global memory for each value. The whole GPU queues for
// 256 addresses, and for fewer when the data are skewed.
#include "counts.cuh"

static __global__ void count(histogram_shape shape, const uint8_t *pixels, int64_t rows, uint32_t *counts) {
    SL_GRID_STRIDE (i, rows)
        for (int channel = 0; channel < shape.channels; channel++)
            atomicAdd(&counts[histogram_slot(shape, channel, pixels[i * shape.channels + channel])], 1);
}

static void run(sl_call *call) {
    uint32_t *counts = cleared_counts(call);
    SL_LAUNCH(call, count, sl_grid(call, call->rows), sl_block(call), 0, histogram_shape_of(call),
              (const uint8_t *)call->data[PIXELS], call->rows, counts);
}

SL_VARIANT(.summary = "atomic additions in global memory", .traits = SL_USES_GRID, .block = {256},
           .run = run);
