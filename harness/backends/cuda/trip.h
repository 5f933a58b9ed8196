// A trip to the GPU with all the rows at once: allocate, upload, compute, download.
#ifndef SL_BACKENDS_CUDA_TRIP_H
#define SL_BACKENDS_CUDA_TRIP_H

#include "backends/cuda/gear.h"

typedef struct {
    sl_gear *gear;
    sl_call call; // on device memory
    sl_extent extents[SL_MAX_BUFFERS];
    void *allocations[SL_MAX_BUFFERS], *workspace;
    void *spares[SL_MAX_BUFFERS]; // the inputs of in-place buffers, for further calls
} sl_trip;

// One sample, from host inputs to host outputs.
void sl_trip_sample(sl_gear *gear, sl_sample *sample);

// For a sample whose total is taken in pieces. The first returns the seconds of the work alone, and leaves
// its answer on the GPU; the second, which must follow, brings that home if asked to.
double sl_trip_compute(sl_trip *self, sl_gear *gear);
void sl_trip_finish(sl_trip *self, bool download);

// The GPU's power while it repeats the work, which takes about `seconds`, on data in place; or NaN.
double sl_trip_watts(sl_gear *gear, double seconds);

#endif
