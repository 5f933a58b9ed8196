// The variants in a user's files.
#include "compile/build_context.h"
#include "compile/sources.h"

#include "launch/launch.h"
#include "record/reserved.h"
#include "system/files.h"
#include "system/progress.h"

#include <string.h>

SL_PRINTF(3) static void fail(sl_pool *pool, sl_source *source, const char *format, ...) {
    sl_error error;
    SL_SET_ERROR(&error, SL_EXIT_BAD_INPUT, format);
    source->fault = (sl_fault){sl_pool_copy(pool, error.text)};
}

static void check_contents(const sl_build_context *context, sl_source *source, const char *algorithm) {
    sl_pool *pool = context->pool;
    const char *defined = source->algorithm;
    if (defined && !sl_same_name(defined, algorithm))
        fail(pool, source, "defines the algorithm %s, but the spec's is %s; make the two agree", defined,
             algorithm);
    else if (defined && context->ours)
        fail(pool, source,
             "defines the algorithm %s, a name that speedlab has already; choose another for it and for the "
             "spec's \"algorithm\", or remove SL_ALGORITHM to add a variant to ours",
             defined);
    else if (defined && source != context->algorithm)
        fail(pool, source, "defines the algorithm %s a second time; keep one SL_ALGORITHM", defined);
    else if (!defined && !source->variants.count && source->language == SL_PYTHON)
        fail(pool, source, "declares no variant of %s when it is imported", algorithm);
    else if (!defined && !source->variants.count)
        fail(pool, source, "has no variant of %s; see the `.algorithm` in its SL_VARIANT", algorithm);
}

// A Python function is inspected with the names of its arguments as its `defines`, and "*" if it takes any.
static bool takes_define(const sl_variant_info *variant, const char *name) {
    return sl_strings_have(variant->defines, name) || sl_strings_have(variant->defines, "*");
}

sl_modules sl_inspect_source(sl_build_context *context, sl_source *source) {
    const char *algorithm = sl_or(context->ours, context->spec.algorithm);
    sl_modules modules =
        source->fault.reason ? (sl_modules){0} : sl_build_modules(context, source, NULL, &source->fault);
    sl_inspection found;
    sl_error error = {0};
    if (modules.count &&
        sl_catalog_inspect(context->pool, algorithm, modules, context->spec.timeout, &found, &error)) {
        source->algorithm = found.algorithm;
        source->variants = found.variants;
        sl_strings_merge(context->pool, &source->inputs, found.imports);
        SL_FOR_EACH (define, context->spec.defines)
            if (SL_ANY(variant, found.variants, takes_define(variant, define->name)))
                sl_strings_add_once(context->pool, &source->defines, define->name);
        if (found.lack)
            source->fault = SL_SKIP(context->pool, "%s", found.lack);
        else
            check_contents(context, source, algorithm);
    } else if (error.status == SL_EXIT_INTERRUPTED) {
        context->cache.error = error;
    } else if (error.status) {
        fail(context->pool, source, "%s%s", error.status == SL_EXIT_FAILED ? "while it was loaded: " : "",
             error.text);
    }
    return modules;
}

// What cannot be linked for want of a helper that this machine cannot compile is skipped with that helper.
static void skip_with_helper(const sl_build_context *context, sl_source *source) {
    const sl_source *helper = SL_FIND(each, context->sources, each->role == SL_HELPER && each->fault.skips);
    if (helper && sl_mentions(source->fault.diagnostics, "undefined"))
        source->fault = SL_SKIP(context->pool, "%s", sl_fault_text(context->pool, helper, helper->fault));
}

static const sl_backend_info *backend_in(sl_pool *pool, const char *name) {
    return sl_backend_named(sl_split_at(pool, name, "/").at[0]);
}

// The name that a file which cannot be loaded meant to have, so that a spec's selectors still find it.
static const char *intended_name(sl_pool *pool, const sl_source *source) {
    const char *start = strstr(source->text, "SL_VARIANT"), *field = start ? strstr(start, ".name") : NULL;
    const char *quote = field ? field + strlen(".name") + strspn(field + strlen(".name"), " =") : "";
    if (*quote != '"')
        return source->name;
    const char *name = sl_split_at(pool, quote + 1, "\"\n").at[0], *slash = strchr(name, '/');
    const sl_backend_info *backend = backend_in(pool, slash ? name : source->name);
    return backend ? sl_pool_format(pool, "%s/%s", backend->name, slash ? slash + 1 : name) : source->name;
}

static sl_strings intended_names(sl_pool *pool, const sl_source *source) {
    sl_strings names =
        source->language == SL_PYTHON ? sl_python_variant_names(pool, source->text) : (sl_strings){0};
    if (sl_is_opencl_file(source->path))
        names = sl_opencl_variant_names(pool, source->text);
    sl_strings_add(pool, &names, names.count ? NULL : intended_name(pool, source));
    return names;
}

// The variant that keeps a name from a user's file, or NULL.
static const sl_variant_info *holder_of(sl_build_context *context, sl_variants variants, const char *name) {
    const sl_variant_info *holder = sl_variant_named(variants, name);
    return holder && (holder->source || sl_is_reserved_name(context->ours, name)) ? holder : NULL;
}

