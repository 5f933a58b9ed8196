// Continues a stored run.
#include "record/run.h"

#define REMEDY "leave out --resume to start afresh, or give another --out"

static const char *const MEASURING_KEYS = "iterations,warmup,rounds,seed,cache,cold";

// A default that is spelled out is still the default.
static const char *shown(const char *key, const char *value) {
    static const char *const defaults =
        "iterations=auto,warmup=auto,rounds=auto,seed=1,cache=[\"warm\"],cold=false";
    return !*value || sl_in_list(sl_word_of("%s=%s", key, value).text, defaults) ? "the default" : value;
}

static bool agree(const char *what, sl_difference each, sl_error *error) {
    const char *was = shown(each.key, each.was), *is = shown(each.key, each.is);
    return sl_same(was, is) ||
           sl_bad_input(error,
                        "cannot resume, because the stored run had %s (%s was %s, and is now %s); " REMEDY,
                        what, each.key, was, is);
}

// In these comma-separated members of two structs.
static bool agree_in(const char *keys, const char *what, const sl_schema *schema, const void *was,
                     const void *is, sl_error *error) {
    SL_LOCAL_POOL(pool);
    SL_FOR_EACH (each, sl_schema_differences(pool, schema, was, is))
        if (sl_in_list(each->key, keys) && !agree(what, *each, error))
            return false;
    return true;
}

static double most_cores(const sl_plan *plan) {
    double most = 0;
    SL_FOR_EACH (c, plan->cases)
        most = fmax(most, sl_case_cores(c));
    return most;
}

static bool uses_ranks(const sl_plan *plan) {
    SL_FOR_EACH (c, plan->cases)
        if (sl_has_axis(c, "ranks"))
            return true;
    return false;
}

static bool same_hardware(const sl_plan *was, const sl_plan *is, sl_error *error) {
    // Without hwloc, as in speedlab 1.0, every Arm CPU has this name.
    bool unnamed = sl_same(was->machine.cpu, "aarch64");
    if (!agree_in(unnamed ? "vectors" : "cpu,vectors", "other hardware", &sl_machine_schema, &was->machine,
                  &is->machine, error))
        return false;
    sl_differences devices = sl_device_differences(is->pool, was, is);
    if (devices.count)
        return agree("another GPU", *devices.at, error);
    // Threads and ranks default to the cores, so with other cores the same spec means other cases. Cases that
    // fit both machines are the same on both.
    return fmax(most_cores(was), most_cores(is)) <=
               fmin(was->machine.usable_cores, is->machine.usable_cores) ||
           agree_in("usable_cores", "other hardware for its threads or ranks", &sl_machine_schema,
                    &was->machine, &is->machine, error);
}

static bool same_allocation(const sl_plan *was, const sl_plan *is, sl_error *error) {
    // A variant's default for ranks follows the job's allocation, or the number of GPUs.
    SL_FOR_STRING (name, is->spec.ranks.count ? (sl_strings){0} : is->variants) {
        const sl_variant_info *stored = sl_variant_named(was->algorithm.variants, name);
        if (stored && sl_strings_have(was->variants, name) &&
            !agree_in("ranks", "another allocation", &sl_variant_schema, stored,
                      sl_variant_named(is->algorithm.variants, name), error))
            return false;
    }
    // The same ranks take another time when they are spread over the hosts in another way.
    return !uses_ranks(was) || !uses_ranks(is) ||
           (agree_in("count", "another number of hosts", &sl_hosts_schema, &was->hosts, &is->hosts, error) &&
            (is->hosts.count == 1 || agree_in("first_slots", "another allocation", &sl_hosts_schema,
                                              &was->hosts, &is->hosts, error)));
}

// Which GPU a job is given differs from node to node, and each case names its own threads.
static bool same_environment(const sl_plan *was, const sl_plan *is, sl_error *error) {
    SL_FOR_EACH (each, sl_schema_differences(is->pool, &sl_as_values, &was->machine.environment,
                                             &is->machine.environment))
        if (!sl_in_list(each->key, "CUDA_VISIBLE_DEVICES,OMP_NUM_THREADS") &&
            !agree("another environment", *each, error))
            return false;
    return true;
}

static bool same_files(const sl_run *stored, const sl_plan *plan, sl_error *error) {
    const char *file = sl_file_difference(stored, plan).key;
    return !file ||
           sl_bad_input(error, "cannot resume, because %s has changed since the stored run read it; " REMEDY,
                        file);
}

// Rounds of different days are no pairs, so a run over revisions takes no further ones.
static bool same_revisions(const sl_plan *was, const sl_plan *is, sl_error *error) {
    for (size_t i = 0; i < was->revisions.count && i < is->revisions.count; i++)
        if (!agree_in("commit,name", "another revision", &sl_revision_schema, &was->revisions.at[i],
                      &is->revisions.at[i], error))
            return false;
    return agree("other revisions",
                 (sl_difference){"their number", sl_word_of("%zu", was->revisions.count).text,
                                 sl_word_of("%zu", is->revisions.count).text},
                 error);
}

