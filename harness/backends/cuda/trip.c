// A trip to the GPU with all the rows at once.
#include "backends/cuda/trip.h"

#include "backends/cuda/clock.h"
#include "backends/cuda/device.h"
#include "backends/cuda/guards.h"
#include "backends/cuda/nvml.h"

#include <string.h>

// Beyond this, launch latency is lost in the figure, and a second call would only cost time.
static const double SHORT_CALL_SECONDS = 0.02;
// The driver queues about a thousand launches before it blocks.
enum { LONGEST_BATCH = 32 };

static bool is_managed(const sl_trip *self) {
    return self->gear->route.transfer == SL_MANAGED;
}

static void allocate(sl_trip *self, sl_gear *gear) {
    *self = (sl_trip){.gear = gear, .call = gear->job->call};
    sl_call *call = &self->call;
    call->stream = sl_cuda_stream();
    call->rows = gear->route.rows;
    size_t guard = sl_guard_bytes(gear->job);
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        if (!call->data[i])
            continue;
        sl_extent extent = self->extents[i] = sl_extent_of(call->problem, i, call->first_row, call->rows);
        size_t margin = guard + extent.margin, bytes = extent.own + margin ? extent.own + 2 * margin : 1;
        sl_cuda_ok(call,
                   is_managed(self) ? cudaMallocManaged(&self->allocations[i], bytes, cudaMemAttachGlobal)
                                    : cudaMalloc(&self->allocations[i], bytes),
                   "allocating GPU memory");
        call->data[i] = (char *)self->allocations[i] + margin;
    }
    size_t workspace = sl_job_workspace(call);
    if (workspace &&
        sl_cuda_ok(call, cudaMalloc(&self->workspace, workspace + 2 * guard), "allocating GPU memory"))
        call->workspace = (char *)self->workspace + guard;
}

// Returns whether the variant is owed its `teardown`.
static bool set_up(sl_trip *self, sl_gear *gear) {
    allocate(self, gear);
    sl_guards_lay(&self->call);
    if (sl_failed(&self->call))
        return false;
    if (gear->job->variant.setup) {
        gear->job->variant.setup(&self->call);
        // What it has queued would otherwise end between two timed spans.
        sl_cuda_ok(&self->call, cudaStreamSynchronize(self->call.stream), "the set-up failed");
    }
    return true;
}

static void tear_down(sl_trip *self) {
    if (self->gear->job->variant.teardown)
        self->gear->job->variant.teardown(&self->call);
    sl_guards_check(&self->call);
}

// Managed memory is only written and read by the host; its pages move when they are touched.
static void move(sl_trip *self, bool upward) {
    sl_gear *gear = self->gear;
    sl_ticket *ticket = upward ? &gear->slots[0].up : &gear->slots[0].down;
    for (int i = 0; i < SL_MAX_BUFFERS && !sl_failed(&self->call); i++) {
        const sl_buffer *buffer = &self->call.problem->buffers[i];
        if (!(upward ? sl_buffer_is_read(buffer) : sl_buffer_is_written(buffer)))
            continue;
        sl_extent extent = self->extents[i];
        size_t before = upward ? extent.before : 0, bytes = before + extent.own + (upward ? extent.after : 0);
        char *host = (char *)gear->job->call.data[i] - before, *device = (char *)self->call.data[i] - before;
        if (is_managed(self))
            memcpy(upward ? device : host, upward ? host : device, bytes);
        else
            sl_mover_send(&gear->mover, (sl_parcel){host, device, bytes, 1, .upward = upward}, ticket);
    }
    sl_mover_wait(&gear->mover, ticket);
}

// Reading managed pages from the GPU would move them ahead of the kernel, so their spares come from the host.
static void keep_spares(sl_trip *self) {
    const sl_call *call = &self->call, *source = is_managed(self) ? &self->gear->job->call : call;
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        size_t bytes = self->extents[i].own;
        if (call->problem->buffers[i].role == SL_IN_PLACE &&
            sl_cuda_ok(call, cudaMalloc(&self->spares[i], bytes), "allocating GPU memory"))
            SL_CUDA(call, cudaMemcpyAsync(self->spares[i], source->data[i], bytes, cudaMemcpyDefault,
                                          call->stream));
    }
}

