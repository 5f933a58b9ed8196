// From a user's files to modules.
#include "run/modules.h"

#include "base/files.h"
#include "base/host.h"
#include "base/memory.h"
#include "base/text.h"
#include "run/cache.h"
#include "run/defines.h"
#include "run/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_f64(const cJSON *point) {
    return sl_same(sl_text(sl_get(point, "params"), "precision"), "f64");
}

static void add_all(cJSON *list, const cJSON *more) {
    SL_EACH (item, more)
        sl_add_once(list, item->valuestring);
}

// A define that the file does not use keeps the value of its trial, so that the same object serves every
// case.
static void add_defines(cJSON *command, const sl_source *source, const cJSON *point) {
    SL_EACH (tried, source->trial) {
        bool swept = point && sl_has_text(source->defines, tried->string);
        const cJSON *value = swept ? sl_get(sl_get(point, "defines"), tried->string) : tried;
        SL_AUTO char *text = sl_json_plain(value);
        SL_AUTO char *flag = sl_format("-D%s=%s", tried->string, text);
        if (value)
            SL_ADD_WORDS(command, flag);
    }
    if (is_f64(point))
        SL_ADD_WORDS(command, "-DSL_F64");
}

static cJSON *compile(const sl_workshop *shop, const sl_source *source, const cJSON *point, char **complaint,
                      sl_error *error) {
    SL_AUTO_JSON cJSON *command = sl_compiler_for(source->language);
    const char *version = sl_tool_version(command);
    SL_AUTO char *headers = sl_own_path("include/speedlab");
    SL_AUTO char *algorithms = sl_own_path("share/speedlab/algos");
    SL_AUTO char *of_algorithm = sl_path_from(algorithms, shop->ours ? shop->ours : ".");
    sl_add_compile_flags(command, source->language, source->features, shop->cflags);
    SL_ADD_WORDS(command, "-I", headers, "-I", of_algorithm);
    add_defines(command, source, point);
    SL_ADD_WORDS(command, "-MMD", "-MF", SL_STEP_RULE, "-c", source->path, "-o", SL_STEP_PRODUCT);
    return sl_cached_step(command, version, shop->folder, ".o", complaint, error);
}

static void note_defines_in(const char *text, const sl_workshop *shop, sl_source *source) {
    SL_EACH (define, shop->defines)
        if (sl_mentions(text, define->string))
            sl_add_once(source->defines, define->string);
}

static void study_headers(const sl_workshop *shop, sl_source *source, const cJSON *inputs) {
    add_all(source->inputs, inputs);
    SL_EACH (input, sl_first(shop->defines) ? inputs : NULL) {
        const char *path = input->valuestring;
        bool ours = strstr(path, "/include/speedlab/") || strstr(path, "/share/speedlab/algos/");
        SL_AUTO char *text =
            ours || strstr(path, "/targets/") ? NULL : sl_read_file(path, SIZE_MAX, NULL, &(sl_error){0});
        note_defines_in(text, shop, source);
    }
}

// By the symbols that it asks for, since the registration may lie in a macro or a header.
static sl_source_role role_of(const char *object) {
    size_t length = 0;
    SL_AUTO char *bytes = sl_read_file(object, SIZE_MAX, &length, &(sl_error){0});
    static const char algorithm[] = "sl_register_algorithm", variant[] = "sl_register_variant";
    return bytes && memmem(bytes, length, algorithm, sizeof algorithm) ? SL_ALGORITHM_FILE
           : bytes && memmem(bytes, length, variant, sizeof variant)   ? SL_VARIANTS
                                                                       : SL_HELPER;
}

// Takes each define's value number `attempt`, or its last. Returns whether a later attempt would differ.
static bool choose_trial(const sl_workshop *shop, sl_source *source, int attempt) {
    bool more = false;
    cJSON_Delete(source->trial);
    source->trial = cJSON_CreateObject();
    SL_EACH (define, shop->defines) {
        int last = cJSON_GetArraySize(define) - 1;
        sl_set_copy(source->trial, define->string, cJSON_GetArrayItem(define, (int)sl_min(attempt, last)));
        more = more || attempt < last;
    }
    return more;
}

