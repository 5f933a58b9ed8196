// The CUDA tracer in a user's program. The driver loads the library that CUDA_INJECTION64_PATH names, and
// calls InitializeInjection as CUDA starts. One run gives the timeline, and another the counters.
#include "tracers/cuda/tracer.h"

#include <pthread.h>
#include <string.h>

// Counting replays a launch several times, so only the first few of each kernel are counted.
enum { LAUNCHES_OF_A_KERNEL = 3 };

static sl_event_log *events;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // for what follows; held during a counted launch
static CUcontext counted_context;                        // the first that launches a kernel
static bool has_failed;
static _Atomic int captures; // a launch into a graph runs nothing
static _Thread_local char launching[SL_EVENT_NAME_BYTES];
static _Thread_local int depth; // of calls into the driver

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_wanted(const char *kernel) {
    size_t count = events->counted_count;
    int launches = 0;
    for (size_t i = 0; i < count && count < SL_MOST_COUNTED; i++)
        launches += strcmp(events->counted[i].kernel, kernel) == 0;
    return count < SL_MOST_COUNTED && launches < LAUNCHES_OF_A_KERNEL;
}

static void before_launch(const CUpti_CallbackData *call) {
    sl_name_kernel(call->symbolName, launching);
    pthread_mutex_lock(&lock);
    if (!counted_context && !has_failed && !captures) {
        has_failed = !sl_open_ranges(events, SL_MOST_COUNTED, true);
        counted_context = has_failed ? NULL : call->context;
    }
    if (counted_context && call->context == counted_context && !captures && is_wanted(launching) &&
        sl_begin_pass())
        return;
    *launching = '\0';
    pthread_mutex_unlock(&lock);
}

static void after_launch(void) {
    if (!*launching)
        return;
    sl_end_pass();
    sl_read_ranges(launching);
    *launching = '\0';
    pthread_mutex_unlock(&lock);
}

static void on_call(const CUpti_CallbackData *call) {
    const char *function = call->functionName;
    bool enters = call->callbackSite == CUPTI_API_ENTER;
    bool launches =
        starts_with(function, "cuLaunchKernel") || starts_with(function, "cuLaunchCooperativeKernel");
    if (launches && enters && depth++ == 0)
        before_launch(call);
    if (launches && !enters && depth > 0 && --depth == 0)
        after_launch();
    if (!enters)
        captures +=
            starts_with(function, "cuStreamBeginCapture") - starts_with(function, "cuStreamEndCapture");
}

static void on_context_ending(CUcontext context) {
    if (!events->counts_launches)
        sl_flush_activity();
    pthread_mutex_lock(&lock);
    if (context == counted_context) {
        sl_close_ranges();
        counted_context = NULL;
    }
    pthread_mutex_unlock(&lock);
}

static void CUPTIAPI on_callback(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                 const void *data) {
    (void)unused, (void)id;
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
        on_call(data);
    else
        on_context_ending(((const CUpti_ResourceData *)data)->context);
}

SL_EXPORTED int InitializeInjection(void);

int InitializeInjection(void) {
    CUpti_SubscriberHandle subscriber;
    if (events || !(events = sl_inherited_log()) || !sl_subscribe(events, on_callback, &subscriber))
        return 1;
    cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                        CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
    if (events->counts_launches)
        sl_cupti_ok(events, "counters", cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API),
                    "cuptiEnableDomain");
    else if (sl_start_activity(events))
        atexit(sl_flush_activity);
    return 1;
}
