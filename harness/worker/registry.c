// Finds and loads algorithms and variants.
#include "worker/registry.h"

#include "base/backend_kinds.h"
#include "base/files.h"
#include "base/host.h"
#include "base/memory.h"
#include "base/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// What a module's constructor announced. Modules are never unloaded, so these last.
typedef struct registration {
    struct registration *next;
    char *algorithm_name, *variant_name;
    bool f64;
    sl_algorithm algorithm;
    sl_variant variant;
} registration;

static registration *registrations;

// The module being loaded, from which a registration takes the names that it leaves out.
static struct {
    const char *algorithm, *stem;
    bool f64;
    int foreign_interface;
} loading;

// "cuda_tiled" is "cuda/tiled"; a stem that starts with no back end is a serial variant's name.
static char *variant_of_stem(const char *stem) {
    size_t length = strcspn(stem, "_");
    SL_AUTO char *start = sl_trimmed(stem, length);
    const sl_backend_kind *kind = stem[length] ? sl_backend_kind_named(start) : NULL;
    return kind ? sl_format("%s/%s", kind->name, stem + length + 1) : sl_format("serial/%s", stem);
}

static registration *enrol(int interface_version, const char *algorithm) {
    if (interface_version != SL_INTERFACE) {
        loading.foreign_interface = interface_version;
        return NULL;
    }
    registration *entry = sl_allocate(1, sizeof *entry);
    *entry = (registration){.next = registrations, .f64 = loading.f64};
    entry->algorithm_name = sl_copy(algorithm);
    return registrations = entry;
}

void sl_register_algorithm(int interface_version, const sl_algorithm *algorithm) {
    registration *entry = enrol(interface_version, algorithm->name ? algorithm->name : loading.algorithm);
    if (entry) {
        entry->algorithm = *algorithm;
        entry->algorithm.name = entry->algorithm_name;
    }
}

void sl_register_variant(int interface_version, const sl_variant *variant) {
    registration *entry =
        enrol(interface_version, variant->algorithm ? variant->algorithm : loading.algorithm);
    if (entry) {
        entry->variant = *variant;
        entry->variant_name = variant->name ? sl_copy(variant->name) : variant_of_stem(loading.stem);
        entry->variant.name = entry->variant_name;
    }
}

static const registration *find(sl_lookup lookup, const char *variant) {
    for (const registration *entry = registrations; entry; entry = entry->next)
        if (entry->f64 == lookup.f64 && sl_same_name(entry->algorithm_name, lookup.algorithm) &&
            (variant ? sl_same_name(entry->variant_name, variant) : !entry->variant_name))
            return entry;
    return NULL;
}

static bool load_module(sl_lookup lookup, const char *path, const char *stem, sl_error *error) {
    loading.algorithm = lookup.algorithm;
    loading.stem = stem;
    loading.f64 = lookup.f64;
    loading.foreign_interface = 0;
    if (!dlopen(path, RTLD_NOW | RTLD_LOCAL))
        return sl_failure(error, "cannot be loaded (%s); install that library, or build again here",
                          dlerror());
    if (loading.foreign_interface)
        return sl_bad_input(error, "%s was built for interface %d, and this speedlab has %d; build it again",
                            stem, loading.foreign_interface, SL_INTERFACE);
    return true;
}

static bool load_users_modules(sl_lookup lookup, sl_error *error) {
    SL_EACH (module, lookup.modules) {
        const char *path = sl_text(module, lookup.f64 ? "f64" : "f32");
        if (path && !load_module(lookup, path, sl_text_or(module, "name", ""), error))
            return false;
    }
    return true;
}

static char *folder_of(const char *algorithm) {
    const char *further = getenv("SPEEDLAB_ALGORITHMS");
    char *folder = further ? sl_path_from(further, algorithm) : NULL;
    if (folder && sl_is_folder(folder))
        return folder;
    free(folder);
    SL_AUTO char *ours = sl_own_path("lib/speedlab/algos");
    return sl_path_from(ours, algorithm);
}

// Our module for a stem, with the widest vectors that this CPU has; NULL if there is none.
static char *module_path(sl_lookup lookup, const char *stem) {
    SL_AUTO char *folder = folder_of(lookup.algorithm);
    const char *precision = lookup.f64 ? "f64" : "f32";
    char *path = sl_format("%s/%s-%s/%s.so", folder, precision, sl_vector_level(), stem);
    if (!sl_exists(path)) {
        free(path);
        path = sl_format("%s/%s/%s.so", folder, precision, stem);
    }
    if (sl_exists(path))
        return path;
    free(path);
    return NULL;
}

