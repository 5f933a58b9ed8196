// One sample on the GPU.
#include "backends/cuda/trip.h"

#include "backends/cuda/clock.h"
#include "backends/cuda/device.h"
#include "worker/buffers.h"

// Beyond this, launch latency is lost in the figure, and a second call would only cost time.
static const double SHORT_CALL_SECONDS = 0.02;
// The driver queues about a thousand launches before it blocks.
enum { LONGEST_BATCH = 32 };

typedef struct {
    sl_job *job;
    sl_call call; // on device memory
    sl_extent extents[SL_MAX_BUFFERS];
    void *allocations[SL_MAX_BUFFERS];
    void *spares[SL_MAX_BUFFERS]; // the inputs of in-place buffers, for a second call
} trip;

double sl_cuda_trip_bytes(const sl_job *job) {
    double bytes = (double)sl_job_workspace(&job->call);
    double share = (double)job->call.rows / (double)sl_max(sl_problem_rows(job->problem), 1);
    SL_EACH_BUFFER (buffer, job->problem)
        bytes += sl_buffer_need(buffer) * (sl_buffer_is_read(buffer) + sl_buffer_is_written(buffer)) *
                 (buffer->split == SL_BY_ROWS || buffer->split == SL_RAGGED ? share : 1);
    return bytes;
}

static void allocate(trip *self) {
    sl_call *call = &self->call;
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        if (!self->job->call.data[i])
            continue;
        sl_extent extent = self->extents[i] = sl_extent_of(call->problem, i, call->first_row, call->rows);
        size_t bytes = extent.own + 2 * extent.margin;
        sl_cuda_ok(call, cudaMalloc(&self->allocations[i], bytes ? bytes : 1), "allocating GPU memory");
        call->data[i] = (char *)self->allocations[i] + extent.margin;
    }
    size_t workspace = sl_job_workspace(call);
    if (workspace)
        sl_cuda_ok(call, cudaMalloc(&call->workspace, workspace), "allocating GPU memory");
}

static void release(trip *self) {
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        cudaFree(self->allocations[i]);
        cudaFree(self->spares[i]);
    }
    cudaFree(self->call.workspace);
}

static void wait_for_stream(trip *self) {
    sl_cuda_ok(&self->call, cudaStreamSynchronize(self->call.stream), "moving data");
}

static void copy(trip *self, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    sl_cuda_ok(&self->call, cudaMemcpyAsync(to, from, bytes, kind, self->call.stream), "moving data");
}

static void upload(trip *self) {
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        sl_extent extent = self->extents[i];
        if (sl_buffer_is_read(&self->call.problem->buffers[i]))
            copy(self, (char *)self->call.data[i] - extent.before,
                 (char *)self->job->call.data[i] - extent.before, extent.before + extent.own + extent.after,
                 cudaMemcpyHostToDevice);
    }
    wait_for_stream(self);
}

static void download(trip *self) {
    for (int i = 0; i < SL_MAX_BUFFERS; i++)
        if (sl_buffer_is_written(&self->call.problem->buffers[i]))
            copy(self, self->job->call.data[i], self->call.data[i], self->extents[i].own,
                 cudaMemcpyDeviceToHost);
    wait_for_stream(self);
}

// Fresh device memory is usually the last sample's, with the right answer still in it.
static void poison(trip *self) {
    const sl_call *call = &self->call;
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        const sl_buffer *buffer = &call->problem->buffers[i];
        if (buffer->role == SL_OUTPUT)
            SL_CUDA(call,
                    cudaMemsetAsync(call->data[i], sl_poison_byte(buffer->type, self->job->checked_call),
                                    self->extents[i].own, call->stream));
    }
    // A `setup` hook may have put something in the workspace.
    if (call->workspace && !self->job->variant.setup)
        SL_CUDA(call, cudaMemsetAsync(call->workspace, 0xff, sl_job_workspace(call), call->stream));
}

static void keep_spares(trip *self, bool restore) {
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        if (self->call.problem->buffers[i].role != SL_IN_PLACE)
            continue;
        size_t bytes = self->extents[i].own;
        if (restore)
            copy(self, self->call.data[i], self->spares[i], bytes, cudaMemcpyDeviceToDevice);
        else if (sl_cuda_ok(&self->call, cudaMalloc(&self->spares[i], bytes), "allocating GPU memory"))
            copy(self, self->spares[i], self->call.data[i], bytes, cudaMemcpyDeviceToDevice);
    }
}

// The same call again on the data in place, queued before the clock starts.
static double time_without_latency(trip *self) {
    keep_spares(self, true);
    if (self->job->cold_cache)
        sl_cuda_flush_cache(&self->call);
    return sl_cuda_time(&self->call, sl_job_run, (int)sl_min(self->job->batch, LONGEST_BATCH), true);
}

static void travel(trip *self, sl_sample *sample) {
    const sl_job *job = self->job;
    bool calls_again = job->timed && !job->call.first && (job->variant.traits & SL_FEW_LAUNCHES);
    double start = sl_now();
    upload(self);
    sample->upload = sl_now() - start;

    if (job->checked_call)
        poison(self);
    if (calls_again)
        keep_spares(self, false);
    if (job->cold_cache)
        sl_cuda_flush_cache(&self->call);
    wait_for_stream(self);

    start = sl_now();
    sample->compute = sl_cuda_time(&self->call, sl_job_run, 1, false);
    double computed = sl_now();
    if (sl_failed(&self->call))
        return;
    download(self);
    sample->download = sl_now() - computed;
    sample->total = sample->setup + sample->upload + (computed - start) + sample->download;
    if (calls_again && sample->compute < SHORT_CALL_SECONDS)
        sample->compute = time_without_latency(self);
}

void sl_cuda_trip(sl_job *job, sl_sample *sample) {
    trip self = {.job = job, .call = job->call};
    self.call.stream = sl_cuda_stream();
    double start = sl_now();
    allocate(&self);
    if (!sl_failed(&self.call)) {
        if (job->variant.setup)
            job->variant.setup(&self.call);
        sample->setup = sl_now() - start;
        if (!sl_failed(&self.call))
            travel(&self, sample);
        if (job->variant.teardown)
            job->variant.teardown(&self.call);
    }
    release(&self);
}
