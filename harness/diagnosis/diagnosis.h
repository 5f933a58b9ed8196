// What a profile's counters and timeline mean: pure functions.
#ifndef SL_DIAGNOSIS_DIAGNOSIS_H
#define SL_DIAGNOSIS_DIAGNOSIS_H

#include "model/profile.h"

// ---- figures.c: values by the names of sl_profile_columns ----

sl_values sl_gpu_figures(sl_pool *pool, sl_values counters); // of one kernel, or of a sum
sl_values sl_profile_figures(sl_pool *pool, const sl_profile *profile);

// The sectors of 32 bytes that a kernel's loads or stores would touch if they were coalesced, and those they
// do.
typedef struct {
    double requests, needed, touched;
} sl_sectors;
sl_sectors sl_sectors_of(sl_values counters, bool stores);

// Accesses to shared memory that only some of a warp's threads make. A compiler turns a short branch into
// predicates, so no count of branches shows these.
typedef struct {
    double threads; // that take part in each; NaN unless they are few, again and again
    double wasted;  // the share of the threads' places in all accesses to memory that stay empty
} sl_thin_accesses;
sl_thin_accesses sl_thin_accesses_of(sl_values counters);

// ---- timeline.c ----

typedef enum { SL_UPLOADING, SL_COMPUTING, SL_DOWNLOADING, SL_ON_THE_CPU, SL_ENGINES } sl_engine;
sl_engine sl_engine_of(sl_event_kind kind); // SL_ENGINES for none

typedef struct {
    double seconds;          // of the whole timeline
    double busy[SL_ENGINES]; // for which each was at work
    double any, several;     // the same, for at least one of them, and at least two
    int ways;                // of its concurrency: how many of them overlap others for more than a moment
} sl_overlap;
sl_overlap sl_overlap_in(sl_timeline timeline);

// How the work fell to the threads of parallel regions, or to ranks. Waiting and communicating are no work.
typedef struct {
    int count;
    double most, mean; // seconds of work
    double waits;      // the mean of their seconds in MPI, or at the doors of critical sections
} sl_balance;
sl_balance sl_balance_of_threads(sl_timeline timeline);
sl_balance sl_balance_of_ranks(sl_timeline timeline);

// ---- The diagnosis ----

typedef struct {
    const char *cause; // a word or two, such as "uncoalesced"; "none"; or NULL if it cannot be told
    const char *text;  // a sentence or two; NULL if there is nothing to say
} sl_diagnosis;

// What the timed rounds found. Numbers that are not known are NaN.
typedef struct {
    double seconds;        // compute_s, or a program's wall time
    double workers, cores; // its threads times its ranks, and what they had
    const char *limit;     // as in the column of that name
    double share;          // of that ceiling
    double waited;         // the share of the time for which a thread had no core
    bool is_program;
    double communication; // the seconds of a call that every rank spent in MPI
} sl_timing;

// kernel.c. The text begins with the lead, such as "In scan, ", or else with a capital.
sl_diagnosis sl_diagnose_kernel(sl_pool *pool, const sl_kernel *kernel, const char *lead);
// call.c
sl_diagnosis sl_diagnose(sl_pool *pool, const sl_profile *profile, sl_timing timing);

// ---- findings.c: for those two ----

typedef struct {
    sl_pool *pool;
    SL_LIST(sl_diagnosis) faults; // in the order in which to mend them; their texts are clauses
    const char *aside;            // on the first fault that costs little
} sl_faults;

// A clause such as "its loads are uncoalesced: FIGURE", and what to do. One that does not `matter` is an
// aside.
void sl_add_fault(sl_faults *found, bool matters, const char *cause, const char *advice, const char *format,
                  ...) SL_PRINTF(5);
// The first two faults or, without any, `otherwise`: a clause on what limits it.
sl_diagnosis sl_conclude(const sl_faults *found, const char *lead, sl_diagnosis otherwise);
sl_word sl_percent(double share);
sl_word sl_roughly(double number); // "4.2", "32", "1.1 million"

#endif
