// What a back end provides: timers, memory, and facts about its device.
//
// harness/backends/NAME/ becomes libspeedlab-NAME.so, which defines `sl_this_backend`. The worker that plans
// calls `probe` and `plan`; the one that measures calls the rest. Only `plan`, `begin`, `sample`, `end`
// and `profile` are required.
#ifndef SL_JOB_BACKEND_H
#define SL_JOB_BACKEND_H

#include "job/job.h"
#include "model/sample.h"

typedef void sl_sampler(sl_job *job, sl_sample *sample);

typedef struct {
    bool on_device;

    // Adds facts and devices for the record, or says why the back end cannot run here and what to do.
    bool (*probe)(sl_pool *pool, sl_probe *found, sl_error *reason);
    // Settles the case's defaults in job->subject and adds the host memory that it needs, or says why to skip
    // it. It may record a "device", and a "measurer" if another back end measures its ceilings.
    bool (*plan)(sl_job *job, double *host_bytes, sl_error *reason);

    bool (*open)(sl_error *error);
    // Serves the first rank until it closes, and returns true; on the first rank, returns false at once.
    bool (*follow)(const sl_services *services);
    void (*close)(void);
    void (*ceilings)(const sl_request *request, sl_ceilings *ceilings); // those it cannot measure stay NaN

    // These report through sl_fail. `end` follows every `begin`.
    void (*begin)(sl_job *job);
    void (*sample)(sl_job *job, sl_sample *sample); // from the inputs in job->call to the outputs there
    // The mean power while the work, of about this many seconds, is repeated; or NaN.
    double (*watts)(sl_job *job, double seconds);
    void (*end)(sl_job *job);
    // Takes the next of a profile's samples, through `take`, and adds what it finds to job->profiling.
    void (*profile)(sl_job *job, sl_sampler *take, sl_sample *sample);
} sl_backend;

sl_backend sl_this_backend(void);
bool sl_load_backend(const char *name, int scope, sl_backend *backend, sl_error *error);

#endif
