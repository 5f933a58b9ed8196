// One round of one case, while the worker measures it.
#ifndef SL_WORKER_MEASUREMENT_H
#define SL_WORKER_MEASUREMENT_H

#include "worker/worker.h"

#include <fenv.h>

typedef struct {
    const sl_backend *backend;
    void (*beat)(sl_beat beat);
    sl_measuring settings;
    sl_job job;
    sl_call whole;     // the job's call on all the rows, which a back end may narrow
    fenv_t arithmetic; // the rounding and flushing that the variant has set, which must not reach the check
    int calls, checked_calls, batch;
    sl_sample last;
    double last_wall_seconds, check_seconds;
    sl_numbers waits;   // of the samples that were watched
    double new_seconds; // the least that a call on new inputs has taken
} sl_measurement;

// ---- calls.c. Here and below, false means that the round has ended, and has its status and reason. ----

enum {
    SL_PLAIN = 0,
    SL_CHECKED = 1,
    SL_GUARDED = 2, // only a call whose times are not kept may be
    SL_KEPT = 4,
    SL_WATCHED = 8,     // see sl_job
    SL_UNPOISONED = 16, // the outputs keep the last answer, although the call is checked
};

bool sl_make_call(sl_measurement *self, int how);
void sl_keep_sample(sl_measurement *self); // the last call's
bool sl_end_round(sl_measurement *self, sl_status status, const sl_error *reason);
bool sl_job_is_ok(sl_measurement *self);

// ---- new_inputs.c: holds a variant to the time that it takes on inputs that it has not seen ----

// A checked call on such inputs. It follows a checked call on the seed's own data, which are back afterwards.
bool sl_call_on_new_inputs(sl_measurement *self, int how);
// Whether that call can stand as a sample; if not, whether the caches need another to be as they were.
bool sl_new_call_counts(const sl_measurement *self);
bool sl_caches_matter(const sl_measurement *self);
// After the samples: if they gained from seeing the same inputs again, takes them anew on changing ones.
bool sl_confirm_samples(sl_measurement *self);

// The number that decides which inputs are drawn and which calls are checked in this round.
uint64_t sl_round_salt(const sl_measurement *self);

// ---- profile.c ----

void sl_take_profile(sl_measurement *self);

#endif