static double call_again(sl_trip *self, int repeats, bool hold) {
    sl_call *call = &self->call;
    for (int i = 0; i < SL_MAX_BUFFERS; i++)
        if (self->spares[i])
            SL_CUDA(call, cudaMemcpyAsync(call->data[i], self->spares[i], self->extents[i].own,
                                          cudaMemcpyDeviceToDevice, call->stream));
    if (call->job->cold_cache)
        sl_cuda_flush_cache(call);
    return sl_cuda_time(call, sl_job_run, repeats, hold);
}

static bool may_call_again(const sl_trip *self) {
    const sl_job *job = self->gear->job;
    return job->timed && !job->call.first && ((job->variant.traits & SL_FEW_LAUNCHES) || is_managed(self));
}

static void get_ready(sl_trip *self) {
    if (sl_failed(&self->call))
        return;
    if (self->gear->job->checked_call)
        sl_cuda_poison(&self->call);
    if (may_call_again(self))
        keep_spares(self);
    if (self->gear->job->cold_cache)
        sl_cuda_flush_cache(&self->call);
    sl_cuda_ok(&self->call, cudaStreamSynchronize(self->call.stream), "moving data");
}

// The seconds of the work alone, from those of a call that may have waited for launches or for managed pages.
static double work_alone(sl_trip *self, double seconds) {
    const sl_job *job = self->gear->job;
    if (!may_call_again(self) || sl_failed(&self->call))
        return seconds;
    if (is_managed(self)) {
        call_again(self, 1, false); // the download has taken the outputs' pages away
        seconds = call_again(self, 1, false);
    }
    bool holds = (job->variant.traits & SL_FEW_LAUNCHES) && seconds < SHORT_CALL_SECONDS;
    return holds ? call_again(self, (int)sl_min(job->batch, LONGEST_BATCH), true) : seconds;
}

void sl_trip_finish(sl_trip *self, bool download) {
    if (download)
        move(self, false);
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        cudaFree(self->allocations[i]);
        cudaFree(self->spares[i]);
    }
    cudaFree(self->workspace);
}

void sl_trip_sample(sl_gear *gear, sl_sample *sample) {
    sl_trip self;
    double start = sl_now();
    if (set_up(&self, gear)) {
        double allocated = sl_now();
        move(&self, true);
        sample->setup = allocated - start;
        sample->upload = sl_now() - allocated;
        get_ready(&self);

        double ready = sl_now(), seconds = sl_cuda_time(&self.call, sl_job_run, 1, false),
               computed = sl_now();
        move(&self, false);
        sample->download = sl_now() - computed;
        sample->total = sample->setup + sample->upload + (computed - ready) + sample->download;
        sample->compute = work_alone(&self, seconds);
        tear_down(&self);
    }
    sl_trip_finish(&self, false);
}

double sl_trip_compute(sl_trip *self, sl_gear *gear) {
    if (!set_up(self, gear))
        return NAN;
    move(self, true);
    get_ready(self);
    double seconds = work_alone(self, sl_cuda_time(&self->call, sl_job_run, 1, false));
    tear_down(self);
    return seconds;
}

typedef struct {
    sl_trip trip;
    int repeats;
} treadmill;

static bool keep_busy(void *context) {
    treadmill *self = context;
    return !isnan(call_again(&self->trip, self->repeats, false));
}

double sl_trip_watts(sl_gear *gear, double seconds) {
    treadmill self = {.repeats = sl_job_repeats(gear->job) ? (int)fmin(1 + 0.01 / seconds, 1000) : 1};
    sl_meter meter = sl_nvml_meter(gear->device);
    if (isnan(meter.joules(meter.counter)))
        return NAN;
    double watts = NAN;
    if (set_up(&self.trip, gear)) {
        move(&self.trip, true);
        keep_spares(&self.trip);
        watts = sl_mean_watts(meter, keep_busy, &self, seconds);
        tear_down(&self.trip);
    }
    sl_trip_finish(&self.trip, false);
    return watts;
}
