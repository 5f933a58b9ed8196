// An OpenCL device's measured limits.
#ifndef SL_BACKENDS_OPENCL_CEILINGS_H
#define SL_BACKENDS_OPENCL_CEILINGS_H

#include "base/json.h"

// Adds nothing for a CPU, whose limits the OpenMP back end measures.
void sl_opencl_ceilings(const cJSON *request, cJSON *ceilings);

#endif
