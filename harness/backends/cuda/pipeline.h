// A trip to the GPU in pieces: tiles within a budget, or pieces whose upload, compute and download overlap.
#ifndef SL_BACKENDS_CUDA_PIPELINE_H
#define SL_BACKENDS_CUDA_PIPELINE_H

#include "backends/cuda/gear.h"

// From host inputs to host outputs, for the route's rows. `compute` is the sum over the pieces, and `upload`
// and `download` are the time spent waiting for those. Returns the moment at which the outputs were home.
double sl_pipeline_sample(sl_gear *gear, sl_sample *sample);

#endif
