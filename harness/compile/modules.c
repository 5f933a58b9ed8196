// From the objects of a user's files to modules.
#include "compile/build_context.h"

#include "system/files.h"

#include <stdlib.h>
#include <string.h>

// The worker runs in another folder than the linker, and must find the same libraries.
static void add_libraries(sl_pool *pool, sl_strings *command, const sl_build_settings *spec) {
    bool folder_follows = false;
    SL_FOR_STRING (word, spec->libs) {
        bool joined = sl_starts_with(word, "-L") && strlen(word) > 2;
        const char *absolute = sl_path_in(pool, spec->folder, joined ? word + 2 : word);
        sl_strings_add(pool, command,
                       !sl_starts_with(word, "-") && sl_ends_with(word, ".so") ? absolute : word);
        if (joined || folder_follows)
            SL_APPEND(pool, command, "-Xlinker", "-rpath", "-Xlinker", absolute);
        folder_follows = sl_same(word, "-L");
    }
}

// A file there may hide a library that speedlab's own flags name.
static const char *library_path_contents(sl_pool *pool) {
    sl_strings all = {0};
    SL_FOR_STRING (folder, sl_split_at(pool, getenv("LIBRARY_PATH"), ":")) {
        sl_strings_add(pool, &all, folder);
        sl_strings_append(pool, &all, sl_names_in(pool, folder));
    }
    return sl_strings_join(pool, all, "\n", "\n");
}

static const char *make_archive(sl_build_context *context, sl_values members, sl_fault *fault) {
    sl_strings command = sl_tool_command(context->pool, context->toolchain, SL_AR);
    SL_APPEND(context->pool, &command, "rcs", SL_PRODUCT("helpers.a"));
    SL_FOR_EACH (member, members)
        sl_strings_add(context->pool, &command, member->value.text);
    return sl_run_cached(&context->cache, (sl_step){command, "helpers.a"}, fault).path;
}

// Relocatable device code is linked by nvcc first, into an object that the module's link then takes.
static const char *link_device_code(sl_build_context *context, sl_strings objects, sl_strings features,
                                    sl_fault *fault) {
    sl_strings command = sl_tool_command(context->pool, context->toolchain, SL_CUDA_C);
    sl_add_compile_flags(context->pool, &command, context->toolchain, SL_CUDA_C, features,
                         context->spec.cflags);
    SL_APPEND(context->pool, &command, "-dlink", "-o", SL_PRODUCT("device.o"));
    sl_strings_append(context->pool, &command, objects);
    sl_step step = {command, "device.o", sl_tool_version(context->toolchain, SL_CUDA_C)};
    return sl_run_cached(&context->cache, step, fault).path;
}

