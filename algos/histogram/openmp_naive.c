// The plain loop, with counts for each thread that OpenMP adds up at the end.
#include "histogram.h"

#include <string.h>

static void run(sl_call *call) {
    histogram_shape shape = histogram_shape_of(call);
    const uint8_t *pixels = call->data[PIXELS];
    uint32_t counts[MOST_CHANNELS * LEVELS] = {0};
#pragma omp parallel for reduction(+ : counts)
    for (int64_t i = 0; i < call->rows; i++)
        for (int channel = 0; channel < shape.channels; channel++)
            counts[histogram_slot(shape, channel, pixels[i * shape.channels + channel])]++;
    memcpy(call->data[COUNTS], counts, (size_t)histogram_slots(shape) * sizeof *counts);
}

SL_VARIANT(.summary = "the loop, as a reduction over threads", .run = run);
