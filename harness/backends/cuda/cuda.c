// The CUDA back end: which cases it can run, and what it sets up around a job's samples.
#include "backends/cuda/sampling/sampling.h"
#include "base/shape.h"

static bool probe(sl_pool *pool, sl_probe *found, sl_error *reason) {
    if (!sl_cuda_probe(pool, found, reason))
        return false;
    SL_SET_VALUE(pool, &found->facts, "timed", "from its first operation on any stream to its last");
    sl_nvml_add_facts(pool, found);
    return true;
}

static bool can_launch(const sl_job *job, sl_error *reason) {
    double threads = sl_shape_product(sl_axis_text(&job->subject, "block"));
    if (threads > sl_cuda_device()->threads_per_block)
        return sl_failure(reason,
                          "a block of %.0f threads is over this GPU's limit of %d; use a smaller block",
                          threads, sl_cuda_device()->threads_per_block);
    if (job->call.grid.y > 65535)
        return sl_failure(reason, "a grid may be 65535 blocks high, not %d; use a smaller grid",
                          job->call.grid.y);
    return true;
}

// Chooses the device, the route and the CPU's variant, for planning and again for measuring.
static bool choose_route(sl_cuda_state *state, sl_error *reason) {
    sl_job *job = state->job;
    state->device = sl_cuda_select_for(sl_case_get(&job->subject, SL_FROM_CASE, "device"), reason);
    if (state->device < 0 || !can_launch(job, reason))
        return false;
    sl_record_device(job, sl_cuda_devices(), state->device);
    size_t free_bytes = 0, all_bytes = 0;
    cudaMemGetInfo(&free_bytes, &all_bytes);
    if (!sl_route_plan(job, (double)free_bytes, &state->route, reason))
        return false;
    if (state->route.rows == job->call.rows)
        return true;
    state->cpu = sl_cpu_share_find(job, &state->route, reason);
    return state->cpu != NULL;
}

static bool plan(sl_job *job, double *host_bytes, sl_error *reason) {
    sl_cuda_state state = {.job = job};
    bool can_run = choose_route(&state, reason);
    sl_cpu_share_free(state.cpu);
    *host_bytes += (double)sl_staging_threads(job, &state.route) * SL_STAGING_BYTES_EACH +
                   (state.route.transfer == SL_MANAGED ? state.route.data_bytes : 0);
    return can_run;
}

// Among several GPUs, the first case opens its own: another may be taken.
static bool open_backend(sl_error *error) {
    return sl_cuda_devices().count > 1 || sl_cuda_select(0, error);
}

static void report_route(sl_job *job, const sl_route *route) {
    int64_t panels = route->slots && route->columns ? sl_divide_up(route->columns, route->panel_columns) : 1;
    int64_t pieces = route->slots ? sl_divide_up(route->rows, route->piece_rows) : 1;
    SL_RECORD(job, "route.pieces", panels * pieces);
    SL_RECORD(job, "route.panels", panels);
    SL_RECORD(job, "route.device_bytes", route->device_bytes);
}

static void begin(sl_job *job) {
    sl_cuda_state *state = job->backend_state = sl_pool_array(job->pool, 1, sizeof *state);
    state->job = job;
    // Free memory may have gone since the plan, and the sizes of ragged pieces are only known now.
    sl_error reason;
    if (!choose_route(state, &reason)) {
        sl_job_stop(job, SL_SKIPPED, "%s", reason.text);
        return;
    }
    report_route(job, &state->route);
    sl_state_open(state);
    sl_cuda_trace(&job->call, false);
}

static double watts(sl_job *job, double seconds) {
    sl_cuda_state *state = job->backend_state;
    return state->route.fits_whole && !state->cpu ? sl_round_trip_watts(state, seconds) : NAN;
}

static void end(sl_job *job) {
    sl_cuda_state *state = job->backend_state;
    if (job->timed && !job->failure.status)
        sl_nvml_warn(job, state->device);
    sl_cuda_report_launches(job);
    sl_cpu_share_free(state->cpu);
    sl_state_close(state);
    // A failed allocation or launch would otherwise be blamed on the next case.
    cudaGetLastError();
}

sl_backend sl_this_backend(void) {
    return (sl_backend){
        .on_device = true,
        .probe = probe,
        .plan = plan,
        .open = open_backend,
        .ceilings = sl_cuda_ceilings,
        .begin = begin,
        .sample = sl_cuda_sample,
        .watts = watts,
        .end = end,
        .profile = sl_cuda_profile,
    };
}
