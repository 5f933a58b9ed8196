// A job: one case while a back end plans or runs it.
#ifndef SL_JOB_JOB_H
#define SL_JOB_JOB_H

#include "model/protocol.h"
#include "modules/registry.h"
#include "problem/buffers.h"

#include <pthread.h>

typedef struct sl_job sl_job;

// What variants in another language need around their calls, outside the timed span.
typedef struct {
    void (*enter)(sl_call *call); // makes the arguments, and may lower the job's `batch`
    bool (*leave)(sl_call *call); // takes the result, and returns whether that changed the outputs
    void (*complete)(sl_pool *pool, sl_inspection *inspection);
} sl_interpreter;

// What has state in the worker. A back end links its own copy of the other helpers.
typedef struct sl_services {
    double (*now)(void); // the clock that times samples on the CPU
    __typeof__(sl_variant_names) *variant_names;
    // Loads the code that a request's case names, and settles its block, grid and tile. The caller attaches
    // the problem. The job lasts as long as the pool and the request.
    bool (*load_job)(const struct sl_services *services, sl_pool *pool, const sl_request *request,
                     sl_job *job, sl_error *error);
    const sl_interpreter *interpreter; // NULL unless the worker is one
} sl_services;

sl_services sl_services_with(double (*now)(void));

// A profile, while its samples are taken: first some for the timeline, and then the passes for the counters.
typedef struct {
    bool counts;
    int pass;          // for the counters, from 0
    bool wants_pass;   // the back end sets this, if its counters need another
    sl_event_log *log; // NULL if none could be made
    sl_profile found;
} sl_profiling;

struct sl_job {
    const sl_services *services;
    const sl_request *request;
    sl_pool *pool;   // its own, since two jobs may run at once
    sl_case subject; // the request's, with its defaults settled
    const sl_algorithm *algorithm;
    sl_problem *problem;
    sl_problem shown;         // the variant's copy, with settings of its own
    const void *own_settings; // those of the seed's own data
    sl_variant variant;
    const sl_interpreter *interpreter; // that runs the variant; NULL for compiled code
    sl_call call;                      // on host memory; back ends make their own calls from it
    void *backend_state;               // from `begin` to `end`
    void (*on_threads)(sl_range_body *body, void *context, int64_t count); // NULL if it has only one
    int usable_cores; // counted before any runtime has bound this thread to one

    // How the next sample is to be taken.
    bool timed;       // false when only the answer matters
    bool cold_cache;  // flush the caches before computing
    int batch;        // calls to time together, if the back end can
    int checked_call; // from 1 if the answer will be checked, so that outputs must be poisoned; otherwise 0
    bool guarded;     // its times are not kept, so a device may make room for canaries
    // A single call in which all the work must be done by `run`. The hooks get no inputs but the prepared
    // ones, what they write to the outputs is lost, and so is the case if the outputs change after `run`.
    bool watched;
    sl_profiling *profiling; // NULL unless the sample is a profile's
    sl_event_log *log;       // NULL unless it is traced

    // The results. A variant may report them from several threads, under the lock.
    pthread_mutex_t lock;
    sl_error failure;
    sl_status failure_status; // skipped for a limit of the device; wrong for a write outside a block
    sl_round round;
    sl_pool *fact_pool; // holds round.facts
    sl_numbers trace;   // of the last call
};

// Sets a text, a flag or a number in a list of values; or among those of the job's round.
#define SL_SET_VALUE(pool, values, name, value)                                                              \
    sl_values_set(pool, values, name,                                                                        \
                  _Generic(value, char *: sl_text_value, const char *: sl_text_value, bool: sl_flag_value, default: sl_number_value)(value))
#define SL_RECORD(job, name, value) SL_SET_VALUE((job)->pool, &(job)->round.values, name, value)

sl_lookup sl_lookup_for(const sl_request *request);
void sl_job_attach(sl_job *job, sl_problem *problem);

bool sl_job_splits(const sl_job *job);  // a call may cover only some of the rows
bool sl_job_repeats(const sl_job *job); // a call leaves its inputs unchanged
size_t sl_job_workspace(const sl_call *call);

// Like sl_fail, with a choice of status.
void sl_job_stop(sl_job *job, sl_status status, const char *format, ...) SL_PRINTF(3);
// Stops the job as wrong if the variant wrote beside `memory`, which is NULL or came from sl_host_allocate.
void sl_job_check_bounds(sl_job *job, void *memory, const char *name);

// ---- hooks.c ----

void sl_job_show(sl_job *job); // brings the variant's copy of the problem up to date
bool sl_job_prepares(const sl_job *job,
                     int buffer); // the variant has a `prepare`, which may read this buffer
// Calls a hook, and then `finish`, if given, to wait for a device. Returns the seconds; NaN without a hook.
typedef enum { SL_SETUP_HOOK, SL_PREPARE_HOOK } sl_hook;
double sl_job_hook(sl_call *call, sl_hook which, void (*finish)(const sl_call *call));

// A back end that takes interpreted variants calls these in pairs, around one or more calls.
static inline void sl_job_enter(sl_call *call) {
    if (call->job->interpreter)
        call->job->interpreter->enter(call);
}

static inline bool sl_job_leave(sl_call *call) {
    return call->job->interpreter && call->job->interpreter->leave(call);
}

// Calls the variant.
static inline void sl_job_run(sl_call *call) {
    call->job->trace.count = 0;
    call->job->variant.run(call);
}

#endif