cJSON *sl_algorithm_names(void) {
    SL_AUTO char *ours = sl_own_path("lib/speedlab/algos");
    const char *further = getenv("SPEEDLAB_ALGORITHMS");
    cJSON *names = sl_list_folder(ours);
    SL_AUTO_JSON cJSON *more = further ? sl_list_folder(further) : NULL;
    SL_EACH (name, more)
        sl_add_once(names, name->valuestring);
    return names;
}

cJSON *sl_variant_names(sl_lookup lookup) {
    cJSON *names = cJSON_CreateArray();
    SL_AUTO char *folder = folder_of(lookup.algorithm);
    for (int built = 0; built < 2; built++) {
        SL_AUTO char *path = sl_path_from(folder, built ? "f32" : "missing");
        SL_AUTO_JSON cJSON *files = sl_list_folder(path);
        SL_EACH (file, files) {
            SL_AUTO char *stem = sl_stem_of(file->valuestring);
            SL_AUTO char *name = variant_of_stem(stem);
            if (!sl_same(stem, "problem"))
                sl_add_once(names, name);
        }
    }
    for (const registration *entry = registrations; entry; entry = entry->next)
        if (entry->variant_name && sl_same_name(entry->algorithm_name, lookup.algorithm))
            sl_add_once(names, entry->variant_name);
    return names;
}

const sl_algorithm *sl_load_algorithm(sl_lookup lookup, sl_error *error) {
    SL_AUTO char *path = module_path(lookup, "problem");
    if ((path && !load_module(lookup, path, lookup.algorithm, error)) || !load_users_modules(lookup, error))
        return NULL;
    const registration *entry = find(lookup, NULL);
    if (!entry)
        sl_bad_input(error, "there is no algorithm \"%s\"", lookup.algorithm);
    return entry ? &entry->algorithm : NULL;
}

static bool explain_absence(sl_lookup lookup, const char *stem, sl_error *error) {
    SL_AUTO char *folder = folder_of(lookup.algorithm);
    SL_AUTO char *path = sl_format("%s/missing/%s", folder, stem);
    SL_AUTO char *why = sl_read_file(path, sizeof error->text, NULL, error);
    if (why)
        return sl_failure(error, "%.*s", (int)strcspn(why, "\n"), why);
    return sl_failure(error, "%s has no such variant in %s", lookup.algorithm, lookup.f64 ? "f64" : "f32");
}

bool sl_load_variant(sl_lookup lookup, const char *name, sl_variant *variant, sl_error *error) {
    SL_AUTO char *stem = sl_copy(name);
    char *slash = strchr(stem, '/');
    if (slash)
        *slash = '_';
    SL_AUTO char *path = find(lookup, name) ? NULL : module_path(lookup, stem);
    if (path && !load_module(lookup, path, stem, error))
        return false;
    const registration *entry = find(lookup, name);
    if (!entry)
        return explain_absence(lookup, stem, error);
    *variant = entry->variant;
    if (variant->borrows && !sl_same_name(variant->borrows, name)) {
        if (!sl_load_variant(lookup, entry->variant.borrows, variant, error))
            return false;
        variant->name = entry->variant.name;
        variant->summary = entry->variant.summary;
        variant->order = entry->variant.order;
    }
    return variant->run || sl_bad_input(error, "%s has no `run` function", name);
}

static uint64_t hash_tree(uint64_t hash, const char *folder, const char *ending) {
    SL_AUTO_JSON cJSON *names = sl_list_folder(folder);
    SL_EACH (name, names) {
        SL_AUTO char *path = sl_path_from(folder, name->valuestring);
        if (sl_ends_with(path, ending))
            hash = sl_hash_file(hash, path);
        else if (sl_starts_with(name->valuestring, "f32") || sl_starts_with(name->valuestring, "f64"))
            hash = hash_tree(hash, path, ending);
    }
    return hash;
}

uint64_t sl_build_hash(const char *algorithm) {
    SL_AUTO char *libraries = sl_own_path("lib/speedlab");
    SL_AUTO char *modules = folder_of(algorithm);
    return hash_tree(hash_tree(0, libraries, ".so"), modules, ".so");
}
