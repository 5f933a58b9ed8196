// The OpenCL back end: any vendor's GPU, or a CPU through PoCL.
#include "backends/host/devices.h"
#include "backends/host/offload.h"
#include "backends/opencl/ceilings.h"
#include "backends/opencl/launches.h"
#include "base/shape.h"

static bool admit(sl_job *job, double *host_bytes, sl_error *reason) {
    const sl_opencl_device *device = sl_opencl_select(job->point, reason);
    if (!device)
        return false;
    sl_name_device(job, sl_opencl_devices(), device->number);
    sl_set_text(job->remarks, "measurer", device->is_cpu ? "openmp" : NULL);
    double items = sl_shape_product(sl_text(job->point, "block")), needed;
    if (items > (double)device->largest_group)
        return sl_failure(
            reason, "a block of %.0f work-items is over this device's limit of %zu; use a smaller block",
            items, device->largest_group);
    if (sl_lookup_for(job->request).f64 && !device->has_f64)
        return sl_failure(reason, "this device has no f64; use f32, or another `device`");
    if (job->cold_cache)
        return sl_failure(reason,
                          "OpenCL does not say how much cache there is to flush; use \"cache\": \"warm\"");
    if (!sl_offload_fits(job, (double)device->memory_bytes, (double)device->largest_buffer, &needed, reason))
        return false;
    *host_bytes += device->is_cpu ? needed : 0;
    return true;
}

static void begin(sl_job *job) {
    const sl_opencl_device *device = sl_opencl_select(job->point, &job->failure);
    if (!device)
        return;
    sl_name_device(job, sl_opencl_devices(), device->number);
    if (device->is_cpu)
        sl_note(&job->call, "ran on the CPU");
    sl_opencl_open(&job->call);
}

// A write that blocks has only finished with the host's memory.
static void upload(const sl_call *call, void *device, void *host, size_t bytes) {
    sl_opencl_ok(call, clEnqueueWriteBuffer(call->stream, device, CL_TRUE, 0, bytes, host, 0, NULL, NULL),
                 "moving data");
    sl_opencl_ok(call, clFinish(call->stream), "moving data");
}

static void download(const sl_call *call, void *host, void *device, size_t bytes) {
    sl_opencl_ok(call, clEnqueueReadBuffer(call->stream, device, CL_TRUE, 0, bytes, host, 0, NULL, NULL),
                 "moving data");
}

// Drivers put off allocating a buffer until its first use, which must not be the timed kernel.
static void *allocate(const sl_call *call, size_t bytes) {
    cl_mem buffer = sl_opencl_allocate(call, bytes);
    if (buffer)
        sl_opencl_ok(call,
                     clEnqueueMigrateMemObjects(call->stream, 1, &buffer,
                                                CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL),
                     "allocating device memory");
    return buffer;
}

static double compute(sl_call *call) {
    sl_job_run(call);
    return sl_opencl_finish(call);
}

static void sample(sl_job *job, sl_sample *times) {
    sl_offload_sample(&(sl_offload){allocate, sl_opencl_free, upload, download, compute}, job, times);
}

static void end(sl_job *job) {
    if (job->call.stream)
        clFinish(job->call.stream);
}

const sl_backend sl_this_backend = {
    .on_device = true,
    .probe = sl_opencl_probe,
    .admit = admit,
    .ceilings = sl_opencl_ceilings,
    .begin = begin,
    .sample = sample,
    .end = end,
};
