// From a spec's `sources` to the description of its algorithm, and to the modules of its cases.
#include "compile/sources.h"

#include "compile/build_context.h"
#include "launch/launch.h"
#include "record/reserved.h"
#include "record/run.h"
#include "system/files.h"
#include "system/process.h"
#include "system/progress.h"

#include <string.h>

static bool can_go_on(const sl_build_context *context, sl_error *error) {
    if (context->cache.error.status)
        *error = context->cache.error;
    return !context->cache.error.status && SL_ALL(swept, context->swept, can_go_on(*swept, error));
}

static void show_diagnostics(sl_fault fault) {
    if (fault.diagnostics && *fault.diagnostics)
        sl_say("%s", fault.diagnostics);
}

static bool refuse(sl_pool *pool, const sl_source *source, sl_error *error) {
    const char *text = sl_fault_text(pool, source, source->fault);
    return source->fault.skips ? sl_failure(error, "%s", text) : sl_bad_input(error, "%s", text);
}

// Also decides whose the algorithm is. The user's takes a name of ours that is not reserved, even if its file
// is broken, and then everything is compiled again without our headers.
static bool compile_all(sl_build_context *context, sl_plan *plan, sl_error *error) {
    if (!sl_find_sources(context, error))
        return false;
    sl_compile_sources(context);
    const char *name = context->spec.algorithm;
    SL_FOR_EACH (source, context->sources) {
        if (source->role == SL_ALGORITHM_FILE && !context->ours && !context->algorithm)
            context->algorithm = source;
        if (source->role != SL_ALGORITHM_FILE || !context->ours || sl_is_reserved_name(name, NULL))
            continue;
        sl_inspect_source(context, source);
        const char *defined = source->algorithm;
        if (!defined || sl_same_name(defined, name) || sl_same_name(defined, context->ours)) {
            sl_plan_warn(plan,
                         "%s defines the algorithm %s, so speedlab's algorithm of that name is left out; to "
                         "have both, choose another name for yours",
                         source->shown, name);
            context->ours = NULL;
            return compile_all(context, plan, error);
        }
    }
    return can_go_on(context, error);
}

static bool describe_users_algorithm(sl_build_context *context, sl_plan *plan, sl_error *error) {
    sl_modules modules = sl_inspect_source(context, context->algorithm);
    if (!can_go_on(context, error))
        return false;
    if (!context->algorithm->fault.reason)
        return sl_catalog_describe(plan->pool, context->spec.algorithm, modules, &plan->algorithm, error);
    SL_FOR_EACH (source, context->sources)
        show_diagnostics(source->fault);
    return refuse(plan->pool, context->algorithm, error);
}

#define FOR_A_PROGRAM                                                                                        \
    "has a main; to time a whole program, use `speedlab time`, or a spec with \"build\" and \"command\""

static const sl_source *first_program(const sl_build_context *context) {
    return SL_FIND(each, context->sources, each->role == SL_HELPER && sl_has_main(each));
}

// A file that handles a call and registers nothing is a variant that lacks its last line.
static void report_idle_helper(sl_source *helper, sl_plan *plan) {
    const char *remedy = "has no SL_VARIANT, and no other file calls it; end it with SL_VARIANT(.run = ...)";
    if (sl_mentions(helper->text, "sl_call"))
        helper->fault.reason = remedy;
    else
        sl_plan_warn(plan, "%s %s", helper->shown, sl_has_main(helper) ? FOR_A_PROGRAM : remedy);
}

static void report_idle_script(const sl_build_context *context, const sl_source *script, sl_plan *plan) {
    if (!SL_ANY(other, context->sources, other != script && sl_strings_have(other->inputs, script->path)))
        sl_plan_warn(plan, "%s has no @speedlab.variant, and is not run unless another file imports it",
                     script->shown);
}

static bool is_broken_helper(const sl_source *source) {
    return source->role == SL_HELPER && source->fault.diagnostics;
}

