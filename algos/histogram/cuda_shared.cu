// Each block counts in shared memory, and adds its counts to the global ones once. Only its own threads queue
// there.
#include "counts.cuh"

static __global__ void count(histogram_shape shape, const uint8_t *pixels, int64_t rows, uint32_t *counts) {
    __shared__ uint32_t own[MOST_CHANNELS * LEVELS];
    clear_own_counts(own, histogram_slots(shape));
    SL_GRID_STRIDE (i, rows)
        for (int channel = 0; channel < shape.channels; channel++)
            atomicAdd(&own[histogram_slot(shape, channel, pixels[i * shape.channels + channel])], 1);
    add_own_counts(counts, own, histogram_slots(shape));
}

static void run(sl_call *call) {
    uint32_t *counts = cleared_counts(call);
    SL_LAUNCH(call, count, sl_resident_grid(call, call->rows), sl_block(call), 0, histogram_shape_of(call),
              (const uint8_t *)call->data[PIXELS], call->rows, counts);
}

SL_VARIANT(.summary = "a histogram for each block, in shared memory", .order = 10, .traits = SL_USES_GRID,
           .block = {512}, .run = run);
