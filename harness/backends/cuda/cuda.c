// The CUDA back end: what it admits, and what it arranges around a job's samples.
#include "backends/cuda/ceilings.h"
#include "backends/cuda/clock.h"
#include "backends/cuda/crew.h"
#include "backends/cuda/device.h"
#include "backends/cuda/launches.h"
#include "backends/cuda/nvml.h"
#include "backends/cuda/partner.h"
#include "backends/cuda/sample.h"
#include "backends/cuda/trip.h"
#include "backends/host/devices.h"
#include "base/memory.h"
#include "base/shape.h"

#include <stdlib.h>

static bool probe(cJSON *facts, sl_error *reason) {
    if (!sl_cuda_probe(facts, reason))
        return false;
    sl_nvml_add_facts(facts);
    return true;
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

// Chooses the device, the route and the partner, for planning and again for measuring.
static bool arrange(sl_gear *gear, sl_error *reason) {
    sl_job *job = gear->job;
    gear->device = sl_cuda_select_for(job->point, reason);
    if (gear->device < 0 || !can_launch(job, reason))
        return false;
    sl_name_device(job, sl_cuda_devices(), gear->device);
    size_t free_bytes = 0, all_bytes = 0;
    cudaMemGetInfo(&free_bytes, &all_bytes);
    if (!sl_route_plan(job, (double)free_bytes, &gear->route, reason))
        return false;
    if (gear->route.rows == job->call.rows)
        return true;
    gear->partner = sl_partner_find(job, &gear->route, reason);
    return gear->partner != NULL;
}

static bool admit(sl_job *job, double *host_bytes, sl_error *reason) {
    sl_gear gear = {.job = job};
    bool admitted = arrange(&gear, reason);
    sl_partner_free(gear.partner);
    *host_bytes += (double)sl_staging_threads(job, &gear.route) * SL_CREW_BYTES_EACH +
                   (gear.route.transfer == SL_MANAGED ? gear.route.data_bytes : 0);
    return admitted;
}

static bool open_backend(sl_error *error) {
    return sl_cuda_select(0, error);
}

static void do_nothing(sl_call *call) {
    (void)call;
}

static void report_route(sl_job *job, const sl_route *route) {
    cJSON *facts = sl_object_at(job->remarks, "route");
    int64_t panels = route->slots && route->columns ? sl_divide_up(route->columns, route->panel_columns) : 1;
    int64_t pieces = route->slots ? sl_divide_up(route->rows, route->piece_rows) : 1;
    sl_set_number(facts, "pieces", (double)(panels * pieces));
    sl_set_number(facts, "panels", (double)panels);
    sl_set_number(facts, "device_bytes", route->device_bytes);
}

static void begin(sl_job *job) {
    sl_gear *gear = job->backend_state = sl_allocate(1, sizeof *gear);
    gear->job = job;
    // Free memory may have gone since the plan, and the sizes of ragged pieces are only known now.
    job->unsupported = !arrange(gear, &job->failure);
    if (job->unsupported)
        return;
    report_route(job, &gear->route);
    sl_gear_unpack(gear);
    // Creating the clock's events is no cost of the first call.
    sl_call idle = {.job = job, .stream = sl_cuda_stream()};
    sl_cuda_time(&idle, do_nothing, 1, false);
}

static double watts(sl_job *job, double seconds) {
    sl_gear *gear = job->backend_state;
    return gear->route.fits_whole && !gear->partner ? sl_trip_watts(gear, seconds) : NAN;
}

static void end(sl_job *job) {
    sl_gear *gear = job->backend_state;
    if (job->timed && !job->failure.status)
        sl_nvml_warn(job, gear->device);
    sl_cuda_report_launches(job);
    sl_partner_free(gear->partner);
    sl_gear_pack(gear);
    free(gear);
    job->backend_state = NULL;
    // A failed allocation or launch would otherwise be laid at the next case's door.
    cudaGetLastError();
}

const sl_backend sl_this_backend = {
    .on_device = true,
    .probe = probe,
    .admit = admit,
    .open = open_backend,
    .ceilings = sl_cuda_ceilings,
    .begin = begin,
    .sample = sl_cuda_sample,
    .watts = watts,
    .end = end,
};