static bool same_conditions(const sl_run *stored, const sl_plan *is, sl_error *error) {
    const sl_plan *was = stored->plan;
    sl_difference untimed = {"untimed", was->untimed ? "true" : "false", is->untimed ? "true" : "false"};
    sl_difference toolchain = sl_toolchain_difference(stored, is);
    return agree_in("name", "another algorithm", &sl_algorithm_schema, &was->algorithm, &is->algorithm,
                    error) &&
           same_revisions(was, is, error) &&
           agree_in("build", "another build", &sl_algorithm_schema, &was->algorithm, &is->algorithm, error) &&
           (!toolchain.key || agree("another toolchain", toolchain, error)) &&
           same_hardware(was, is, error) && same_allocation(was, is, error) &&
           same_environment(was, is, error) && agree("other settings", untimed, error) &&
           same_files(stored, is, error) &&
           agree_in(MEASURING_KEYS, "other measuring settings", &sl_experiment_schema, &was->spec, &is->spec,
                    error);
}

static bool join_cases(sl_plan *joined, const sl_run *stored, const sl_plan *plan, sl_error *error) {
    size_t count = stored->plan->cases.count;
    joined->cases = (sl_cases){sl_pool_array(plan->pool, count, sizeof(sl_case)), count};
    for (size_t i = 0; i < count; i++)
        joined->cases.at[i] = stored->plan->cases.at[i];
    SL_FOR_EACH (c, plan->cases) {
        const sl_result *result = sl_run_find(stored, c->id);
        if (result && sl_result_is_ok(result) &&
            !agree_in(MEASURING_KEYS, "other measuring settings", &sl_measuring_schema,
                      &result->subject->measure, &c->measure, error))
            return false;
        *(result ? &joined->cases.at[result - stored->results.at] : SL_ADD(plan->pool, &joined->cases)) = *c;
    }
    joined->first_cases = stored->plan->first_cases;
    if (joined->first_cases < 0 && joined->cases.count > stored->results.count)
        joined->first_cases = (int)stored->results.count;
    return true;
}

// What the stored run knew of a back end that the plan lacks still holds for its rows.
static sl_probes join_probes(const sl_plan *was, const sl_plan *is) {
    sl_probes probes = {0};
    SL_FOR_EACH (probe, is->backends) {
        const sl_probe *stored = sl_probe_of(was->backends, probe->backend);
        *SL_ADD(is->pool, &probes) = probe->available || !stored->backend ? *probe : *stored;
    }
    SL_FOR_EACH (probe, was->backends)
        if (!sl_probe_of(probes, probe->backend)->backend)
            *SL_ADD(is->pool, &probes) = *probe;
    return probes;
}

sl_run *sl_resumed_run(const sl_run *stored, const sl_plan *plan, sl_error *error) {
    const sl_plan *was = stored->plan;
    if (was->parts.count && !was->part) {
        sl_bad_input(
            error,
            "%s: cannot resume a run that was joined from parts; submit their jobs again, or add --part",
            stored->folder);
        return NULL;
    }
    sl_plan *joined = sl_empty_plan(plan->pool);
    *joined = *plan;
    if (!same_conditions(stored, plan, error) || !join_cases(joined, stored, plan, error)) {
        sl_error_within(error, "%s", stored->folder);
        return NULL;
    }
    joined->created = was->created;
    joined->profiled |= was->profiled;
    if (SL_ANY(result, stored->results, sl_result_is_ok(result)))
        joined->build_sources = was->build_sources; // without what a build has written since
    joined->hosts = uses_ranks(plan) ? plan->hosts : was->hosts;
    joined->backends = join_probes(was, plan);
    joined->ceilings = was->ceilings;
    joined->toolchains = (sl_toolchain_infos){0};
    SL_FOR_EACH (toolchain, plan->toolchains)
        sl_merge_toolchain(plan->pool, &joined->toolchains, toolchain);
    SL_FOR_EACH (toolchain, was->toolchains)
        if (sl_toolchain_has_times(stored, toolchain->name))
            sl_merge_toolchain(plan->pool, &joined->toolchains, toolchain);
    joined->variants = joined->warnings = (sl_strings){0};
    sl_strings_merge(plan->pool, &joined->variants, was->variants);
    sl_strings_merge(plan->pool, &joined->variants, plan->variants);
    sl_strings_merge(plan->pool, &joined->warnings, plan->warnings);
    sl_choose_columns(joined, false);
    sl_run *run = sl_run_new(joined, stored->folder);
    for (size_t i = 0; i < stored->results.count; i++) {
        run->results.at[i].rounds = stored->results.at[i].rounds;
        run->results.at[i].faults = stored->results.at[i].faults;
        run->results.at[i].profile = stored->results.at[i].profile;
    }
    return run;
}
