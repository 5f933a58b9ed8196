// The OpenCL back end: any vendor's GPU, or a CPU through PoCL.
#include "backends/opencl/device.h"
#include "base/shape.h"

static const sl_opencl_device *select_device(sl_job *job, sl_error *error) {
    const sl_opencl_device *device =
        sl_opencl_select(sl_case_get(&job->subject, SL_FROM_CASE, "device"), error);
    if (device)
        sl_record_device(job, sl_opencl_devices(), device->number);
    return device;
}

static bool plan(sl_job *job, double *host_bytes, sl_error *reason) {
    const sl_opencl_device *device = select_device(job, reason);
    if (!device)
        return false;
    if (device->is_cpu)
        SL_RECORD(job, "measurer", "openmp");
    double items = sl_shape_product(sl_axis_text(&job->subject, "block"));
    if (items > (double)device->largest_group)
        return sl_failure(
            reason, "a block of %.0f work-items is over this device's limit of %zu; use a smaller block",
            items, device->largest_group);
    if (sl_case_is_f64(&job->subject) && !device->has_f64)
        return sl_failure(reason, "this device has no f64; use f32, or another `device`");
    sl_offload_limits limits = {"OpenCL", (double)device->memory_bytes, (double)device->largest_buffer,
                                device->is_cpu};
    return sl_offload_fits(job, limits, host_bytes, reason);
}

static void begin(sl_job *job) {
    sl_error error;
    const sl_opencl_device *device = select_device(job, &error);
    if (!device)
        sl_fail(&job->call, "%s", error.text);
    else if (sl_opencl_open(&job->call) && device->is_cpu)
        sl_note(&job->call, "ran on the CPU");
}

// A blocking write returns once the host's memory may be reused, which may be before the data have arrived.
static void upload(const sl_call *call, void *device, void *host, size_t bytes) {
    sl_opencl_ok(
        call, SL_ORIGINAL(clEnqueueWriteBuffer)(call->stream, device, CL_TRUE, 0, bytes, host, 0, NULL, NULL),
        "moving data");
    sl_opencl_ok(call, clFinish(call->stream), "moving data");
}

static void download(const sl_call *call, void *host, void *device, size_t bytes) {
    sl_opencl_ok(
        call, SL_ORIGINAL(clEnqueueReadBuffer)(call->stream, device, CL_TRUE, 0, bytes, host, 0, NULL, NULL),
        "moving data");
}

static double compute(sl_call *call) {
    sl_opencl_start_timer();
    sl_job_run(call);
    return sl_opencl_finish(call);
}

static void finish(const sl_call *call) {
    sl_opencl_ok(call, clFinish(call->stream), "the set-up failed");
}

static void sample(sl_job *job, sl_sample *times) {
    sl_offload_sample(&(sl_offload){sl_opencl_allocate, sl_opencl_free, upload, download, compute, finish},
                      job, times);
}

static void end(sl_job *job) {
    if (job->call.stream)
        clFinish(job->call.stream);
}

sl_backend sl_this_backend(void) {
    return (sl_backend){
        .on_device = true,
        .probe = sl_opencl_probe,
        .plan = plan,
        .ceilings = sl_opencl_ceilings,
        .begin = begin,
        .sample = sample,
        .end = end,
        .profile = sl_opencl_profile,
    };
}
