// From the targets and options of a command line to plans. All are checked before any is run.
#ifndef SL_CLI_TARGETS_H
#define SL_CLI_TARGETS_H

#include "cli/command.h"
#include "spec/spec.h"

#define SL_ONLY_OPTION                                                                                       \
    { "only", "SELECTOR[,...]", "run only these back ends or variants: cuda, cuda/tiled, tuned" }
#define SL_SET_OPTION                                                                                        \
    { "set", "KEY=VALUES", "override a spec key or a parameter; repeatable" }

// For commands that take one spec or algorithm: the target, or the spec in it if it is a folder. The caller
// frees it.
char *sl_one_target(const char *target, sl_error *error);

// A spec's file or an algorithm's name, with every --set applied. Free the spec whether or not this succeeds.
bool sl_load_target(sl_spec *spec, const char *target, const sl_arguments *arguments, sl_error *error);

// The description of its algorithm, with the variants in a spec's `sources`. The caller deletes it.
cJSON *sl_describe_target(const char *target, const sl_arguments *arguments, sl_error *error);

// A plan for each spec, folder of specs or algorithm that has cases left after --only. The caller deletes the
// list.
cJSON *sl_plan_targets(const cJSON *targets, const sl_arguments *arguments, sl_error *error);

#endif
