// The CPU's measured limits.
#ifndef SL_BACKENDS_OPENMP_CEILINGS_H
#define SL_BACKENDS_OPENMP_CEILINGS_H

#include "base/json.h"

void sl_cpu_ceilings(const cJSON *request, cJSON *ceilings);

#endif
