// A variant's OpenCL commands in a profile's timeline, by their events.
#include "backends/opencl/device.h"

#include <string.h>

typedef struct {
    cl_event event;
    int queue; // 0 for the job's own
    bool is_kernel;
    char name[SL_EVENT_NAME_BYTES];
} command;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // a variant may enqueue from any thread
static struct {
    sl_pool *_Atomic pool; // NULL unless a sample is being traced
    sl_sampler *take;
    SL_LIST(command) commands;
    SL_LIST(cl_command_queue) queues;
} traced;

void sl_opencl_trace_command(cl_command_queue queue, cl_event event, const char *function, cl_kernel kernel) {
    if (!traced.pool)
        return;
    command noted = {event, .is_kernel = kernel != NULL};
    if (!kernel ||
        clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof noted.name, noted.name, NULL) != CL_SUCCESS)
        snprintf(noted.name, sizeof noted.name, "%s", function);
    pthread_mutex_lock(&lock);
    if (traced.pool) {
        clRetainEvent(event);
        if (!SL_ANY(known, traced.queues, *known == queue))
            *SL_ADD(traced.pool, &traced.queues) = queue;
        noted.queue = (int)(SL_FIND(known, traced.queues, *known == queue) - traced.queues.at);
        *SL_ADD(traced.pool, &traced.commands) = noted;
    }
    pthread_mutex_unlock(&lock);
}

// The device has a clock of its own, which a marker's queueing sets against ours.
typedef struct {
    double seconds;
    cl_ulong nanoseconds;
} same_moment;

static same_moment read_clocks(cl_command_queue queue) {
    cl_event marker;
    same_moment now = {sl_log_now()};
    if (clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker) != CL_SUCCESS)
        return (same_moment){NAN};
    SL_ORIGINAL(clWaitForEvents)(1, &marker);
    if (clGetEventProfilingInfo(marker, CL_PROFILING_COMMAND_QUEUED, sizeof now.nanoseconds, &now.nanoseconds,
                                NULL) != CL_SUCCESS)
        now.seconds = NAN;
    clReleaseEvent(marker);
    return now;
}

static double seconds_at(const command *one, cl_profiling_info moment, same_moment origin) {
    cl_ulong nanoseconds;
    bool known =
        clGetEventProfilingInfo(one->event, moment, sizeof nanoseconds, &nanoseconds, NULL) == CL_SUCCESS;
    return known ? origin.seconds + 1e-9 * (double)(int64_t)(nanoseconds - origin.nanoseconds) : NAN;
}

static sl_event_kind kind_of(const command *one) {
    if (one->is_kernel)
        return SL_KERNEL_EVENT;
    if (strstr(one->name, "Write"))
        return SL_UPLOAD_EVENT;
    return strstr(one->name, "Read") ? SL_DOWNLOAD_EVENT : SL_FILL_EVENT;
}

static void log_commands(sl_event_log *log, same_moment origin) {
    SL_FOR_EACH (each, traced.commands) {
        sl_log_event(log,
                     (sl_event){kind_of(each), .lane = each->queue,
                                .start = seconds_at(each, CL_PROFILING_COMMAND_START, origin),
                                .end = seconds_at(each, CL_PROFILING_COMMAND_END, origin)},
                     each->name);
        clReleaseEvent(each->event);
    }
}

static void sample_with_commands(sl_job *job, sl_sample *sample) {
    SL_LOCAL_POOL(pool);
    *SL_ADD(pool, &traced.queues) = job->call.stream;
    same_moment origin = read_clocks(job->call.stream);
    traced.pool = job->log ? pool : NULL;
    traced.take(job, sample);
    pthread_mutex_lock(&lock);
    log_commands(job->log, origin);
    traced = (__typeof__(traced)){0};
    pthread_mutex_unlock(&lock);
}

void sl_opencl_profile(sl_job *job, sl_sampler *take, sl_sample *sample) {
    traced.take = take;
    sl_profile_without_counters(job, sample_with_commands, sample);
}
