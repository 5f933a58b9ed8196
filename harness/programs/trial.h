// One case of a program, while a round of it is taken.
#ifndef SL_PROGRAMS_TRIAL_H
#define SL_PROGRAMS_TRIAL_H

#include "base/map.h"
#include "programs/execution.h"
#include "programs/figures.h"

#include <sys/stat.h>

typedef struct {
    const char *fault, *log; // NULL if it succeeded
} sl_build_outcome;

// What lasts from one round to the next.
typedef struct {
    sl_programs hook; // first, so that a pointer to it is one to this
    sl_plan *plan;
    sl_program_spec spec;
    const char *scratch; // has the build folders and the expected outputs; made when it is first needed
    sl_map *build_numbers;
    SL_LIST(sl_build_outcome) builds;
    int builds_watched;     // by ahead.c
    bool builds_keep_apart; // one of those wrote only into its {build}
} sl_program_state;

// A file that a metric or a check reads, as it was before the run.
typedef struct {
    const char *path;
    struct stat status;
} sl_watched_file;

typedef struct {
    sl_program_state *state;
    sl_pool *pool;
    const sl_case *subject;
    const sl_program_command *command;
    const char *folder;
    sl_values values; // of the placeholders
    sl_strings env;
    sl_launcher *prepare, *program;

    sl_bytes *expected; // by each check that has `same_as`; without bytes until it is known
    sl_execution last;
    SL_LIST(sl_watched_file) files;
    struct timespec started;

    sl_status status; // of the round
    const char *reason, *log;
} sl_trial;

// Here, false means that the round has ended, and the trial has its status and reason.

// ---- programs.c ----

const sl_program_command *sl_command_of(const sl_program_state *state, const char *name);
sl_values sl_values_of_case(sl_pool *pool, const sl_program_command *command,
                            const sl_case *c);                                     // but {build}
const char *sl_lacking_value(const sl_program_command *command, const sl_case *c); // a placeholder, or NULL
// Whether the builds of the command's cases write over each other's programs.
bool sl_builds_collide(const sl_program_state *state, const sl_program_command *command);

// ---- trial.c ----

// Builds what the case needs, unless that has been done.
bool sl_trial_begin(sl_trial *trial, sl_pool *pool, sl_program_state *state, const sl_case *c);
bool sl_trial_run(sl_trial *trial); // `prepare`, and then the command
// Another of the spec's commands, with this case's placeholders and variables.
sl_launcher *sl_trial_launcher(const sl_trial *trial, sl_pool *pool, const char *template, const char *input);
// The reason gets the end of what `printed` holds, and the round's log gets all of it.
bool sl_trial_fail(sl_trial *trial, sl_status status, const sl_execution *printed, const char *format, ...)
    SL_PRINTF(4);
#ifdef __clang_analyzer__ // as in base/error.h
#define sl_trial_fail(...) (sl_trial_fail(__VA_ARGS__), false)
#endif
// What the last run wrote to the source's file, or else on its standard output.
bool sl_trial_text(sl_trial *trial, sl_pool *pool, const sl_figure_source *source, sl_status otherwise,
                   sl_bytes *text);
// Looks on standard error too. With `number`, the figure must be one. `what` names it in a reason.
bool sl_trial_figure(sl_trial *trial, sl_pool *pool, const sl_figure_source *source, const char *what,
                     sl_status otherwise, double per_second, const char **figure, double *number);

// ---- builds.c ----

const char *sl_trial_scratch(sl_trial *trial, sl_program_state *state); // NULL if the round has ended
bool sl_trial_build(sl_trial *trial);
const char *sl_build_key(sl_trial *trial, sl_strings *env); // the same for cases that share a build
// Where a build that ran in another process leaves its reason for failing, or an empty file. NULL without
// {build}.
const char *sl_outcome_path(const sl_trial *trial);

// ---- build_sources.c ----

void sl_note_build_sources(const sl_program_state *state);     // in its plan
void sl_drop_generated_sources(const sl_program_state *state); // after a build: those that it has changed

// ---- checks.c ----

// Before the first run: runs the commands that `same_as` names, unless their outputs are known.
bool sl_trial_expect(sl_trial *trial);
bool sl_trial_check(sl_trial *trial); // the last run

// ---- profile.c ----

const sl_profile *sl_trial_profile(sl_trial *trial); // in the plan's pool; NULL if the round has ended

// ---- round.c ----

sl_round sl_program_round(sl_programs *programs, const sl_case *c, int number);

#endif
