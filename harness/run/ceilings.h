// This machine's measured limits, against which `peak_share` is taken.
#ifndef SL_RUN_CEILINGS_H
#define SL_RUN_CEILINGS_H

#include "base/json.h"

// Measures those of the back ends that a plan's cases will use, and adds them to it as "ceilings".
void sl_measure_ceilings(cJSON *plan);

#endif
