// Builds and launches OpenCL kernels, and times them by their events.
#ifndef SL_BACKENDS_OPENCL_LAUNCHES_H
#define SL_BACKENDS_OPENCL_LAUNCHES_H

#include "backends/opencl/device.h"

// Waits for the launches since the last time, and returns the seconds from the first one's start to the last
// one's end.
double sl_opencl_finish(const sl_call *call);

#endif
