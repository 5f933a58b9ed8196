// A plan, and its form in JSON.
#include "model/plan.h"

sl_plan *sl_empty_plan(sl_pool *pool) {
    sl_plan *plan = sl_pool_array(pool, 1, sizeof *plan);
    sl_schema_clear(&sl_plan_schema, plan);
    plan->pool = pool;
    return plan;
}

bool sl_has_algorithm(const sl_plan *plan) {
    return plan->algorithm.name != NULL;
}

// The order of the columns is the spec's, even where its `cases` meet the variants in another.
void sl_list_variants(sl_plan *plan) {
    sl_strings used = {0};
    SL_FOR_EACH (c, plan->cases)
        sl_strings_add_once(plan->pool, &used, c->name);
    SL_FOR_STRING (selector, plan->spec.backends)
        SL_FOR_EACH (variant, plan->algorithm.variants)
            if (sl_selects(selector, variant->name) && sl_strings_have(used, variant->name))
                sl_strings_add_once(plan->pool, &plan->variants, variant->name);
    sl_strings_merge(plan->pool, &plan->variants, used);
}

double sl_cores_at_hand(const sl_plan *plan, const sl_case *c) {
    return sl_has_axis(c, "ranks") && !isnan(plan->hosts.cores) ? plan->hosts.cores
                                                                : plan->machine.usable_cores;
}

void sl_add_series_settings(sl_pool *pool, sl_values *settings, const sl_plan *plan, const sl_case *c) {
    SL_FOR_EACH (column, plan->columns)
        if (column->role == SL_SERIES_AXIS && sl_case_get(c, column->origin, column->field).type)
            *SL_ADD(pool, settings) =
                (sl_named_value){column->field, sl_case_get(c, column->origin, column->field)};
}

const sl_ceilings *sl_ceilings_for(const sl_plan *plan, const sl_case *c) {
    return sl_ceilings_named(plan->ceilings, c->plan.ceilings ? c->plan.ceilings : c->backend->name);
}

const sl_toolchain_info *sl_toolchain_named(sl_toolchain_infos toolchains, const char *name) {
    return SL_FIND(toolchain, toolchains, sl_same(toolchain->name, name));
}

#define COMPILED(field) SL_MEMBER(sl_compiled_file, field, &sl_as_text)
const sl_schema sl_compiled_file_schema =
    SL_STRUCT_SCHEMA(sl_compiled_file, COMPILED(compiler), COMPILED(flags), COMPILED(libs), COMPILED(digest));
static const sl_schema TOOLCHAIN = SL_STRUCT_SCHEMA(
    sl_toolchain_info, SL_MEMBER(sl_toolchain_info, files, &sl_compiled_file_schema, SL_KEYED));

#define KEY(field) SL_MEMBER(sl_experiment, field, &sl_as_text)
const sl_schema sl_experiment_schema = SL_STRUCT_SCHEMA(
    sl_experiment, SL_MEMBER_AS("", sl_experiment, json, &sl_as_json),
    SL_MEMBER(sl_experiment, name, &sl_as_text, SL_REQUIRED), KEY(title), KEY(description), KEY(baseline),
    KEY(caption), KEY(font), KEY(width), KEY(decimal), KEY(hostfile),
    SL_MEMBER(sl_experiment, labels, &sl_as_values), SL_MEMBER(sl_experiment, derived, &sl_as_values),
    SL_MEMBER(sl_experiment, interval, &sl_as_flag),
    SL_MEMBER(sl_experiment, backends, &sl_as_text, SL_ARRAY),
    SL_MEMBER(sl_experiment, cflags, &sl_as_text, SL_ARRAY),
    SL_MEMBER(sl_experiment, size_per, &sl_as_text, SL_ARRAY),
    SL_MEMBER(sl_experiment, ranks, &sl_as_double, SL_ARRAY),
    SL_MEMBER(sl_experiment, timeout, &sl_as_double),
    SL_MEMBER(sl_experiment, step_threshold, &sl_as_double));

#define FACT(field) SL_MEMBER(sl_imported_file, field, &sl_as_text)
static const sl_schema IMPORTED = SL_STRUCT_SCHEMA(
    sl_imported_file, SL_MEMBER(sl_imported_file, file, &sl_as_text, SL_REQUIRED), FACT(tool), FACT(date),
    FACT(host), FACT(meaning), SL_MEMBER(sl_imported_file, fields, &sl_as_values));

#define ROW(...) SL_MEMBER(sl_plan, __VA_ARGS__)
const sl_schema sl_plan_schema = SL_STRUCT_SCHEMA(
    sl_plan, ROW(format, &sl_as_count), ROW(created, &sl_as_text), ROW(untimed, &sl_as_flag, SL_ALWAYS),
    ROW(compared, &sl_as_flag), ROW(profiled, &sl_as_flag),
    SL_MEMBER_AS("speedlab", sl_plan, build, &sl_build_schema, SL_ALWAYS), ROW(machine, &sl_machine_schema),
    ROW(warnings, &sl_as_text, SL_ARRAY | SL_ALWAYS), ROW(hosts, &sl_hosts_schema),
    ROW(algorithm, &sl_algorithm_schema, SL_REQUIRED), ROW(spec, &sl_experiment_schema, SL_REQUIRED),
    ROW(cases, &sl_case_schema, SL_ARRAY | SL_REQUIRED), ROW(backends, &sl_probe_schema, SL_KEYED),
    ROW(variants, &sl_as_text, SL_ARRAY), ROW(ceilings, &sl_ceilings_schema, SL_KEYED | SL_ALWAYS),
    ROW(first_cases, &sl_as_count), ROW(part, &sl_as_text), ROW(parts, &sl_as_text, SL_ARRAY),
    ROW(only, &sl_as_text, SL_ARRAY), ROW(source_flags, &sl_as_values), ROW(build_sources, &sl_as_values),
    ROW(toolchains, &TOOLCHAIN, SL_KEYED), ROW(git, &sl_work_tree_schema),
    ROW(revisions, &sl_revision_schema, SL_ARRAY), ROW(columns, &sl_column_schema, SL_ARRAY),
    ROW(users_columns, &sl_column_schema, SL_ARRAY), ROW(imported, &IMPORTED, SL_ARRAY));
