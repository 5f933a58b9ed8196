// A spec's `sources`.
#include "run/sources.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/text.h"
#include "record/case.h"
#include "record/rows.h"
#include "run/cache.h"
#include "run/catalog.h"
#include "run/defines.h"
#include "run/progress.h"
#include "run/source_variants.h"
#include "run/words.h"

#include <stdlib.h>
#include <string.h>

#define EACH_SOURCE(source, shop) for (sl_source *source = (shop)->sources; source; source = (source)->next)

struct sl_sources {
    sl_workshop shop;
    char *ours;
    cJSON *wanted; // for each key of the plan's "modules", a case that needs it
};

double sl_loading_timeout(const cJSON *spec) {
    return fmax(5, sl_number_or(spec, "timeout", 120));
}

static void try_ahead(void *context, int index) {
    const sl_workshop *shop = context;
    EACH_SOURCE(source, shop)
    if (index-- == 0)
        sl_try_source(shop, source, &(sl_error){0});
}

static bool try_all(sl_workshop *shop, sl_error *error) {
    int count = 0;
    EACH_SOURCE(source, shop)
    count++;
    sl_compile_ahead(count, try_ahead, shop);
    EACH_SOURCE(source, shop) {
        if (!sl_try_source(shop, source, error))
            return false;
        if (source->role == SL_ALGORITHM_FILE && !shop->ours && !shop->algorithm)
            shop->algorithm = source;
    }
    return true;
}

static sl_source *source_of(const sl_workshop *shop, const char *variant_name) {
    EACH_SOURCE(source, shop)
    SL_EACH (variant, source->variants)
        if (sl_same_name(sl_text(variant, "name"), variant_name))
            return source;
    return NULL;
}

static void show_complaint(const sl_source *source) {
    if (source->complaint && *source->complaint)
        sl_say("%s", source->complaint);
}

static bool refuse(const sl_source *source, sl_error *error) {
    SL_AUTO char *reason = sl_source_reason(source, &source->fault);
    sl_failure(error, "%s", reason);
    error->status = source->fault.status;
    return false;
}

// What cannot be built for want of a helper that this machine cannot compile is skipped with it.
static void inherit_lack(const sl_workshop *shop, sl_source *source) {
    EACH_SOURCE(helper, shop)
    if (helper->role == SL_HELPER && helper->fault.status == SL_EXIT_FAILED && source->complaint &&
        strstr(source->complaint, "undefined")) {
        sl_failure(&source->fault, "%s: %s", helper->shown, helper->fault.text);
        *source->complaint = '\0';
    }
}

static bool inspect_all(sl_workshop *shop, const char *name, double timeout, sl_error *error) {
    EACH_SOURCE(source, shop) {
        if (source->role == SL_HELPER || source->fault.status || source == shop->algorithm)
            continue;
        if (!sl_inspect_source(shop, source, name, timeout, error))
            return false;
        inherit_lack(shop, source);
    }
    // A variant that borrows from another file can be described only now.
    EACH_SOURCE(source, shop) {
        SL_EACH (variant, source->variants) {
            sl_source *lender = source_of(shop, sl_text(variant, "borrows"));
            source->lender = lender && lender != source && !lender->fault.status ? lender : source->lender;
        }
        if (source->lender && !sl_inspect_source(shop, source, name, timeout, error))
            return false;
    }
    return true;
}

static cJSON *describe_users_algorithm(sl_workshop *shop, const char *name, double timeout, sl_error *error) {
    sl_source *source = shop->algorithm;
    if (!source->fault.status && !sl_inspect_source(shop, source, name, timeout, error))
        return NULL;
    if (source->fault.status) {
        EACH_SOURCE(each, shop)
        show_complaint(each->fault.status ? each : &(sl_source){0});
        refuse(source, error);
        return NULL;
    }
    SL_AUTO_JSON cJSON *modules = sl_build_modules(shop, source, NULL, error);
    return modules ? sl_catalog_describe(name, modules, error) : NULL;
}

// A file that handles a call and registers nothing is a variant that lacks its last line.
static void judge_helper(sl_source *helper, cJSON *warnings) {
    static const char *const remedy =
        "has no SL_VARIANT, and no other file calls it; end it with SL_VARIANT(.run = ...)";
    SL_AUTO char *warning = sl_format("%s %s", helper->shown, remedy);
    if (sl_mentions(helper->text, "sl_call"))
        sl_bad_input(&helper->fault, "%s", remedy);
    else
        sl_add_once(warnings, warning);
}

