// From a bound spec to its cases.
#ifndef SL_SPEC_EXPAND_H
#define SL_SPEC_EXPAND_H

#include "spec/spec.h"

// Returns [{"case": what to run, "measure": how}], problem by problem, with the variants in the spec's order.
// `only` may be NULL. `cores` is the default for threads and ranks. Adds what looks unintended to `warnings`.
cJSON *sl_expand(const sl_spec *spec, const cJSON *algorithm, const cJSON *only, int cores, cJSON *warnings,
                 sl_error *error);

#endif
