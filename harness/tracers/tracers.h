// What a worker calls in the two libraries that watch other code. A user's program gets the same two through
// its environment, and they then write to the log that it inherits.
#ifndef SL_TRACERS_TRACERS_H
#define SL_TRACERS_TRACERS_H

#include "tracers/log.h"

#define SL_EXPORTED __attribute__((visibility("default")))

// libspeedlab-trace-openmp.so, which must be loaded ahead of the OpenMP runtime. NULL ends the tracing.
SL_EXPORTED void sl_trace_openmp(sl_event_log *log);

// libspeedlab-trace-cuda.so. Each works on the thread's current context, which must be idle. Those that fail
// leave the reason in the log's notice.
typedef struct {
    bool (*start_tracing)(sl_event_log *log);
    void (*stop_tracing)(void);

    // The counters take several passes over the same launches. `close_counters` follows an `open_counters`
    // that succeeded and, if the last pass has ended, adds the first launches to the log, without names.
    bool (*open_counters)(sl_event_log *log, size_t launches); // at most
    bool (*begin_pass)(void);
    bool (*end_pass)(void); // whether another must follow
    void (*close_counters)(void);
} sl_cuda_tracer;

SL_EXPORTED const sl_cuda_tracer *sl_trace_cuda(void);

#endif