bool sl_try_source(const sl_workshop *shop, sl_source *source, sl_error *error) {
    enum { MOST_ATTEMPTS = 4 };
    note_defines_in(source->text, shop, source);
    if (source->fault.status || !sl_toolchain_has(source->language, source->features, &source->fault))
        return true;
    if (source->language == SL_PREBUILT) {
        source->role = role_of(source->path);
        return true;
    }
    // A file may well refuse one value of a sweep, and that must not cost it the others.
    bool more = true;
    for (int attempt = 0; more && attempt < MOST_ATTEMPTS; attempt++) {
        more = choose_trial(shop, source, attempt);
        SL_AUTO_JSON cJSON *object = compile(shop, source, NULL, &source->complaint, error);
        if (object) {
            source->role = role_of(sl_text(object, "path"));
            study_headers(shop, source, sl_get(object, "inputs"));
            return true;
        }
        if (error->status != SL_EXIT_BAD_INPUT)
            return false;
    }
    source->fault = *error;
    return true;
}

static bool in_one_folder(const sl_source *a, const sl_source *b) {
    size_t length = (size_t)(strrchr(a->path, '/') - a->path) + 1;
    return strncmp(a->path, b->path, length) == 0 && !strchr(b->path + length, '/');
}

// A helper beside one student's variant is not there for another's.
static bool may_call(const sl_workshop *shop, const sl_source *source, const sl_source *helper) {
    if (helper->role != SL_HELPER || helper->fault.status || helper->language == SL_PREBUILT)
        return false;
    for (const sl_source *other = shop->sources; other && !in_one_folder(source, helper); other = other->next)
        if (other->role == SL_VARIANTS && in_one_folder(other, helper))
            return false;
    return true;
}

typedef struct {
    cJSON *members; // for each helper's path, its object
    cJSON *features;
    bool fortran, cxx;
} linkage;

static void take_in(linkage *link, const sl_source *source) {
    add_all(link->features, source->features);
    link->fortran |= source->language == SL_FORTRAN;
    link->cxx |= source->language == SL_CXX;
}

// From an archive, the linker takes only what is called.
static bool add_helpers(cJSON *words, linkage *link, const sl_workshop *shop, sl_source *source,
                        const cJSON *point, sl_error *error) {
    SL_AUTO_JSON cJSON *command = sl_archiver();
    SL_ADD_WORDS(command, "rcs", SL_STEP_PRODUCT);
    for (const sl_source *helper = shop->sources; helper; helper = helper->next) {
        if (!may_call(shop, source, helper) || (point && !sl_has_text(source->inputs, helper->path)))
            continue;
        SL_AUTO_JSON cJSON *object = compile(shop, helper, point, &source->complaint, error);
        if (!object)
            return false;
        SL_ADD_WORDS(command, sl_text(object, "path"));
        sl_set_text(link->members, helper->path, sl_text(object, "path"));
        take_in(link, helper);
    }
    if (!sl_first(link->members))
        return true;
    SL_AUTO_JSON cJSON *archive =
        sl_cached_step(command, NULL, shop->folder, ".a", &source->complaint, error);
    SL_ADD_WORDS(words, sl_text(archive, "path"));
    return archive != NULL;
}

// The worker runs in another folder than the linker, and must find the same libraries.
static void add_libraries(cJSON *command, const sl_workshop *shop) {
    bool folder_follows = false;
    SL_EACH (word, shop->libs) {
        const char *text = word->valuestring;
        bool joined = sl_starts_with(text, "-L") && strlen(text) > 2;
        SL_AUTO char *absolute = sl_path_from(shop->folder, joined ? text + 2 : text);
        SL_ADD_WORDS(command, !sl_starts_with(text, "-") && sl_ends_with(text, ".so") ? absolute : text);
        if (joined || folder_follows)
            SL_ADD_WORDS(command, "-Xlinker", "-rpath", "-Xlinker", absolute);
        folder_follows = sl_same(text, "-L");
    }
}

static void note_callees(const sl_workshop *shop, sl_source *source, const linkage *link,
                         const cJSON *module) {
    add_all(source->inputs, sl_get(module, "inputs"));
    for (sl_source *helper = shop->sources; helper; helper = helper->next) {
        const char *object = sl_text(link->members, helper->path);
        if (object && strstr(sl_text_or(module, "output", ""), strrchr(object, '/') + 1)) {
            helper->called = true;
            add_all(source->defines, helper->defines);
            add_all(source->inputs, helper->inputs);
        }
    }
}

