// Measures this machine's limits, against which `peak_share` is taken. docs/sweeps.md says how.
#include "run/session.h"

#include "launch/launch.h"
#include "system/host.h"
#include "topology/topology.h"

#include <stdlib.h>

// A run with no case beyond these is over in moments, and is not made to wait for the slow measurements.
static const double SMALL_BYTES = 16e6, SMALL_FLOPS = 1e8;

// Back ends on the same hardware share one measurement, and so have the same ceilings.
typedef struct {
    const sl_backend_info *measurer;
    sl_request request;
    sl_strings names;
} measurement;
typedef SL_LIST(measurement) measurements;

static measurement measurement_for(const sl_backend_info *backend, const sl_backend_info *measurer) {
    measurement made = {measurer, sl_request_to(SL_MEASURE_CEILINGS)};
    made.request.threads = backend->processor == SL_ON_ONE_CORE ? 1 : sl_usable_cores();
    return made;
}

// A CPU's threads may share cores, which its worker cannot tell.
static void add_theoretical_peaks(sl_ceilings *found) {
    if (found->threads > 0)
        found->cores = fmin(found->threads, sl_this_topology()->physical_cores);
    found->f32_theoretical_gflops = found->cores * found->clock_ghz * found->f32_per_cycle;
    found->f64_theoretical_gflops = found->cores * found->clock_ghz * found->f64_per_cycle;
}

static bool measure(sl_pool *pool, const measurement *wanted, sl_ceilings_list *list, sl_error *error) {
    sl_ceilings found;
    if (!sl_ask_once(sl_worker_command(pool, "measure", wanted->measurer), wanted->request, SL_NO_TIMEOUT,
                     (sl_reply){pool, &sl_ceilings_schema, &found}, error))
        return sl_error_within(error, "the ceilings of %s could not be measured", wanted->measurer->name);
    add_theoretical_peaks(&found);
    bool any = false;
    for (const sl_member *member = sl_ceilings_schema.members; member->key; member++) {
        double *value = (double *)((char *)&found + member->offset);
        any |= !isnan(*value);
        if (!sl_ends_with(member->key, "_bytes"))
            *value = sl_rounded(*value, 5);
    }
    SL_FOR_STRING (name, any ? wanted->names : (sl_strings){0}) {
        found.name = name;
        *SL_ADD(pool, list) = found;
    }
    return true;
}

bool sl_measure_backend(sl_pool *pool, const sl_backend_info *backend, sl_ceilings_list *list,
                        sl_error *error) {
    measurement all = measurement_for(backend, sl_measurer_of(backend));
    all.request.wanted = (sl_wanted_ceilings){true, true, true, true};
    sl_strings_add(pool, &all.names, backend->name);
    return backend->uses_mpirun || measure(pool, &all, list, error);
}

// The first device of a back end goes under its name alone.
static const char *name_for(sl_pool *pool, sl_values *first_devices, const sl_case *c) {
    const char *backend = c->backend->name, *device = sl_or(c->plan.device, "");
    if (!sl_values_text(*first_devices, backend))
        sl_values_set(pool, first_devices, backend, sl_text_value(device));
    return sl_same(sl_values_text(*first_devices, backend), device)
               ? backend
               : sl_pool_format(pool, "%s:%ld", backend, strtol(device, NULL, 10));
}

static measurement *find_or_add(sl_pool *pool, measurements *all, const sl_case *c) {
    measurement own = measurement_for(c->backend, c->plan.measurer ? sl_backend_named(c->plan.measurer)
                                                                   : sl_measurer_of(c->backend));
    own.request.device = own.measurer == c->backend ? sl_axis_text(c, "device") : NULL;
    SL_FOR_EACH (each, *all)
        if (each->measurer == own.measurer && each->request.threads == own.request.threads &&
            sl_same(sl_or(each->request.device, ""), sl_or(own.request.device, "")))
            return each;
    *SL_ADD(pool, all) = own;
    return &all->at[all->count - 1];
}

void sl_measure_ceilings(sl_plan *plan) {
    measurements all = {0};
    sl_values first_devices = {0};
    SL_FOR_EACH (c, plan->cases) {
        if (!c->plan.arithmetic)
            continue;
        c->plan.ceilings = name_for(plan->pool, &first_devices, c);
        // A run that is resumed keeps those that its earlier rows had.
        if (sl_ceilings_for(plan, c)->name)
            continue;
        measurement *own = find_or_add(plan->pool, &all, c);
        sl_strings_add_once(plan->pool, &own->names, c->plan.ceilings);
        own->request.wanted.f32 |= sl_same(c->plan.arithmetic, "f32");
        own->request.wanted.f64 |= sl_same(c->plan.arithmetic, "f64");
        own->request.wanted.tensor |= sl_same(c->plan.arithmetic, "tensor");
        own->request.wanted.slow |= c->plan.data_bytes >= SMALL_BYTES || c->plan.flops >= SMALL_FLOPS;
    }
    sl_error error;
    SL_FOR_EACH (each, all)
        if (!measure(plan->pool, each, &plan->ceilings, &error) && error.status != SL_EXIT_INTERRUPTED)
            sl_plan_warn(plan, "%s. Those rows have no peak_share; --resume tries again", error.text);
}
