// The buffers of histogram: `call->rows` pixels of `channels` bytes, and for each channel a row of `bins`
// uint32_t counts. A variant clears the counts itself.
#ifndef HISTOGRAM_H
#define HISTOGRAM_H

#include "speedlab.h"

enum { PIXELS, COUNTS, EXPECTED };
enum { LEVELS = 256, MOST_CHANNELS = 4 };

typedef struct {
    int channels, bins;
} histogram_shape;

static inline histogram_shape histogram_shape_of(const sl_call *call) {
    return *(const histogram_shape *)call->settings;
}

SL_SHARED_CODE int histogram_slots(histogram_shape shape) {
    return shape.channels * shape.bins;
}

// Where among the counts a level belongs. The bins divide the levels evenly.
SL_SHARED_CODE int histogram_slot(histogram_shape shape, int channel, unsigned level) {
    return channel * shape.bins + (int)(level * (unsigned)shape.bins / LEVELS);
}

// For the report and for `apply`. A ".csv" or ".npy" file gets the counts themselves.
void histogram_illustrate(sl_problem *problem);
bool histogram_save(sl_problem *problem, const char *path);

#endif
