// This machine's measured limits, against which `peak_share` is taken. docs/sweeps.md has the figures.
//
// A back end is asked {"op": "ceilings", "device", "threads", "wanted"}, where "wanted" has the flags "f32",
// "f64" and "tensor", and "slow" for the figures that take a good part of a second.
#ifndef SL_RUN_CEILINGS_H
#define SL_RUN_CEILINGS_H

#include "base/json.h"

// Measures those that a plan's cases can use, and adds them to it as "ceilings", by back end. Each case's
// "plan" gets the name of its own: "cuda", or "cuda:1" on a further device.
void sl_measure_ceilings(cJSON *plan);

// All those of one back end's usual device, or NULL if it has none of its own. The caller deletes them.
cJSON *sl_backend_ceilings(const char *backend);

#endif
