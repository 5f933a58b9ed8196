// A spec's `sources`: the user's own variants and algorithms. docs/own-code.md has the rules.
//
// Each file that registers something becomes a module of its own, and is first loaded by a worker of its own.
// A file that does not compile, crashes as it loads or takes another's name stands in the description as a
// variant with a `failure`, so it costs its own rows only.
#ifndef SL_COMPILE_SOURCES_H
#define SL_COMPILE_SOURCES_H

#include "spec/spec.h"

typedef struct sl_build_context sl_build_context; // belongs to the plan's pool

// Sets the plan's algorithm, with the user's variants among ours. Serves a spec without sources too.
sl_build_context *sl_describe_spec(sl_plan *plan, sl_spec *spec, sl_error *error);

// Sets the `modules` of each case that needs the user's code, or else its `plan.skip` or `plan.failure`.
bool sl_build_cases(sl_build_context *context, sl_plan *plan, sl_error *error);

#endif