// With nothing of the user's left to run, the run would only mislead.
static bool enlist_all(sl_workshop *shop, cJSON *variants, cJSON *warnings, sl_error *error) {
    const sl_source *first_faulty = NULL;
    bool any_sound = false;
    EACH_SOURCE(source, shop) {
        if (source->role == SL_HELPER && !source->called && !source->fault.status)
            judge_helper(source, warnings);
        if (source->role == SL_HELPER && source->fault.status != SL_EXIT_BAD_INPUT)
            continue;
        sl_enlist_source(source, variants);
        if (source->fault.status != SL_EXIT_BAD_INPUT) {
            any_sound = any_sound || sl_first(source->variants);
            continue;
        }
        show_complaint(source);
        // What a broken helper does to its callers is not the cause.
        if (!first_faulty ||
            (source->role == SL_HELPER && source->complaint && first_faulty->role != SL_HELPER))
            first_faulty = source;
    }
    if (!any_sound && !first_faulty)
        return sl_bad_input(error, "no file has a variant; end one with SL_VARIANT(.run = ...), as the file "
                                   "that `speedlab new` writes does");
    return any_sound || refuse(first_faulty, error);
}

// The record says what was compiled, and how; and --resume knows by the digest that it has changed.
static void record_sources(const sl_workshop *shop, const cJSON *spec, cJSON *algorithm) {
    SL_AUTO char *cflags = sl_json_plain(sl_get(spec, "cflags"));
    SL_AUTO char *libs = sl_json_plain(sl_get(spec, "libs"));
    SL_AUTO char *all = sl_format("%s\n%s\n%s", sl_text_or(algorithm, "build", ""), cflags, libs);
    EACH_SOURCE(source, shop) {
        uint64_t digest = 0;
        SL_EACH (input, source->inputs)
            digest = sl_hash_file(digest, input->valuestring);
        SL_AUTO_JSON cJSON *compiler =
            source->language == SL_PREBUILT ? NULL : sl_compiler_for(source->language);
        const char *version = compiler ? sl_tool_version(compiler) : NULL;
        const char *release = version && strstr(version, "release") ? strstr(version, "release") : version;
        SL_AUTO char *line = release ? sl_trimmed(release, strcspn(release, "\n")) : NULL;
        cJSON *item = sl_object_at(sl_object_at(algorithm, "sources"), source->shown);
        sl_set_text(item, "digest", sl_show_hash(digest).text);
        sl_set_text(item, "compiler", line);
        sl_append(&all, "\n%s %s", sl_show_hash(digest).text, line ? line : "");
    }
    sl_set_text(algorithm, "build", sl_show_hash(sl_hash(0, all, strlen(all))).text);
}

static bool check_defines(const sl_workshop *shop, cJSON *algorithm, cJSON *warnings, sl_error *error) {
    SL_AUTO_JSON cJSON *head = cJSON_CreateObject();
    cJSON_AddItemReferenceToObject(head, "algorithm", algorithm);
    SL_AUTO_JSON cJSON *columns = sl_run_columns(&(sl_run){.head = head});
    SL_EACH (define, shop->defines) {
        if (sl_has_text(columns, define->string))
            return sl_bad_input(error,
                                "defines: \"%s\" is a column of results.csv; write the macro in capitals",
                                define->string);
        bool used = false;
        EACH_SOURCE(source, shop)
        used = used || sl_has_text(source->defines, define->string);
        SL_AUTO char *warning =
            sl_format("defines: %s has no effect, because no file of \"sources\" uses it; see its spelling",
                      define->string);
        if (!used)
            sl_add_once(warnings, warning);
    }
    return true;
}

static cJSON *describe_with_sources(sl_sources *self, const sl_spec *spec, cJSON *warnings, sl_error *error) {
    sl_workshop *shop = &self->shop;
    const char *name = sl_text(spec->root, "algorithm");
    double timeout = sl_loading_timeout(spec->root);
    sl_error unknown = {0};
    SL_AUTO_JSON cJSON *algorithm = sl_catalog_describe(name, NULL, &unknown);
    if (algorithm)
        name = shop->ours = self->ours = sl_copy(sl_text(algorithm, "name"));
    if (!(shop->sources = sl_find_sources(spec, error)) || !try_all(shop, error)) {
        sl_error_within(error, "sources");
        return NULL;
    }
    if (!algorithm && !shop->algorithm) {
        *error = unknown;
        return NULL;
    }
    algorithm = algorithm ? algorithm : describe_users_algorithm(shop, name, timeout, error);
    if (!algorithm || !inspect_all(shop, name, timeout, error) ||
        !enlist_all(shop, sl_get(algorithm, "variants"), warnings, error))
        return NULL;
    record_sources(shop, spec->root, algorithm);
    return sl_take(&algorithm);
}

