// What a profile's own pass found out about one case: its timeline, its kernels and its counters.
#ifndef SL_MODEL_PROFILE_H
#define SL_MODEL_PROFILE_H

#include "base/strings.h"
#include "model/column.h"
#include "tracers/log.h"

// A span of a timeline.
typedef struct {
    sl_event_kind kind;
    const char *name;
    const char *process, *lane; // "rank 1", or NULL if there is only one; "thread 0" or "stream 2"
    double start, seconds;
    double bytes; // that it copied, or NaN
} sl_activity;
typedef SL_LIST(sl_activity) sl_timeline;

// All the launches of a kernel within a call; likewise a parallel region, a kind of copy, or a call into MPI.
typedef struct {
    sl_event_kind kind;
    const char *name;
    double count, seconds;
    double lanes;                            // the threads or streams that it ran on
    double blocks;                           // in all. This and what follows are NaN unless CUDA ran it
    double threads, registers, shared_bytes; // of the longest launch
    sl_values counters;                      // by the keys of tracers/gpu_counters.h
} sl_kernel;
typedef SL_LIST(sl_kernel) sl_kernels;

typedef struct {
    sl_timeline timeline; // in the order of their starts
    double seconds;       // that were traced
    bool is_cut;          // the timeline covers only the first of them
    sl_kernels kernels;
    sl_values counters; // the CPU's, for one call, by the keys of profile/cpu_counters.h
    sl_strings notices; // on what is missing, and how to get it
} sl_profile;

enum { SL_LONGEST_TIMELINE = 20000 };

extern const sl_schema sl_profile_schema;
extern const sl_schema sl_as_profile; // const sl_profile *; NULL
const char *sl_event_kind_name(sl_event_kind kind);
bool sl_is_on_device(sl_event_kind kind);

// The kernel of this kind and name, which is added if the list has none.
sl_kernel *sl_kernel_in(sl_pool *pool, sl_kernels *kernels, sl_event_kind kind, const char *name);
// For a table or a sentence: the start of a long one, numbered if another of the list begins alike.
const char *sl_short_kernel_name(sl_pool *pool, sl_kernels kernels, const sl_kernel *kernel);
// Adds further launches' counters to a sum.
void sl_add_gpu_counters(sl_pool *pool, sl_values *sum, sl_values more);

// The columns that a run has besides the usual ones, if it is profiled.
sl_columns sl_profile_columns(void);

#endif
