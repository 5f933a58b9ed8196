// From targets to plans.
#include "driver/driver.h"

#include "compile/sources.h"
#include "launch/launch.h"
#include "plan/revisions.h"
#include "record/reserved.h"
#include "system/files.h"
#include "system/progress.h"

#include <string.h>

static sl_spec *read_target(sl_pool *pool, const char *target, sl_error *error) {
    bool is_file =
        sl_same(target, "-") || strpbrk(target, "/.") || (sl_exists(target) && !sl_is_folder(target));
    return is_file ? sl_spec_read(pool, target, error) : sl_spec_for_algorithm(pool, target, error);
}

sl_spec *sl_load_target(sl_pool *pool, const char *target, sl_strings assignments, sl_error *error) {
    sl_spec *spec = read_target(pool, target, error);
    return spec && sl_spec_set(spec, assignments, error) ? spec : NULL;
}

const char *sl_built_in_algorithm(sl_pool *pool, const char *name) {
    sl_algorithm_info algorithm;
    sl_error unknown; // is an answer here
    return sl_catalog_describe(pool, name, (sl_modules){0}, &algorithm, &unknown) ? algorithm.name : NULL;
}

// A folder stands for its specs, but a reserved algorithm's bare name means the algorithm in any working
// folder.
static bool add_target(sl_pool *pool, sl_strings *specs, const char *target, sl_error *error) {
    if (strchr(target, '=') && !sl_exists(target) && !sl_ends_with(target, ".json"))
        return sl_bad_input(error, "%s is no spec or algorithm; to set a value, write --set %s", target,
                            sl_shell_word(pool, target));
    sl_strings paths = {0};
    SL_FOR_STRING (name, sl_names_in(pool, target))
        if (sl_ends_with(name, ".json") && !sl_same(name, "run.json"))
            sl_strings_add(pool, &paths, sl_path_in(pool, target, name));
    bool bare = !strpbrk(target, "/.");
    if (!paths.count && sl_is_folder(target) && !bare)
        return sl_bad_input(error, "the folder %s holds no spec (*.json)", target);
    const char *file = sl_pool_format(pool, "%s.json", target);
    bool lacks_ending = !paths.count && (sl_is_folder(target) || !sl_exists(target)) && sl_exists(file);
    bool is_ours = bare && (paths.count || lacks_ending) && sl_built_in_algorithm(pool, target);
    if (lacks_ending && !is_ours)
        return sl_bad_input(error, "there is no algorithm or spec \"%s\"; did you mean %s?", target, file);
    if (is_ours && paths.count && sl_is_reserved_name(target, NULL)) {
        sl_warning("%s is taken as speedlab's algorithm; for the specs in the folder, write ./%s", target,
                   target);
        paths.count = 0;
    } else if (is_ours && paths.count) {
        sl_warning(
            "%s is taken as your folder; for speedlab's algorithm of that name, run from another folder",
            target);
    }
    sl_strings_merge(pool, specs, paths.count ? paths : SL_STRINGS(target));
    return true;
}

const char *sl_one_target(sl_pool *pool, const char *target, sl_error *error) {
    sl_strings specs = {0};
    if (add_target(pool, &specs, target, error) && specs.count > 1)
        sl_bad_input(error, "the folder %s holds several specs; name one, such as %s", target, specs.at[0]);
    return specs.count == 1 ? specs.at[0] : NULL;
}

const sl_algorithm_info *sl_describe_target(sl_pool *pool, const char *target, sl_strings assignments,
                                            sl_error *error) {
    sl_plan *plan = sl_empty_plan(pool);
    sl_spec *spec = sl_load_target(pool, target, assignments, error);
    if (spec && sl_spec_is_program(spec)) {
        sl_bad_input(error, "%s has a command, not an algorithm; `speedlab run --dry-run` lists its cases",
                     target);
        return NULL;
    }
    bool described = spec && sl_describe_spec(plan, spec, error);
    sl_print_warnings(plan->warnings);
    return described ? &plan->algorithm : NULL;
}

// A file that is no spec, after an algorithm that reads files, was most likely meant as its input.
static void suggest_inputs(const sl_plan *before, const char *target, sl_error *error) {
    if (before->algorithm.max_inputs < 1 || sl_ends_with(target, ".json"))
        return;
    const char *word = sl_shell_word(before->pool, target), *name = before->algorithm.name;
    sl_bad_input(error,
                 "%s is no spec; to time %s on it, write --set inputs=%s, and for the result alone, "
                 "`speedlab apply %s %s`. As a spec: %s",
                 target, name, word, name, word, error->text);
}

static bool plan_all(sl_pool *pool, sl_strings targets, const sl_run_options *options, sl_plans *plans,
                     sl_error *error) {
    sl_strings specs = {0};
    sl_variants variants = {0};
    if (options->commands)
        SL_APPEND(pool, &specs, "time");
    else if (!SL_ALL(target, targets, add_target(pool, &specs, *target, error)))
        return false;
    sl_part *part = options->part ? sl_pool_array(pool, 1, sizeof *part) : NULL;
    if (part && !sl_parse_part(options->part, part, error))
        return sl_error_within(error, "--part");
    SL_FOR_STRING (target, specs) {
        sl_spec *spec =
            options->commands ? sl_spec_for_commands(pool, targets, error) : read_target(pool, target, error);
        if (spec) {
            spec->part = part;
            spec->in_parts = options->in_parts;
        }
        if (!spec && plans->count)
            suggest_inputs(plans->at[plans->count - 1], target, error);
        sl_plan *plan = spec && sl_spec_set(spec, options->set, error)
                            ? sl_make_whole_plan(spec, options->only, options->check, error)
                            : NULL;
        if (!plan)
            return false;
        *SL_ADD(pool, plans) = plan;
        SL_FOR_EACH (variant, plan->algorithm.variants)
            *SL_ADD(pool, &variants) = *variant;
    }
    SL_FOR_STRING (selector, options->only)
        if (SL_ANY(plan, *plans, sl_toolchain_named((*plan)->toolchains, selector)) &&
            !sl_check_selector(selector, variants, error))
            return sl_bad_input(error, "--only picks variants; for a toolchain, write --set toolchains=%s",
                                sl_shell_word(pool, selector));
    return sl_check_selectors(options->only, variants, "--only", error) &&
           sl_check_selectors(options->require, variants, "--require", error);
}

sl_plans sl_plan_targets(sl_pool *pool, sl_strings targets, const sl_run_options *options, sl_error *error) {
    sl_plans all = {0}, with_cases = {0};
    if (!plan_all(pool, targets, options, &all, error))
        return with_cases;
    SL_FOR_VALUE (plan, all)
        if (plan->cases.count)
            *SL_ADD(pool, &with_cases) = plan;
        else
            sl_print_warnings(plan->warnings);
    if (all.count && !with_cases.count)
        sl_no_case_left(all.at[all.count - 1], options->only, error);
    return with_cases;
}