// A variant that borrows from another file can be described only with that file loaded.
static bool borrows_from_a_file(sl_build_context *context, sl_source *source, sl_variants ours) {
    bool borrows = false;
    SL_FOR_EACH (variant, source->variants) {
        const char *name = variant->borrows;
        const sl_source *lender = sl_source_of(context, name);
        borrows = borrows || (lender && lender != source && !lender->fault.reason);
        bool known = !name || lender || sl_variant_named(ours, name) || !variant->missing ||
                     SL_ANY(other, context->sources, other->fault.reason && sl_same_name(other->name, name));
        if (!known)
            fail(context->pool, source, "borrows %s, and there is no such variant; name it as BACKEND/NAME",
                 name);
    }
    return borrows && !source->fault.reason;
}

void sl_inspect_variants(sl_build_context *context, sl_variants ours) {
    SL_FOR_EACH (source, context->sources)
        if (source->role != SL_HELPER && !source->fault.reason && source != context->algorithm) {
            sl_inspect_source(context, source);
            skip_with_helper(context, source);
        }
    SL_FOR_EACH (source, context->sources)
        if (borrows_from_a_file(context, source, ours))
            sl_inspect_source(context, source);
}

// With the first line of the compiler's that matters.
const char *sl_fault_text(sl_pool *pool, const sl_source *source, sl_fault fault) {
    const char *place = NULL; // gfortran gives it on a line of its own
    SL_FOR_STRING (line, sl_split_at(pool, fault.diagnostics, "\n")) {
        if (sl_starts_with(line, source->path) && sl_ends_with(line, ":"))
            place = line;
        if (!SL_ANY(sign, SL_STRINGS("error", "Error", "undefined", "cannot find"), strstr(line, *sign)))
            continue;
        const char *message = sl_join(pool, sl_starts_with(line, "Error") ? place : NULL, " ", line);
        const char *file = strstr(message, source->shown);
        return sl_pool_format(pool, "%s %s: %.400s", source->shown, fault.reason, sl_or(file, message));
    }
    bool names_file = sl_starts_with(fault.reason, sl_join(pool, source->shown, ", ", "line"));
    return sl_join(pool, names_file ? NULL : source->shown, ": ", fault.reason);
}

static const char *how_to_rename(const char *file) {
    if (sl_is_opencl_file(file))
        return "rename the file, or give another `.name` in #pragma speedlab variant(...)";
    return sl_language_of(file) == SL_PYTHON
               ? "rename the function, or give another `name` in @speedlab.variant"
               : "rename the file, or give another `.name` in SL_VARIANT";
}

static void check_names(sl_build_context *context, sl_source *source, sl_variants variants) {
    SL_FOR_EACH (variant, source->variants) {
        const sl_variant_info *holder = holder_of(context, variants, variant->name);
        const char *owner =
            holder ? sl_or(holder->source, "one of speedlab's own variants") : "another variant of this file";
        if (holder || sl_variant_named(source->variants, variant->name) != variant)
            fail(context->pool, source, "the name %s is taken by %s; %s", variant->name, owner,
                 how_to_rename(source->path));
        else if (variant->failure)
            fail(context->pool, source, "%s", variant->missing);
    }
}

static sl_variant_info placeholder(sl_build_context *context, const sl_source *source, const char *name,
                                   sl_variants variants) {
    sl_pool *pool = context->pool;
    if (holder_of(context, variants, name))
        name = source->name;
    while (holder_of(context, variants, name) || sl_variant_named(source->variants, name))
        name = sl_join(pool, name, "", strrchr(source->path, '.'));
    sl_variant_info variant = {
        name, backend_in(pool, name), strchr(name, '/') + 1, .order = -1, .tile = -1, .ranks = -1};
    variant.missing = sl_fault_text(pool, source, source->fault);
    variant.failure = !source->fault.skips;
    return variant;
}

// The user's variants follow ours of the same back end, and replace one of the same name.
static void insert_variant(sl_plan *plan, sl_variant_info variant) {
    sl_variants *variants = &plan->algorithm.variants;
    sl_variant_info *place = sl_variant_named(*variants, variant.name);
    if (place) {
        sl_plan_warn(plan,
                     "%s takes the name %s, so speedlab's variant of that name is left out; to have both, %s",
                     variant.source, variant.name, how_to_rename(variant.source));
        memmove(place, place + 1, (size_t)(variants->at + --variants->count - place) * sizeof *place);
    }
    place = SL_ADD(plan->pool, variants);
    for (; place > variants->at && place[-1].backend->order > variant.backend->order; place--)
        *place = place[-1];
    *place = variant;
}

static sl_strings defines_of(sl_pool *pool, const sl_source *source, const sl_variant_info *variant) {
    sl_strings used = {0};
    SL_FOR_STRING (name, source->fault.reason ? (sl_strings){0} : source->defines)
        if (source->language != SL_PYTHON || takes_define(variant, name))
            sl_strings_add(pool, &used, name);
    return used;
}

// A file that has a fault, or whose name is taken, adds variants that say so.
void sl_add_variants(sl_build_context *context, sl_source *source, sl_plan *plan) {
    if (!source->fault.reason)
        check_names(context, source, plan->algorithm.variants);
    if (source->fault.reason) {
        source->variants = (sl_variants){0};
        SL_FOR_STRING (name, intended_names(plan->pool, source)) {
            sl_variant_info variant = placeholder(context, source, name, plan->algorithm.variants);
            *SL_ADD(plan->pool, &source->variants) = variant;
        }
    }
    SL_FOR_EACH (variant, source->variants) {
        variant->source = source->shown;
        variant->defines = defines_of(plan->pool, source, variant);
        insert_variant(plan, *variant);
    }
}
