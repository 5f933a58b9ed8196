// The CUDA back end: what it admits, and what it arranges around a job's samples.
#include "backends/cuda/clock.h"
#include "backends/cuda/device.h"
#include "backends/cuda/launches.h"
#include "backends/cuda/trip.h"
#include "base/shape.h"
#include "worker/buffers.h"

static bool select_for(const sl_job *job, sl_error *error) {
    return sl_cuda_select((int)sl_number_or(job->point, "device", 0), error);
}

static bool can_launch(const sl_job *job, sl_error *reason) {
    double threads = sl_shape_product(sl_text(job->point, "block"));
    if (threads > sl_cuda_device()->threads_per_block)
        return sl_failure(reason,
                          "a block of %.0f threads is over this GPU's limit of %d; use a smaller block",
                          threads, sl_cuda_device()->threads_per_block);
    if (job->call.grid.y > 65535)
        return sl_failure(reason, "a grid may be 65535 blocks high, not %d; use a smaller grid",
                          job->call.grid.y);
    return true;
}

static bool admit(sl_job *job, double *host_bytes, sl_error *reason) {
    (void)host_bytes;
    if (!sl_get(job->point, "transfer"))
        sl_set_text(job->point, "transfer", "pageable");
    if (!sl_in_list(sl_text(job->point, "transfer"), "pageable,pinned"))
        return sl_failure(reason, "this transfer is not available; use pageable or pinned");
    if (!select_for(job, reason) || !can_launch(job, reason))
        return false;
    size_t free_bytes = 0, all_bytes = 0;
    cudaMemGetInfo(&free_bytes, &all_bytes);
    double needed = sl_cuda_trip_bytes(job);
    return needed <= (double)free_bytes ||
           sl_failure(reason, "needs %s of GPU memory, and %s is free; use a smaller size",
                      sl_show_bytes(needed).text, sl_show_bytes((double)free_bytes).text);
}

static bool open_backend(sl_error *error) {
    return sl_cuda_select(0, error);
}

// Pinning the problem's own pages leaves the same data in the same place for every transfer mode.
static void pin(sl_job *job, bool pinned) {
    if (!sl_same(sl_text(job->point, "transfer"), "pinned"))
        return;
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        if (!job->call.data[i])
            continue;
        sl_extent extent = sl_extent_of(job->problem, i, job->call.first_row, job->call.rows);
        char *start = (char *)job->call.data[i] - extent.before;
        size_t bytes = extent.before + extent.own + extent.after;
        if (bytes && pinned)
            sl_cuda_ok(&job->call, cudaHostRegister(start, bytes, cudaHostRegisterDefault),
                       "pinning host memory");
        else if (bytes)
            cudaHostUnregister(start);
    }
}

static void do_nothing(sl_call *call) {
    (void)call;
}

static void begin(sl_job *job) {
    if (!select_for(job, &job->failure))
        return;
    pin(job, true);
    // Creating the clock's events is no cost of the first call.
    sl_call idle = {.job = job, .stream = sl_cuda_stream()};
    sl_cuda_time(&idle, do_nothing, 1, false);
}

static void end(sl_job *job) {
    sl_cuda_report_launches(job);
    pin(job, false);
}

static void copy_on_device(sl_call *call) {
    SL_CUDA(call, cudaMemcpyAsync(call->data[1], call->data[0], (size_t)call->rows, cudaMemcpyDeviceToDevice,
                                  call->stream));
}

static void ceilings(const cJSON *request, cJSON *measured) {
    (void)request;
    sl_job job = {0};
    size_t free_bytes = 0, all_bytes = 0;
    cudaMemGetInfo(&free_bytes, &all_bytes);
    sl_call call = {
        .job = &job, .stream = sl_cuda_stream(), .rows = sl_min(1 << 30, (int64_t)free_bytes / 4)};
    if (SL_CUDA(&call, cudaMalloc(&call.data[0], (size_t)call.rows)) &&
        SL_CUDA(&call, cudaMalloc(&call.data[1], (size_t)call.rows))) {
        double best = INFINITY;
        for (int i = 0; i < 10; i++)
            best = fmin(best, sl_cuda_time(&call, copy_on_device, 1, true));
        if (!sl_failed(&call))
            sl_set_number(measured, "memory_gbps", 2e-9 * (double)call.rows / best);
    }
    cudaFree(call.data[0]);
    cudaFree(call.data[1]);
    sl_set_number(measured, "cache_bytes", (double)sl_cuda_device()->cache_bytes);
}

const sl_backend sl_this_backend = {
    .on_device = true,
    .probe = sl_cuda_probe,
    .admit = admit,
    .open = open_backend,
    .ceilings = ceilings,
    .begin = begin,
    .sample = sl_cuda_trip,
    .end = end,
};