// Helpers go into an archive, from which the linker takes only what is called. The trial's link is offered
// them all, and a case's link only those that the trial took.
static const char *link_module(sl_build_context *context, sl_source *source, const sl_case *c,
                               const char *problem, sl_fault *fault) {
    sl_pool *pool = context->pool;
    const char *object = sl_object_of(context, source, c, fault), *archive = NULL;
    if (!object)
        return NULL;
    sl_strings features = {0};
    sl_values members = {0}; // by the helpers' paths
    bool has[SL_PREBUILT] = {0};
    has[source->language] = true;
    sl_strings_merge(pool, &features, source->features);
    SL_FOR_EACH (helper, context->sources) {
        if (helper->fault.reason || !sl_is_offered(context, helper, source) ||
            (c && !sl_strings_have(source->inputs, helper->path)))
            continue;
        const char *member = sl_object_of(context, helper, c, fault);
        if (!member)
            return NULL;
        sl_values_set(pool, &members, helper->path, sl_text_value(member));
        sl_strings_merge(pool, &features, helper->features);
        has[helper->language] = true;
    }
    if (members.count && !(archive = make_archive(context, members, fault)))
        return NULL;
    const char *device_code = NULL;
    if (has[SL_CUDA_C] && sl_strings_have(features, "rdc")) {
        sl_strings objects = {0};
        SL_APPEND(pool, &objects, object, archive);
        if (!(device_code = link_device_code(context, objects, features, fault)))
            return NULL;
    }

    // Only a toolchain's own C++ compiler knows its library.
    sl_tool linker = has[SL_CXX] && context->toolchain ? SL_CXX : SL_C;
    linker = has[SL_FORTRAN] ? SL_FORTRAN : linker;
    sl_fault lack = sl_check_tool(pool, context->toolchain, linker, (sl_strings){0});
    if (lack.reason) {
        *fault = lack;
        return NULL;
    }
    sl_strings command = sl_tool_command(pool, context->toolchain, linker);
    // -Bsymbolic: a function of the user's that shares its name with one of libc's is still the one called.
    // -t, twice: prints the files and the archives' members that it takes.
    SL_APPEND(pool, &command, "-shared", "-pthread",
              "-Wl,-z,defs,-Bsymbolic,--as-needed,--disable-new-dtags,-t,-t", "-o", SL_PRODUCT("module.so"),
              object, device_code, archive, problem);
    add_libraries(pool, &command, &context->spec);
    // A module of CUDA files alone may have flags that only nvcc knows.
    sl_add_link_flags(pool, &command, has[linker] ? context->toolchain : NULL, linker, features,
                      context->spec.cflags);
    sl_strings_add(pool, &command, has[SL_CXX] ? "-lstdc++" : NULL);
    // A link is quick enough to be its own probe, which it needs only for the user's libraries.
    sl_step step = {
        command, "module.so",
        sl_join(pool, sl_tool_version(context->toolchain, linker), "\n", library_path_contents(pool)),
        context->spec.libs.count ? command : (sl_strings){0}};
    sl_product module = sl_run_cached(&context->cache, step, fault);
    sl_strings_merge(pool, &source->inputs, module.inputs);
    SL_FOR_EACH (helper, context->sources) {
        const char *member = sl_values_text(members, helper->path);
        if (module.path && member && strstr(module.output, strrchr(member, '/') + 1))
            sl_note_call(pool, source, helper);
    }
    return module.path;
}

static bool add_module(sl_build_context *context, sl_modules *modules, sl_source *source, const sl_case *c,
                       sl_fault *fault) {
    sl_pool *pool = context->pool;
    bool f64 = c && sl_case_is_f64(c);
    if (modules->count && source == context->algorithm && !context->toolchain)
        return true; // the algorithm's file, which came first
    const char *problem = modules->count && source != context->algorithm ? modules->at[0].path : NULL;
    if (context->ours) {
        problem = sl_pool_format(pool, "%slib/speedlab/algos/%s/%s/problem.so", context->root, context->ours,
                                 f64 ? "f64" : "f32");
        problem = sl_exists(problem) ? problem : NULL;
    }
    const char *path = NULL;
    if (sl_is_compiled(source->language))
        path = link_module(context, source, c, problem, fault);
    else if (f64 && source->language == SL_PREBUILT)
        *fault = (sl_fault){"is built already, and so serves f32 only; name its source in its place"};
    else
        path = source->path;
    *SL_ADD(pool, modules) = (sl_module){path, source->shown, source->name};
    return path != NULL;
}

// A file's module follows those of the files that it borrows from, and it takes on their defines.
static bool add_with_lenders(sl_build_context *context, sl_modules *modules, sl_source *source,
                             const sl_case *c, sl_strings *seen, sl_fault *fault) {
    sl_strings_add(context->pool, seen, source->path);
    SL_FOR_EACH (variant, source->variants) {
        sl_source *lender = sl_source_of(context, variant->borrows);
        if (!lender || lender->fault.reason || sl_strings_have(*seen, lender->path))
            continue;
        if (!add_with_lenders(context, modules, lender, c, seen, fault))
            return false;
        sl_strings_merge(context->pool, &source->defines, lender->defines);
    }
    return add_module(context, modules, source, c, fault);
}

sl_modules sl_build_modules(sl_build_context *context, sl_source *source, const sl_case *c, sl_fault *fault) {
    sl_modules modules = {0};
    // The worker takes the algorithm from the first module that has it, and a variant from the last. So
    // variants in the algorithm's file come from a second build of it, by the toolchain.
    sl_build_context *usual = context->usual ? context->usual : context;
    if (usual->algorithm) {
        if (!add_module(usual, &modules, usual->algorithm, c, fault))
            return (sl_modules){0};
        sl_strings_merge(context->pool, &source->defines, usual->algorithm->defines);
    }
    sl_strings seen = {0};
    return add_with_lenders(context, &modules, source, c, &seen, fault) ? modules : (sl_modules){0};
}
