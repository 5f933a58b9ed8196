// The plain loop. Equal neighbours make each addition wait for the one before.
#include "histogram.h"

#include <string.h>

static void run(sl_call *call) {
    histogram_shape shape = histogram_shape_of(call);
    const uint8_t *pixels = call->data[PIXELS];
    uint32_t *counts = call->data[COUNTS];
    memset(counts, 0, (size_t)histogram_slots(shape) * sizeof *counts);
    for (int64_t i = 0; i < call->rows; i++)
        for (int channel = 0; channel < shape.channels; channel++)
            counts[histogram_slot(shape, channel, pixels[i * shape.channels + channel])]++;
}

SL_VARIANT(.summary = "the plain loop", .run = run);