static char *build_module(const sl_workshop *shop, sl_source *source, const cJSON *point, const char *problem,
                          sl_error *error) {
    if (source->language == SL_PREBUILT) {
        if (is_f64(point))
            sl_bad_input(error, "is built already, and so serves f32 only; name its source in its place");
        return is_f64(point) ? NULL : sl_copy(source->path);
    }
    SL_AUTO_JSON cJSON *object = compile(shop, source, point, &source->complaint, error);
    SL_AUTO_JSON cJSON *members = cJSON_CreateObject();
    SL_AUTO_JSON cJSON *features = cJSON_CreateArray();
    SL_AUTO_JSON cJSON *archive = cJSON_CreateArray();
    linkage link = {members, features};
    take_in(&link, source);
    if (!object || !add_helpers(archive, &link, shop, source, point, error))
        return NULL;
    SL_AUTO_JSON cJSON *command = sl_compiler_for(link.fortran ? SL_FORTRAN : SL_C);
    const char *version = sl_tool_version(command);
    // -Bsymbolic: a function of the user's that shares its name with one of libc's is still the one called.
    SL_ADD_WORDS(command, "-shared", "-pthread",
                 "-Wl,-z,defs,-Bsymbolic,--as-needed,--disable-new-dtags,-t,-t", "-o", SL_STEP_PRODUCT,
                 sl_text(object, "path"));
    add_all(command, archive);
    SL_ADD_WORDS(command, problem);
    add_libraries(command, shop);
    sl_add_link_flags(command, features, shop->cflags);
    SL_ADD_WORDS(command, link.cxx ? "-lstdc++" : NULL);
    SL_AUTO_JSON cJSON *module =
        sl_cached_step(command, version, shop->folder, ".so", &source->complaint, error);
    if (module && !point)
        note_callees(shop, source, &link, module);
    return module ? sl_copy(sl_text(module, "path")) : NULL;
}

static char *our_problem(const char *algorithm, const cJSON *point) {
    SL_AUTO char *relative =
        sl_format("lib/speedlab/algos/%s/%s/problem.so", algorithm, is_f64(point) ? "f64" : "f32");
    SL_AUTO char *path = sl_own_path(relative);
    return sl_exists(path) ? sl_copy(path) : NULL;
}

cJSON *sl_build_modules(const sl_workshop *shop, sl_source *source, const cJSON *point, sl_error *error) {
    SL_AUTO_JSON cJSON *modules = cJSON_CreateArray();
    SL_AUTO char *problem = shop->ours ? our_problem(shop->ours, point) : NULL;
    sl_source *const chain[3] = {shop->algorithm, source->lender, source};
    for (size_t i = 0; i < 3; i++) {
        if (!chain[i] || (i > 0 && chain[i] == shop->algorithm))
            continue;
        SL_AUTO char *path = build_module(shop, chain[i], point, problem, error);
        if (!path && chain[i] != source && chain[i]->complaint) {
            free(source->complaint);
            source->complaint = sl_copy(chain[i]->complaint);
        }
        if (!path)
            return NULL;
        cJSON *module = cJSON_CreateObject();
        cJSON_AddItemToArray(modules, module);
        sl_set_text(module, "path", path);
        sl_set_text(module, "name", chain[i]->name);
        sl_set_text(module, "source", chain[i]->shown);
        if (chain[i] != source)
            add_all(source->defines, chain[i]->defines);
        if (i == 0)
            sl_append(&problem, "%s", path);
    }
    return sl_take(&modules);
}

void sl_compile_ahead(int count, void (*body)(void *context, int index), void *context) {
    int hands = (int)sl_min(count, sl_min(sl_usable_cores(), 16));
    SL_AUTO pid_t *processes = sl_allocate((size_t)hands + 1, sizeof *processes);
    fflush(NULL);
    for (int hand = 0; hands > 1 && hand < hands; hand++)
        if ((processes[hand] = fork()) == 0) {
            for (int index = hand; index < count; index += hands)
                body(context, index);
            _exit(0);
        }
    for (int hand = 0; hand < hands; hand++)
        if (processes[hand] > 0)
            waitpid(processes[hand], NULL, 0);
}