cJSON *sl_describe_spec(sl_spec *spec, cJSON *warnings, sl_sources **sources, sl_error *error) {
    sl_sources *self = *sources = sl_allocate(1, sizeof *self);
    self->shop = (sl_workshop){.folder = spec->folder,
                               .cflags = sl_split_each(sl_get(spec->root, "cflags")),
                               .libs = sl_split_each(sl_get(spec->root, "libs")),
                               .defines = sl_bind_defines(spec, error)};
    if (!self->shop.defines)
        return NULL;
    if (!sl_get(spec->root, "sources") && (sl_first(self->shop.cflags) || sl_first(self->shop.libs)))
        sl_add_once(warnings, "\"cflags\" and \"libs\" have no effect without \"sources\"; speedlab's own "
                              "variants take their flags from make");
    SL_AUTO_JSON cJSON *algorithm = sl_get(spec->root, "sources")
                                        ? describe_with_sources(self, spec, warnings, error)
                                        : sl_catalog_describe(sl_text(spec->root, "algorithm"), NULL, error);
    if (!algorithm || !check_defines(&self->shop, algorithm, warnings, error))
        return NULL;
    *error = (sl_error){0};
    return sl_take(&algorithm);
}

static char *key_of(const cJSON *point) {
    char *key = sl_case_variant(point);
    sl_append(&key, " %s", sl_text_or(sl_get(point, "params"), "precision", "f32"));
    SL_EACH (define, sl_get(point, "defines")) {
        SL_AUTO char *value = sl_json_plain(define);
        sl_append(&key, " %s=%s", define->string, value);
    }
    return key;
}

const cJSON *sl_modules_for(const cJSON *plan, const cJSON *point) {
    SL_AUTO char *key = sl_get(plan, "modules") ? key_of(point) : NULL;
    return key ? sl_get(sl_get(plan, "modules"), key) : NULL;
}

static sl_source *source_of_case(const sl_sources *self, const cJSON *point) {
    SL_AUTO char *name = sl_case_variant(point);
    return source_of(&self->shop, name);
}

static void build_ahead(void *context, int index) {
    const sl_sources *self = context;
    const cJSON *point = cJSON_GetArrayItem(self->wanted, index);
    sl_source *source = source_of_case(self, point);
    if (!source->fault.status)
        cJSON_Delete(sl_build_modules(&self->shop, source, point, &(sl_error){0}));
}

// Returns the "plan" of the cases that cannot be built, if these cannot.
static cJSON *build_case(const sl_sources *self, const cJSON *point, cJSON *plan, sl_error *error) {
    sl_source *source = source_of_case(self, point);
    sl_error fault = source->fault;
    cJSON *modules = fault.status ? NULL : sl_build_modules(&self->shop, source, point, &fault);
    if (modules) {
        sl_set(sl_object_at(plan, "modules"), point->string, modules);
        return NULL;
    }
    if (!source->fault.status && fault.status != SL_EXIT_BAD_INPUT)
        *error = fault;
    else if (!source->fault.status)
        show_complaint(source);
    SL_AUTO char *reason = sl_source_reason(source, &fault);
    cJSON *verdict = cJSON_CreateObject();
    sl_set_text(verdict, fault.status == SL_EXIT_BAD_INPUT ? "failure" : "skip", reason);
    return verdict;
}

bool sl_build_cases(sl_sources *self, cJSON *plan, sl_error *error) {
    self->wanted = cJSON_CreateObject();
    SL_EACH (entry, self->shop.sources ? sl_get(plan, "cases") : NULL) {
        SL_AUTO char *key = key_of(sl_get(entry, "case"));
        if (!sl_get(self->wanted, key) && source_of_case(self, sl_get(entry, "case")))
            sl_set_copy(self->wanted, key, sl_get(entry, "case"));
    }
    sl_compile_ahead(cJSON_GetArraySize(self->wanted), build_ahead, self);
    SL_AUTO_JSON cJSON *verdicts = cJSON_CreateObject();
    sl_error trouble = {0};
    SL_EACH (point, self->wanted)
        if (!trouble.status)
            sl_set(verdicts, point->string, build_case(self, point, plan, &trouble));
    SL_EACH (entry, sl_first(verdicts) ? sl_get(plan, "cases") : NULL) {
        SL_AUTO char *key = key_of(sl_get(entry, "case"));
        sl_set_copy(entry, "plan", sl_get(verdicts, key));
    }
    *error = trouble;
    return !trouble.status;
}

void sl_sources_free(sl_sources *sources) {
    if (!sources)
        return;
    sl_free_sources(sources->shop.sources);
    cJSON_Delete(sources->shop.cflags);
    cJSON_Delete(sources->shop.libs);
    cJSON_Delete(sources->shop.defines);
    cJSON_Delete(sources->wanted);
    free(sources->ours);
    free(sources);
}