// With nothing of the user's left to run, the run would only mislead.
static bool add_all_variants(sl_build_context *context, sl_plan *plan, sl_error *error) {
    const sl_source *cause = NULL;
    bool any_sound = false;
    SL_FOR_EACH (source, context->sources) {
        if (source->role == SL_HELPER && source->language == SL_PYTHON)
            report_idle_script(context, source, plan);
        else if (source->role == SL_HELPER && !source->called && !source->fault.reason)
            report_idle_helper(source, plan);
        if (source->role == SL_HELPER && (!source->fault.reason || source->fault.skips))
            continue;
        sl_add_variants(context, source, plan);
        if (!source->fault.reason || source->fault.skips) {
            any_sound = any_sound || source->variants.count;
            continue;
        }
        show_diagnostics(source->fault);
        // A broken helper is the cause of what it does to the files that need it.
        if (!cause || (is_broken_helper(source) && !is_broken_helper(cause)))
            cause = source;
    }
    if (!any_sound && !cause && first_program(context))
        return sl_bad_input(error, "no file has a variant, and %s " FOR_A_PROGRAM,
                            first_program(context)->shown);
    if (!any_sound && !cause)
        return sl_bad_input(
            error, "no file has a variant; end one with SL_VARIANT(.run = ...), as the file "
                   "that `speedlab new` writes does, or put @speedlab.variant before a Python function");
    return can_go_on(context, error) && (any_sound || refuse(plan->pool, cause, error));
}

// The record says what was compiled, and how; and --resume knows by the digest that it has changed.
static void record_sources(const sl_build_context *context, sl_plan *plan) {
    sl_pool *pool = context->pool;
    sl_algorithm_info *algorithm = &plan->algorithm;
    sl_strings all =
        SL_STRINGS(sl_or(algorithm->build, ""), sl_strings_join(pool, context->spec.cflags, " ", " "),
                   sl_strings_join(pool, context->spec.libs, " ", " "));
    SL_FOR_EACH (source, context->sources) {
        sl_source_info info = {source->shown, sl_pool_copy(pool, sl_show_hash(sl_inputs_digest(source)).text),
                               sl_show_compiler(pool, NULL, source->language)};
        *SL_ADD(pool, &algorithm->sources) = info;
        if (source->flags)
            sl_values_set(pool, &plan->source_flags, source->shown, sl_text_value(source->flags));
        SL_APPEND(pool, &all, info.digest, info.compiler, source->flags, sl_show_hash(source->headers).text);
    }
    const char *text = sl_strings_join(pool, all, "\n", "\n");
    algorithm->build = sl_pool_copy(pool, sl_show_hash(sl_hash(0, text, strlen(text))).text);
}

// `error` says at first why the algorithm is none of ours, if it is not.
static bool find_algorithm(sl_build_context *context, sl_plan *plan, sl_error *error) {
    if (!compile_all(context, plan, error))
        return sl_error_within(error, "sources");
    if (context->algorithm)
        return describe_users_algorithm(context, plan, error);
    if (context->ours || error->status != SL_EXIT_BAD_INPUT)
        return context->ours != NULL;
    if (first_program(context))
        return sl_bad_input(error, "%s. %s " FOR_A_PROGRAM, error->text, first_program(context)->shown);
    return sl_bad_input(error,
                        "%s. For an algorithm of your own, a file of \"sources\" needs SL_ALGORITHM(...), as "
                        "`speedlab new` writes it",
                        error->text);
}

static bool add_users_variants(sl_build_context *context, sl_plan *plan, sl_error *error) {
    if (!can_go_on(context, error) || !add_all_variants(context, plan, error))
        return false;
    record_sources(context, plan);
    SL_FOR_EACH (each, plan->algorithm.variants)
        if (each->source && !sl_any_selects(context->spec.backends, each->name))
            sl_plan_warn(plan, "%s is %s, which \"backends\" leaves out; add it there", each->source,
                         each->name);
    return true;
}

static bool check_define(const sl_build_context *context, const char *name, sl_plan *plan, sl_error *error) {
    bool is_taken = SL_ANY(param, plan->algorithm.params, sl_same(param->name, name)) ||
                    SL_ANY(outcome, plan->algorithm.outcomes, sl_same(outcome->name, name));
    if (sl_is_reserved_column(name) || (is_taken && !sl_is_later_name(plan->algorithm.name, name)))
        return sl_bad_input(error, "defines: \"%s\" is a column of results.csv; write the macro in capitals",
                            name);
    if (!SL_ANY(source, context->sources, sl_strings_have(source->defines, name)))
        sl_plan_warn(plan,
                     "defines: %s has no effect, because no file of \"sources\" uses it; see its spelling",
                     name);
    return true;
}

