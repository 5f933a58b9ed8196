// The CPU's share of the rows, which is a job of the OpenMP back end on the same problem.
#include "backends/cuda/sampling/sampling.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <string.h>

struct sl_cpu_share {
    sl_job *main, job;
    sl_backend openmp;
    sl_request request;
    bool has_begun;
    void *own[SL_MAX_BUFFERS]; // its copies of the outputs that the GPU also writes
};

static bool load(sl_cpu_share *self, const char *variant, const sl_route *route) {
    const sl_job *main = self->main;
    sl_case *c = &self->request.subject;
    sl_case_set_variant(main->pool, c, sl_backend_named("openmp"), variant);
    sl_case_set(main->pool, c, SL_FROM_CASE, "threads", sl_number_value(sl_cpu_share_threads(main, route)));
    // Moving the buffers' pages between NUMA nodes would part them from those that CUDA has pinned.
    self->request.memory.numa_nodes = 1;
    sl_error passed_over; // a variant that cannot be loaded is no candidate
    if (!main->services->load_job(main->services, main->pool, &self->request, &self->job, &passed_over))
        return false;
    sl_job_attach(&self->job, main->problem);
    self->job.call.first_row = main->call.first_row + route->rows;
    self->job.call.rows = main->call.rows - route->rows;
    const sl_variant *code = &self->job.variant;
    return sl_job_splits(&self->job) && !(code->unsupported && code->unsupported(&self->job.call));
}

// The variant of the highest order that can take these rows.
static bool load_best(sl_cpu_share *self, const sl_route *route) {
    const char *best = NULL;
    int highest = 0;
    sl_strings names = self->main->services->variant_names(self->main->pool, sl_lookup_for(&self->request));
    SL_FOR_STRING (name, names) {
        const char *variant = sl_starts_with(name, "openmp/") ? name + strlen("openmp/") : NULL;
        int order = variant && load(self, variant, route) ? sl_variant_order(&self->job.variant, variant) : 0;
        best = order > highest ? variant : best;
        highest = (int)sl_max(highest, order);
    }
    return best && load(self, best, route);
}

sl_cpu_share *sl_cpu_share_find(sl_job *job, const sl_route *route, sl_error *reason) {
    sl_cpu_share *self = sl_pool_array(job->pool, 1, sizeof *self);
    if (!sl_load_backend("openmp", RTLD_LOCAL, &self->openmp, reason))
        return NULL;
    self->main = job;
    self->request = *job->request;
    self->request.subject = sl_case_copy(job->pool, &job->request->subject);
    SL_FOR_STRING (gpu_axis, SL_STRINGS("block", "grid", "tile", "cache"))
        sl_case_set(job->pool, &self->request.subject, SL_FROM_CASE, gpu_axis, (sl_value){0});
    if (self->openmp.open(reason) && load_best(self, route))
        return self;
    sl_failure(reason, "%s has no OpenMP variant that can take some of the rows; leave cpu_share out",
               job->algorithm->name);
    return NULL;
}

static void pass_failure_on(const sl_cpu_share *self) {
    if (self->job.failure.status)
        sl_job_stop(self->main, self->job.failure_status, "%s: %s", self->job.variant.name,
                    self->job.failure.text);
}

void sl_cpu_share_free(sl_cpu_share *self) {
    if (!self)
        return;
    if (self->has_begun)
        self->openmp.end(&self->job);
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        sl_job_check_bounds(&self->job, self->own[i], self->main->problem->buffers[i].name);
        sl_host_free(self->own[i]);
    }
    pass_failure_on(self);
}

static void begin(sl_cpu_share *self) {
    sl_call *call = &self->job.call;
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        const sl_buffer *buffer = &call->problem->buffers[i];
        if (!call->data[i])
            continue;
        bool both_write = buffer->role == SL_OUTPUT && call->rows < self->main->call.rows &&
                          (buffer->split == SL_WHOLE || buffer->split == SL_SUMMED);
        call->data[i] = both_write ? (self->own[i] = sl_host_allocate(call->problem, sl_buffer_bytes(buffer)))
                                   : sl_route_host_rows(self->main, i, call->first_row);
        if (!call->data[i])
            sl_fail(call, "no memory for a copy of %s; use a smaller size", buffer->name);
    }
    self->openmp.begin(&self->job);
    self->has_begun = true;
    const char *note =
        sl_pool_format(self->main->pool, "%s took %" PRId64 " of %" PRId64 " rows, with threads=%d",
                       self->job.variant.name, call->rows, self->main->call.rows, call->threads);
    sl_note(&self->main->call, note);
}

void sl_cpu_share_prepare(sl_cpu_share *self) {
    if (!self->has_begun)
        begin(self);
    self->job.call.first = self->main->call.first;
    if (self->main->checked_call && !self->job.failure.status)
        sl_poison_outputs(&self->job.call, self->main->checked_call);
    pass_failure_on(self);
}

double sl_cpu_share_compute(sl_cpu_share *self) {
    sl_sample sample = {0};
    double start = sl_log_start(self->main->log);
    self->openmp.sample(&self->job, &sample);
    sl_log_since(self->main->log, start, SL_REGION_EVENT, "the CPU's share");
    pass_failure_on(self);
    return sample.of[SL_COMPUTE];
}

void sl_cpu_share_add_sums(sl_cpu_share *self) {
    for (int i = 0; i < SL_MAX_BUFFERS; i++) {
        const sl_buffer *buffer = &self->main->problem->buffers[i];
        if (self->own[i] && buffer->split == SL_SUMMED)
            sl_add_elements(buffer->type, self->main->call.data[i], self->own[i], sl_count(buffer));
    }
}
