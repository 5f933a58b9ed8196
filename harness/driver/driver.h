// The driver's work as a library. cli/ is a thin layer over it.
#ifndef SL_DRIVER_DRIVER_H
#define SL_DRIVER_DRIVER_H

#include "import/import.h"
#include "report/query/trends.h"
#include "results/comparison.h"
#include "spec/spec.h"

// What a user may ask for, named after the options of the command line.
typedef struct {
    sl_strings only, require; // selectors
    sl_strings set;           // assignments
    const char *out, *part, *look;
    bool check, quick, resume, dry_run, no_report, no_chart_files, page_only;
    bool profile;  // after the times, in a pass of its own
    bool commands; // the targets are commands, which make one spec
    bool in_parts; // the plans are for batch jobs, and divided as their specs say
    bool nested;   // the first plan's folder is `out` itself, and the others' lie within it
    bool brief;    // a published table stands for the tables of times
} sl_run_options;

// targets.c. A target is a spec's file, a folder of specs, or an algorithm's name. The first is for commands
// that take just one: it gives the target, or the spec in it if it is a folder.
const char *sl_one_target(sl_pool *pool, const char *target, sl_error *error);
sl_spec *sl_load_target(sl_pool *pool, const char *target, sl_strings assignments, sl_error *error);
// Its algorithm, with the variants in a spec's `sources`.
const sl_algorithm_info *sl_describe_target(sl_pool *pool, const char *target, sl_strings assignments,
                                            sl_error *error);

// A plan for each spec or algorithm that has cases left after --only. There is none after an error.
sl_plans sl_plan_targets(sl_pool *pool, sl_strings targets, const sl_run_options *options, sl_error *error);

// The name of speedlab's algorithm that goes by this name or alias, or NULL.
const char *sl_built_in_algorithm(sl_pool *pool, const char *name);

// execute.c: runs plans into their folders, and reports on them. Also fails if a case was wrong, failed or
// timed out, if a required one was skipped, or if none could run.
bool sl_execute(sl_plans plans, const sl_run_options *options, sl_error *error);
const char *sl_folder_for(sl_pool *pool, const sl_plan *plan, const sl_run_options *options, bool alone);

// parts.c: if the folder has parts of a run, writes the record and the CSV files of the whole there.
bool sl_join_parts(const char *folder, sl_error *error);

// import.c: stores other tools' files as one run, with its CSV files. NULL after an error.
const sl_results *sl_import_files(sl_pool *pool, sl_strings files, const sl_run_options *options,
                                  sl_error *error);
// A stored run, or one that is imported from a file and not stored. Adds to the `spellings` for the next.
sl_run *sl_open_run(sl_pool *pool, const char *path, sl_import_options *reading, sl_error *error);
bool sl_store_imported(sl_run *run, const char *folder, sl_error *error);

// redraw.c: draws the reports of stored runs again. Each folder holds a run or folders of runs, or is a file
// to import.
bool sl_redraw(sl_strings folders, const sl_run_options *options, sl_error *error);

// custom.c: one table or chart of such runs, in `options->out`; without that, a table is printed.
bool sl_export(sl_strings folders, const sl_description *description, const sl_run_options *options,
               sl_error *error);
// Fits a model to each series. The pool owns what this finds.
bool sl_fit_runs(sl_pool *pool, sl_strings folders, const sl_description *description,
                 const sl_run_options *options, sl_trends *trends, sl_error *error);

// compare.c: compares two stored runs or files to import, or runs two specs in alternation and compares
// those.
bool sl_compare_stored(sl_pool *pool, const char *old, const char *new, sl_import_options *reading,
                       double threshold, sl_comparison *comparison, sl_error *error);
bool sl_compare_specs(sl_pool *pool, const char *old, const char *new, const sl_run_options *options,
                      double threshold, sl_comparison *comparison, sl_error *error);
// The same for one spec at two revisions: two names, or one range for its ends.
bool sl_compare_revisions(sl_pool *pool, const char *target, sl_strings names, const sl_run_options *options,
                          double threshold, sl_comparison *comparison, sl_error *error);
const char *sl_comparison_folder(const sl_run_options *options);
bool sl_write_comparison(const sl_comparison *comparison, const char *folder, sl_error *error); // its report

// Fails if a case got slower or stopped being ok, or if nothing could be compared. If `strict`, also if one
// went missing, stayed undecided or became suspect.
bool sl_check_for_regression(const sl_comparison *comparison, bool strict, sl_error *error);

// bisect.c
typedef struct {
    const char *subject, *overall; // the case that slowed most, and its change between the two ends
    sl_revision first, before;     // slow and fast; they have no names if there is no slowdown
    sl_revisions skipped;          // between those two
    const char *step;              // the change between them, in fresh rounds
    bool confirmed;                // that is clearly one
} sl_bisection;

bool sl_bisect(sl_pool *pool, const char *target, const char *good, const char *bad,
               const sl_run_options *options, double threshold, sl_bisection *result, sl_error *error);

// apply.c: runs an algorithm once, on the user's files, with the best variant that can run here.
typedef struct {
    const sl_algorithm_info *algorithm;
    const char *variant;
    sl_values outcomes;
} sl_applied;

// The result is checked, and then written to `options->out` if that is given.
bool sl_apply(sl_pool *pool, const char *target, sl_strings files, const sl_run_options *options,
              sl_applied *applied, sl_error *error);

// batch.c: an sbatch script for these plans, whose job gives `arguments` to `speedlab run --resume`. For a
// plan that is split by nodes, a shell script that submits one for each count.
bool sl_print_batch_script(sl_plans plans, const sl_run_options *options, sl_strings arguments,
                           sl_error *error);

#endif
