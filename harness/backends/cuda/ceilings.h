// The GPU's measured limits.
#ifndef SL_BACKENDS_CUDA_CEILINGS_H
#define SL_BACKENDS_CUDA_CEILINGS_H

#include "base/json.h"

void sl_cuda_ceilings(const cJSON *request, cJSON *ceilings);

#endif
