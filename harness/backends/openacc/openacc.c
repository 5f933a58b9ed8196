// The OpenACC back end. Without a GPU to offload to, GCC runs the same loops on one core of the host and says
// nothing. So a loop is asked where it is running, and every row carries the answer.
#include "api/speedlab_openacc.h"
#include "backends/host/host.h"

#include <openacc.h>

static int first_call_gangs; // of the job's first call on a GPU, or 0

static bool offloads(void) {
    static int answer = -1;
    if (answer >= 0)
        return answer;
#ifndef SL_OFFLOADS
    acc_set_device_type(acc_device_host); // this build has no code for a GPU that the runtime may find
#endif
    int elsewhere = 0;
#pragma acc parallel num_gangs(1) copy(elsewhere)
    elsewhere = acc_on_device(acc_device_not_host);
    answer = elsewhere != 0;
    return answer;
}

static const char *device_name(void) {
    if (!offloads())
        return "host CPU (one core)";
    acc_device_t type = acc_get_device_type();
    const char *name = acc_get_property_string(acc_get_device_num(type), type, acc_property_name);
    return name ? name : "an unnamed accelerator";
}

static const char WHY_ON_HOST[] =
#ifdef SL_OFFLOADS
    "OpenACC found no GPU, so its rows ran on one core of the host; it needs an NVIDIA GPU and "
    "libgomp-plugin-nvptx1, with ACC_DEVICE_TYPE unset";
#else
    "OpenACC was built without offloading, so its rows ran on one core of the host; install "
    "gcc-offload-nvptx and build again";
#endif

static bool probe(sl_pool *pool, sl_probe *found, sl_error *reason) {
    (void)reason;
    SL_SET_VALUE(pool, &found->facts, "offloads", offloads());
    SL_SET_VALUE(pool, &found->facts, "device", device_name());
    return true;
}

static double free_bytes(void) {
    acc_device_t type = acc_get_device_type();
    return offloads() ? (double)acc_get_property(acc_get_device_num(type), type, acc_property_free_memory)
                      : INFINITY;
}

static bool plan(sl_job *job, double *host_bytes, sl_error *reason) {
    SL_RECORD(job, "device", device_name());
    SL_RECORD(job, "measurer", offloads() ? "cuda" : "openmp");
    int length = job->call.block.x;
    if (length && (length < 32 || length > 1024 || (length & (length - 1))))
        return sl_failure(reason,
                          "a vector length is fixed when the loop is compiled; use a block of 32, 64, 128, "
                          "256, 512 or 1024");
    sl_offload_limits limits = {"OpenACC", free_bytes(), INFINITY, !offloads()};
    return sl_offload_fits(job, limits, host_bytes, reason);
}

static bool open_backend(sl_error *error) {
    (void)error;
    offloads(); // creates the context
    return true;
}

static void begin(sl_job *job) {
    SL_RECORD(job, "device", device_name());
    if (offloads())
        return;
    sl_note(&job->call, "ran on the host CPU, not on a GPU");
    sl_warn(&job->call, WHY_ON_HOST);
}

int sl_acc_gangs(const sl_call *call, int64_t count) {
    if (!call->block.x) {
        sl_fail(call, "SL_ACC_LOOP needs a vector length; give the variant a .block, such as {128}");
        return 0;
    }
    int64_t covering = sl_min(sl_max(sl_divide_up(count, call->block.x), 1), INT32_MAX / call->block.x);
    int gangs = call->grid.x ? call->grid.x : (int)covering;
    if (call->first && offloads())
        first_call_gangs = gangs;
    return gangs;
}

static void *allocate(const sl_call *call, size_t bytes) {
    void *memory = acc_malloc(bytes ? bytes : 1);
    if (!memory)
        sl_fail(call, "no device memory for %s; use a smaller size", sl_show_bytes((double)bytes).text);
    return memory;
}

static void upload(const sl_call *call, void *device, void *host, size_t bytes) {
    (void)call;
    acc_memcpy_to_device(device, host, bytes);
}

static void download(const sl_call *call, void *host, void *device, size_t bytes) {
    (void)call;
    acc_memcpy_from_device(host, device, bytes);
}

// OpenACC has no events, so this is the wall clock, with the cost of launching.
static double compute(sl_call *call) {
    double start = sl_now();
    sl_job_run(call);
    acc_wait_all();
    double seconds = sl_now() - start;
    sl_log_since(call->job->log, start, SL_KERNEL_EVENT, "all its loops");
    return seconds;
}

static void finish(const sl_call *call) {
    (void)call;
    acc_wait_all();
}

static void sample(sl_job *job, sl_sample *times) {
    sl_offload_sample(&(sl_offload){allocate, acc_free, upload, download, compute, finish}, job, times);
}

static void end(sl_job *job) {
    if (first_call_gangs)
        SL_RECORD(job, "launch.grid", sl_word_of("%d", first_call_gangs).text);
    first_call_gangs = 0;
}

sl_backend sl_this_backend(void) {
    return (sl_backend){
        .on_device = true,
        .probe = probe,
        .plan = plan,
        .open = open_backend,
        .begin = begin,
        .sample = sample,
        .end = end,
        .profile = sl_profile_without_counters,
    };
}
