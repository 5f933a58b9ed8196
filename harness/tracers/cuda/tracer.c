// The CUDA tracer as a worker sees it, and its messages.
#include "tracers/cuda/tracer.h"

static const char *explained(CUptiResult result) {
    switch ((int)result) {
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
        return "the driver keeps them for administrators; run as root (in a container, with CAP_SYS_ADMIN), "
               "or "
               "have the module nvidia loaded with NVreg_RestrictProfilingToAdminUsers=0";
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
        return "this GPU is virtual; have its host allow profiling, or use a whole card";
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
        return "another profiler or debugger holds CUPTI; run speedlab without it";
    case CUPTI_ERROR_HARDWARE_BUSY:
        return "another program is using them; end it, or pause it (dcgmi profile --pause)";
    default: return NULL;
    }
}

bool sl_cupti_ok(sl_event_log *log, const char *lost, CUptiResult result, const char *function) {
    const char *name = "an unknown error";
    if (result == CUPTI_SUCCESS || *log->notice)
        return result == CUPTI_SUCCESS;
    cuptiGetResultString(result, &name);
    if (explained(result))
        snprintf(log->notice, sizeof log->notice, "no GPU %s, as %s", lost, explained(result));
    else
        snprintf(log->notice, sizeof log->notice,
                 "no GPU %s, as %s gave %s; see whether Nsight Compute (ncu) can profile this GPU", lost,
                 function, name);
    return false;
}

bool sl_subscribe(sl_event_log *log, CUpti_CallbackFunc callback, CUpti_SubscriberHandle *subscriber) {
    return sl_cupti_ok(log, "timeline or counters", cuptiSubscribe(subscriber, callback, NULL),
                       "cuptiSubscribe");
}

static bool attach(sl_event_log *log) {
    static bool is_attached;
    CUpti_SubscriberHandle subscriber;
    is_attached = is_attached || sl_subscribe(log, NULL, &subscriber);
    return is_attached;
}

static bool start_tracing(sl_event_log *log) {
    return attach(log) && sl_start_activity(log);
}

static bool open_counters(sl_event_log *log, size_t launches) {
    return attach(log) && sl_open_ranges(log, launches, false);
}

static void close_counters(void) {
    sl_read_ranges("");
    sl_close_ranges();
}

const sl_cuda_tracer *sl_trace_cuda(void) {
    static const sl_cuda_tracer tracer = {start_tracing, sl_stop_activity, open_counters,
                                          sl_begin_pass, sl_end_pass,      close_counters};
    return &tracer;
}