sl_build_context *sl_describe_spec(sl_plan *plan, sl_spec *spec, sl_error *error) {
    sl_build_context *context = sl_pool_array(plan->pool, 1, sizeof *context);
    const sl_build_settings *settings = &context->spec;
    if (!sl_read_build_settings(plan->pool, spec, &context->spec, error))
        return NULL;
    context->pool = plan->pool;
    context->root = sl_pool_keep(plan->pool, sl_own_path(""));
    context->cache = sl_new_cache(plan->pool, settings->folder);
    if (sl_catalog_describe(plan->pool, settings->algorithm, (sl_modules){0}, &plan->algorithm, error))
        context->ours = plan->algorithm.name;
    sl_toolchains toolchains;
    if ((settings->sources.count ? !find_algorithm(context, plan, error) : !context->ours) ||
        !sl_spec_set_deferred(spec, &plan->algorithm, error) || !sl_read_toolchains(spec, &toolchains, error))
        return NULL;
    if (!settings->sources.count && !toolchains.count && (settings->cflags.count || settings->libs.count))
        sl_plan_warn(plan, "\"cflags\" and \"libs\" have no effect without \"sources\" or \"toolchains\"; "
                           "speedlab's own variants take their flags from make");
    sl_inspect_variants(context, plan->algorithm.variants);
    sl_try_toolchains(context, toolchains, plan->algorithm.variants);
    if (settings->sources.count && !add_users_variants(context, plan, error))
        return NULL;
    sl_offer_toolchains(context, plan);
    bool checked = SL_ALL(define, settings->defines, check_define(context, define->name, plan, error));
    return checked ? context : NULL;
}

// The broken file, if any, among those that a variant borrows from. Without it, a variant of ours that has
// its name might run in its place.
static const sl_source *broken_lender(const sl_build_context *context, const char *name) {
    const sl_source *source = sl_source_of(context, name);
    if (!source || source->fault.reason)
        return source;
    return broken_lender(context, sl_variant_named(source->variants, name)->borrows);
}

static bool needs_building(sl_build_context *usual, const sl_case *c) {
    return sl_source_of(sl_context_for(usual, c), c->name) != NULL;
}

static sl_fault build_case(sl_build_context *usual, sl_case *c) {
    sl_build_context *context = sl_context_for(usual, c);
    sl_source *source = sl_source_of(context, c->name);
    const sl_source *lender = broken_lender(context, c->name);
    sl_fault fault = source->fault;
    if (lender && lender != source && !fault.skips)
        fault = SL_SKIP(context->pool, "borrows from %s, which cannot be used", lender->shown);
    if (!fault.reason)
        c->modules = sl_build_modules(context, source, c, &fault);
    if (fault.skips && context->toolchain) // one reason for all its rows, whatever their files
        c->plan.skip = fault.reason;
    else if (fault.reason)
        *(fault.skips ? &c->plan.skip : &c->plan.failure) = sl_fault_text(context->pool, source, fault);
    return lender ? (sl_fault){0} : fault; // only a new one is to be shown
}

static void build_at(void *any_context, size_t index) {
    sl_build_context *context = any_context;
    build_case(context, &context->builds.at[index]);
}

static size_t build_number(sl_map *numbers, const sl_case *c) {
    sl_word key =
        sl_word_of("%s %d", sl_case_digest(c, "backend,variant,defines,toolchain").text, sl_case_is_f64(c));
    return sl_map_number(numbers, key.text);
}

bool sl_build_cases(sl_build_context *context, sl_plan *plan, sl_error *error) {
    sl_map *numbers = sl_pool_map(plan->pool);
    context->builds.count = 0; // a search builds several plans
    SL_FOR_EACH (c, plan->cases)
        if (needs_building(context, c) && build_number(numbers, c) == context->builds.count)
            *SL_ADD(plan->pool, &context->builds) = *c;
    sl_process_prefetch(context->builds.count, build_at, context);
    SL_FOR_EACH (c, context->builds) {
        sl_fault fault = build_case(context, c);
        if (!can_go_on(context, error))
            return false;
        show_diagnostics(fault);
    }
    SL_FOR_EACH (c, plan->cases)
        if (needs_building(context, c)) {
            const sl_case *built = &context->builds.at[build_number(numbers, c)];
            c->modules = built->modules;
            c->plan = built->plan;
        }
    sl_record_toolchains(context, plan);
    return true;
}
