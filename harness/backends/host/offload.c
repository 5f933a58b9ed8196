// One sample on a device with memory of its own: allocate, upload, compute, download.
#include "backends/host/host.h"
#include "base/memory.h"
#include "stats/stats.h"

bool sl_offload_fits(const sl_job *job, sl_offload_limits device, double *host_bytes, sl_error *reason) {
    double largest = (double)sl_job_workspace(&job->call), needed = largest + sl_used_bytes(job->problem);
    SL_EACH_BUFFER (buffer, job->problem)
        largest = fmax(largest, sl_buffer_is_used(buffer) ? sl_buffer_need(buffer) : 0);
    *host_bytes += device.is_host ? needed : 0;
    if (job->cold_cache)
        return sl_failure(reason, "%s does not say how much cache there is to flush; use \"cache\": \"warm\"",
                          device.api);
    if (needed > device.memory_bytes)
        return sl_failure(reason, "needs %s of device memory, and there is %s; use a smaller size",
                          sl_show_bytes(needed).text, sl_show_bytes(device.memory_bytes).text);
    return largest <= device.largest_buffer ||
           sl_failure(reason, "needs a buffer of %s, and this device allows %s; use a smaller size",
                      sl_show_bytes(largest).text, sl_show_bytes(device.largest_buffer).text);
}

static void log_copy(const sl_call *call, double start, sl_event_kind kind, size_t bytes) {
    if (call->job->log && bytes)
        sl_log_event(call->job->log,
                     (sl_event){kind, .start = start, .end = sl_log_now(), .bytes = (double)bytes},
                     sl_event_kind_name(kind));
}

static void upload(const sl_offload *device, const sl_call *call, int index) {
    size_t bytes = sl_buffer_bytes(&call->problem->buffers[index]);
    double start = sl_log_start(call->job->log);
    if (bytes)
        device->upload(call, call->data[index], call->job->call.data[index], bytes);
    log_copy(call, start, SL_UPLOAD_EVENT, bytes);
}

// Those that `prepare` may read, or the others. Returns the seconds.
static double upload_inputs(const sl_offload *device, const sl_call *call, bool prepared) {
    double start = sl_now();
    for (int i = 0; i < SL_MAX_BUFFERS; i++)
        if (sl_buffer_is_read(&call->problem->buffers[i]) && sl_job_prepares(call->job, i) == prepared)
            upload(device, call, i);
    return sl_now() - start;
}

// The device's outputs get what the host's hold: poison, or for a watched call perhaps the last answer.
static void poison(const sl_offload *device, const sl_call *call) {
    for (int i = 0; i < SL_MAX_BUFFERS; i++)
        if (call->problem->buffers[i].role == SL_OUTPUT)
            upload(device, call, i);
    size_t bytes = call->job->variant.setup || call->job->variant.prepare ? 0 : sl_job_workspace(call);
    void *poisoned = bytes ? sl_host_allocate(call->problem, bytes) : NULL;
    if (poisoned) {
        sl_host_set(poisoned, 0xff, bytes);
        device->upload(call, call->workspace, poisoned, bytes);
    }
    sl_host_free(poisoned);
}

// A short call on data that have just arrived is slow and erratic, so it is timed by repeats, as on CUDA.
static double time_repeats(const sl_offload *device, sl_call *call, double once) {
    const sl_job *job = call->job;
    double seconds[5];
    if (!job->timed || job->watched || call->first || !sl_job_repeats(job) || !(once < 1e-3))
        return once;
    for (size_t i = 0; i < SL_LENGTH(seconds); i++)
        seconds[i] = sl_failed(call) ? NAN : device->compute(call);
    return sl_median(seconds, SL_LENGTH(seconds));
}

static void round_trip(const sl_offload *device, sl_call *call, sl_sample *sample) {
    sample->of[SL_UPLOAD] = upload_inputs(device, call, true);
    sample->of[sl_metric_index("prepare")] = sl_job_hook(call, SL_PREPARE_HOOK, device->finish);
    sample->of[SL_UPLOAD] += upload_inputs(device, call, false);
    if (call->job->checked_call || call->job->watched)
        poison(device, call);
    if (sl_failed(call))
        return;
    double start = sl_now();
    sample->of[SL_COMPUTE] = device->compute(call);
    double computed = sl_now();
    for (int i = 0; i < SL_MAX_BUFFERS && !sl_failed(call); i++) {
        const sl_buffer *buffer = &call->problem->buffers[i];
        size_t bytes = sl_buffer_is_written(buffer) ? sl_buffer_bytes(buffer) : 0;
        double began = sl_log_start(call->job->log);
        if (bytes)
            device->download(call, call->job->call.data[i], call->data[i], bytes);
        log_copy(call, began, SL_DOWNLOAD_EVENT, bytes);
    }
    sample->of[SL_DOWNLOAD] = sl_now() - computed;
    sample->of[SL_TOTAL] =
        sample->of[SL_SETUP] + sample->of[SL_UPLOAD] + (computed - start) + sample->of[SL_DOWNLOAD];
}

void sl_offload_sample(const sl_offload *device, sl_job *job, sl_sample *sample) {
    sl_call call = job->call;
    sl_cpu_reading before = sl_read_cpu(job);
    double start = sl_now();
    for (int i = 0; i < SL_MAX_BUFFERS; i++)
        call.data[i] =
            call.data[i] ? device->allocate(&call, sl_buffer_bytes(&job->problem->buffers[i])) : NULL;
    call.workspace = sl_job_workspace(&call) ? device->allocate(&call, sl_job_workspace(&call)) : NULL;
    if (!sl_failed(&call)) {
        sample->of[SL_SETUP] = sl_now() - start;
        sample->of[SL_SETUP] += fmax(sl_job_hook(&call, SL_SETUP_HOOK, device->finish), 0);
        round_trip(device, &call, sample);
        double cores = sl_cores_busy(job, before);
        sample->of[sl_metric_index("cpu")] = cores * sample->of[SL_TOTAL];
        sample->of[SL_COMPUTE] = time_repeats(device, &call, sample->of[SL_COMPUTE]);
        if (job->variant.teardown)
            job->variant.teardown(&call);
    }
    for (int i = 0; i < SL_MAX_BUFFERS; i++)
        device->release(call.data[i]);
    device->release(call.workspace);
}
