// A plan: a spec's cases, each settled by its back end, with the run's metadata. It is stored as run.json.
#ifndef SL_MODEL_PLAN_H
#define SL_MODEL_PLAN_H

#include "model/algorithm.h"
#include "model/case.h"
#include "model/machine.h"
#include "model/revision.h"
#include "model/round.h"

// The keys of a spec that hold for the whole run.
typedef struct {
    const char *name, *title, *description, *baseline, *caption, *font, *width, *decimal, *hostfile;
    sl_values labels, derived;
    bool interval;
    sl_strings backends, cflags, size_per;
    SL_LIST(double) ranks;
    double timeout, step_threshold; // NaN unless it is given
    const struct sl_published
        *published;     // NULL until published/published.h has read it, and if there is none
    struct cJSON *json; // all of the spec, with --set applied and its ranges written out; for spec/ to read
} sl_experiment;

// A file of another tool's, from which a run's figures were taken. What it does not say is NULL.
typedef struct {
    const char *file, *tool, *date, *host;
    const char *meaning; // a sentence on which of its figures is the time
    sl_values fields;    // by a CSV file's headings: the field of the column that each became
} sl_imported_file;

// How a toolchain compiled one file. The digest is of all that the compiler and the linker read for it.
typedef struct {
    const char *file, *compiler, *flags, *libs, *digest;
} sl_compiled_file;

typedef struct {
    const char *name;
    SL_LIST(sl_compiled_file) files;
} sl_toolchain_info;
typedef SL_LIST(sl_toolchain_info) sl_toolchain_infos;

enum { SL_PROFILE_PASS = -2 }; // stands for the number of a round

// What runs the cases of a spec that has a `command`, in place of workers. The round is in the plan's pool.
typedef struct sl_programs {
    sl_round (*run_round)(struct sl_programs *self, const sl_case *c, int number);
    double build_seconds;               // so far, which later rounds will not take again
    struct sl_programs *first_revision; // whose outputs `same_as` expects; NULL if there is no other
} sl_programs;

typedef struct {
    sl_pool *pool; // which owns all that follows
    int format;
    const char *created;
    bool untimed, compared; // is a --check; is one side of a comparison
    bool profiled;          // each case that is ok gets a profile
    sl_build build;
    sl_machine machine;
    sl_hosts hosts;
    sl_probes backends;
    sl_ceilings_list ceilings;
    sl_experiment spec;
    sl_algorithm_info algorithm;        // a run without one has its variants here, but no name
    SL_LIST(sl_imported_file) imported; // empty if speedlab took the times
    sl_values source_flags;             // by the file, for those that were compiled; runs of 1.0 have none
    sl_values build_sources;            // the digests of the files that a program's `build` may read
    sl_toolchain_infos toolchains;
    sl_revision git;        // the state of the work tree around the spec, without a name
    sl_revisions revisions; // of the axis `revision`, in order
    sl_strings variants;    // that have cases, in the order of a table's columns
    sl_strings warnings;
    sl_columns users_columns; // that no algorithm declares: parameters in any role, and sl_users_metric
    sl_columns columns;
    sl_cases cases;
    sl_programs *programs; // NULL for an algorithm. Not stored, so a stored run can start no command
    int first_cases;       // how many there were before --resume first added some; -1 if it has not
    // Of a run in parts: the name of this one, or NULL for the whole; the names of all; and the --only.
    const char *part;
    sl_strings parts, only;
} sl_plan;
typedef SL_LIST(sl_plan *) sl_plans;

extern const sl_schema sl_plan_schema, sl_experiment_schema, sl_compiled_file_schema;

sl_plan *sl_empty_plan(sl_pool *pool);
bool sl_has_algorithm(const sl_plan *plan); // programs and imported results have none
#define sl_plan_warn(plan, ...)                                                                              \
    sl_add_text((plan)->pool, &(plan)->warnings, __VA_ARGS__)   // once for each text
void sl_list_variants(sl_plan *plan);                           // sets its `variants` from its cases
double sl_cores_at_hand(const sl_plan *plan, const sl_case *c); // for its threads and ranks
const sl_toolchain_info *sl_toolchain_named(sl_toolchain_infos toolchains, const char *name); // or NULL
// Adds the case's values of the axes that tell series apart, such as its toolchain.
void sl_add_series_settings(sl_pool *pool, sl_values *settings, const sl_plan *plan, const sl_case *c);
const sl_ceilings *sl_ceilings_for(const sl_plan *plan, const sl_case *c);

#endif
