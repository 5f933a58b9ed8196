// One sample on the GPU: allocate, upload, compute, download.
#ifndef SL_BACKENDS_CUDA_TRIP_H
#define SL_BACKENDS_CUDA_TRIP_H

#include "backends/backend.h"

// The device memory that a sample takes.
double sl_cuda_trip_bytes(const sl_job *job);
void sl_cuda_trip(sl_job *job, sl_sample *sample);

#endif
