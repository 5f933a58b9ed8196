// What the files of the CUDA tracer share.
#ifndef SL_TRACERS_CUDA_TRACER_H
#define SL_TRACERS_CUDA_TRACER_H

#include "tracers/tracers.h"

#include <cupti.h>

// ---- tracer.c ----

// Puts the cause of a failure, and what to do about it, into the log's notice. `lost` is "timeline" or so.
bool sl_cupti_ok(sl_event_log *log, const char *lost, CUptiResult result, const char *function);
// Only one client may use CUPTI, so this fails under another profiler. The callback may be NULL.
bool sl_subscribe(sl_event_log *log, CUpti_CallbackFunc callback, CUpti_SubscriberHandle *subscriber);

// ---- names.c ----

// Demangled, without parameters or namespaces, and cut to fit.
void sl_name_kernel(const char *symbol, char name[SL_EVENT_NAME_BYTES]);

// ---- activity.c ----

bool sl_start_activity(sl_event_log *log);
void sl_flush_activity(void);
void sl_stop_activity(void);

// ---- ranges.c ----

// If CUPTI `replays` each kernel itself, one pass is enough.
bool sl_open_ranges(sl_event_log *log, size_t launches, bool replays);
bool sl_begin_pass(void);
bool sl_end_pass(void);
// After a last pass: adds the launches that are not yet in the log, under this name.
void sl_read_ranges(const char *kernel);
void sl_close_ranges(void);

#endif
