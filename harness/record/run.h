// A run: a plan, and the rounds that its cases have had, in memory and on disk.
#ifndef SL_RECORD_RUN_H
#define SL_RECORD_RUN_H

#include "base/map.h"
#include "model/plan.h"
#include "model/round.h"
#include "stats/stats.h"

typedef struct {
    sl_case *subject;
    SL_LIST(sl_round) rounds;  // of its latest attempt
    SL_LIST(sl_round) faults;  // the rounds of all its attempts that were wrong or failed
    const sl_profile *profile; // of its latest attempt, or NULL
} sl_result;

typedef struct {
    const char *folder;
    sl_plan *plan;              // whose pool owns the run too
    SL_LIST(sl_result) results; // one for each of its cases, in order
    sl_map *by_id;
} sl_run;

sl_run *sl_run_new(sl_plan *plan, const char *folder); // the plan's list of cases must not change afterwards
sl_result *sl_run_find(const sl_run *run, const char *id);
// A round that does not follow one that was ok begins a new attempt at the case. One that is ok gets the
// value "suspect" if the case has been wrong: a record holds one build, so the same code gave both answers.
void sl_result_add(sl_pool *pool, sl_result *result, sl_round round);
// What stands for a profile in cases.jsonl, and gives the result that profile if it is added.
sl_round sl_profile_line(const sl_result *result, const sl_profile *profile);
// The latest round with this status among `faults` that read the input files as they now are; or NULL.
const sl_round *sl_result_fault(const sl_result *result, sl_status status);

const sl_round *sl_first_round(const sl_result *result); // an empty one, if there is none

sl_status sl_result_status(const sl_result *result);   // a case that has not had its turn counts as skipped
const char *sl_result_reason(const sl_result *result); // NULL if it is ok
bool sl_result_is_ok(const sl_result *result);
// Both are 0 unless it is ok.
int sl_result_rounds_done(const sl_result *result);
int sl_result_rounds_wanted(const sl_result *result);

// A metric's samples, round after round; and their median with its interval. Only ok cases have any.
sl_numbers sl_result_samples(sl_pool *pool, const sl_result *result, const char *field);
sl_estimate sl_result_estimate(const sl_result *result, const char *field);
sl_numbers sl_result_medians(sl_pool *pool, const sl_result *result, const char *field); // one for each round

// Another tool may keep a summary in place of its samples. The round then has one sample, and states how many
// there were and the interval. The second is NaN for any other case.
void sl_state_summary(sl_pool *pool, sl_round *round, const char *field, double count, sl_estimate estimate);
double sl_result_stated_count(const sl_result *result);

// store.c: the plan is in run.json, and each round is a line of cases.jsonl. docs/results.md has the format.
#define SL_RECORD_FORMAT 1

// Checks every field on the way in, so that no reader has to doubt their types or ranges.
sl_run *sl_run_load(sl_pool *pool, const char *folder, sl_error *error);
bool sl_run_save_plan(const sl_run *run, sl_error *error);
bool sl_run_save(const sl_run *run, sl_error *error); // with all its rounds, in place of any there

// Opens cases.jsonl for appending, after cutting off a torn last line. Returns the descriptor, or -1.
int sl_journal_open(const char *folder, sl_error *error);
bool sl_journal_append(int journal, const char *folder, const sl_round *round, sl_error *error);
bool sl_journal_sync(int journal, const char *folder, sl_error *error);

// columns.c: sets the plan's columns, in the order of results.csv, and warns of each that was renamed. A
// record that stores no columns had only the reserved ones of ours.
void sl_choose_columns(sl_plan *plan, bool only_reserved);
bool sl_is_reserved_column(const char *name);

// A column's name in a file that has further headings, such as "round" in samples.csv.
const char *sl_heading_beside(sl_pool *pool, sl_columns columns, const sl_column *column, sl_strings further);
#define SL_SAMPLE_HEADINGS SL_STRINGS("round", "sample")

// differences.c, for --resume and `compare`. The first gives each case that reads files its `input_digest`.
void sl_digest_inputs(sl_plan *plan);
bool sl_inputs_differ(const sl_case *was, const sl_case *is); // are known to have read different bytes
// The first input, or source of a build, that has changed under a run's times, with its digests. No key if
// none.
sl_difference sl_file_difference(const sl_run *was, const sl_plan *is);

// The devices whose names differ, among the back ends that both have.
sl_differences sl_device_differences(sl_pool *pool, const sl_plan *was, const sl_plan *is);

// The first thing that a toolchain with times in the run did otherwise for the plan; its key is NULL if none.
sl_difference sl_toolchain_difference(const sl_run *was, const sl_plan *is);
// Adds the files that it does not have yet.
void sl_merge_toolchain(sl_pool *pool, sl_toolchain_infos *all, const sl_toolchain_info *more);
bool sl_toolchain_has_times(const sl_run *run, const char *name);

// resume.c: a run with the stored cases and rounds first, and then the plan's further cases. It is refused if
// the two would not be measured alike. The plan must have its input digests, and its pool must own the stored
// run.
sl_run *sl_resumed_run(const sl_run *stored, const sl_plan *plan, sl_error *error);

#endif
