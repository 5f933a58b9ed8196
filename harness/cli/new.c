// speedlab new
#include "base/memory.h"
#include "cli/command.h"
#include "keys/values.h"
#include "launch/launch.h"
#include "record/reserved.h"
#include "spec/template.h"
#include "system/files.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// Everything is drafted first, so that a mistake leaves nothing behind.
typedef struct {
    sl_pool *pool;
    sl_values files; // their texts, by name
    cJSON *spec;
} draft;

static bool add_copy(draft *self, const char *name, const char *heading, const char *original,
                     sl_error *error) {
    SL_AUTO char *path = sl_own_path(original);
    SL_AUTO char *text = sl_read_file(path, SIZE_MAX, NULL, error);
    if (text)
        sl_values_set(self->pool, &self->files, name,
                      sl_text_value(sl_pool_format(self->pool, "%s%s", heading, text)));
    return text || sl_failure(error, "%s is missing; build or install speedlab again", path);
}

static bool draft_algorithm(draft *self, const char *name, const char *backend, sl_error *error) {
    static const char *const examples = "share/speedlab/examples/polynomial";
    sl_strings files = {0};
    SL_APPEND(self->pool, &files, "problem.h", "problem.c", "serial_naive.c", "openmp_blocked.c");
    bool has_example = false;
    SL_FOR_STRING (file, sl_names_in(self->pool, sl_pool_keep(self->pool, sl_own_path(examples))))
        if (sl_starts_with(file, sl_pool_format(self->pool, "%s_", backend))) {
            sl_strings_add_once(self->pool, &files, file);
            has_example = true;
        }
    SL_FOR_STRING (file, files)
        if (!add_copy(self, file, "", sl_path_in(self->pool, examples, file), error))
            return false;
    char *algorithm = sl_pool_copy(self->pool, name);
    for (char *at = algorithm; *at; at++)
        if (isspace((unsigned char)*at) || strchr(",.", *at))
            *at = '-';
    sl_set_text(self->spec, "description",
                "problem.c states the problem, and each other file is a way to solve it.");
    sl_set_text(self->spec, "algorithm", algorithm);
    sl_set(self->spec, "sources", cJSON_Parse("[\"*.{c,cu}\"]"));
    sl_set(self->spec, "sizes", cJSON_Parse("[10000, 100000, 1000000]"));
    sl_set(self->spec, "params", cJSON_Parse("{\"degree\": 16}"));
    return has_example ||
           sl_bad_input(error,
                        "a new algorithm starts on serial, openmp, mpi or cuda; for %s, add --algorithm",
                        backend);
}

static const char *source_of(sl_pool *pool, const char *algorithm, const char *variant) {
    char *stem = sl_pool_copy(pool, variant);
    stem[strcspn(stem, "/")] = '_';
    const char *in_c = sl_pool_format(pool, "share/speedlab/algos/%s/%s.c", algorithm, stem);
    return sl_exists(sl_pool_keep(pool, sl_own_path(in_c))) ? in_c : sl_pool_format(pool, "%su", in_c);
}

static bool draft_variant(draft *self, const char *typed, const char *backend, sl_error *error) {
    sl_pool *pool = self->pool;
    sl_algorithm_info algorithm;
    if (!sl_catalog_describe(pool, typed, (sl_modules){0}, &algorithm, error))
        return false;
    const char *name = algorithm.name, *model = NULL;
    sl_strings backends = {0}, chosen = {0}, sizes = sl_split_list(pool, algorithm.sizes);
    SL_FOR_EACH (variant, algorithm.variants) {
        if (!model && sl_same(variant->backend->name, backend))
            model = sl_or(variant->borrows, variant->name);
        sl_strings_add_once(pool, &backends, variant->backend->name);
    }
    if (!model)
        return sl_bad_input(error, "%s has no %s variant to start from; --backend may be %s", name, backend,
                            backends.count ? sl_comma_list(pool, backends) : "none");
    const char *original = source_of(pool, name, model);
    const char *file = sl_pool_format(pool, "%s_mine%s", backend, strrchr(original, '.'));
    const char *heading = sl_pool_format(
        pool,
        "// Your variant of %s, named %s/mine after this file. It starts as a copy of %s.\n"
        "//\n"
        "// speedlab makes the inputs, calls `run`, times it and checks its answer. %s.h names the\n"
        "// buffers in call->data, and speedlab.h has the rest. `speedlab run --check` with the spec tries\n"
        "// the awkward sizes. To sweep a macro, add \"defines\": {\"NAME\": [16, 32]} to the spec.\n\n",
        name, backend, model, name);
    sl_strings_merge(pool, &chosen, SL_STRINGS(algorithm.variants.at->name, backend));
    sl_set_text(self->spec, "description", "Your own variant, beside speedlab's.");
    sl_set_text(self->spec, "algorithm", name);
    sl_set(self->spec, "sources", sl_json_of_strings(SL_STRINGS(file)));
    sl_set(self->spec, "backends", sl_json_of_strings(chosen));
    sl_set(self->spec, "sizes",
           sl_json_of_strings((sl_strings){sizes.at, sizes.count > 2 ? 2 : sizes.count}));
    return add_copy(self, file, heading, original, error);
}

// Each placeholder starts with values that suit most programs, for the user to change.
static bool draft_program(draft *self, const char *command, const char *folder, sl_error *error) {
    if (sl_find_bad_encoding(command))
        return sl_bad_input(error, "--command: it is not UTF-8; set the terminal to UTF-8");
    if (!sl_check_command(command, error))
        return sl_error_within(error, "--command");
    sl_set_text(self->spec, "description",
                "Your program as it is. The manual's programs.md has the keys for "
                "building it, reading its figures and checking its answer.");
    sl_set_text(self->spec, "folder", folder);
    sl_set_text(self->spec, "command", command);
    SL_FOR_STRING (name, sl_placeholders(self->pool, command, (sl_values){0})) {
        bool counts = sl_in_list(name, "threads,ranks");
        if (!sl_same(name, "build"))
            sl_set(sl_object_at(self->spec, "params"), name, cJSON_Parse(counts ? "[1, 2]" : "[100, 200]"));
    }
    sl_set(self->spec, "metrics", cJSON_CreateObject());
    sl_set(self->spec, "check", cJSON_CreateArray());
    return true;
}

static bool draft_all(draft *self, const char *name, const sl_arguments *arguments, sl_error *error) {
    const char *typed = sl_option_value(arguments, "backend"),
               *ours = sl_option_value(arguments, "algorithm");
    const sl_backend_info *backend = typed ? sl_backend_named(typed) : sl_backends();
    if (!backend)
        return sl_bad_input(error, "there is no back end \"%s\"; try serial, openmp, mpi or cuda", typed);
    const char *command = sl_option_value(arguments, "command");
    if (command && (ours || typed))
        return sl_bad_input(error,
                            "--command starts a spec for a program, which has no algorithm or back end");
    // The command was typed for the working folder.
    bool is_just_below = sl_same(arguments->operands.at[0], name);
    const char *here = is_just_below ? ".." : sl_absolute_path(self->pool, ".");
    if (command ? !draft_program(self, command, here, error)
                : !(ours ? draft_variant : draft_algorithm)(self, sl_or(ours, name), backend->name, error))
        return false;
    SL_AUTO char *text = sl_copy("{\n");
    SL_EACH (key, self->spec) {
        SL_AUTO char *value = sl_json_line(key);
        sl_append(&text, "  \"%s\": %s%s", key->string, value, key->next ? ",\n" : "\n}\n");
    }
    sl_values_set(self->pool, &self->files, sl_pool_format(self->pool, "%s.json", name), sl_text_value(text));
    return true;
}

static bool run(const sl_arguments *arguments, sl_error *error) {
    sl_pool *pool = arguments->pool;
    if (arguments->operands.count != 1)
        return sl_bad_input(error,
                            "new takes one name, for the experiment's folder; try `speedlab new mine`");
    char *folder = sl_pool_copy(pool, arguments->operands.at[0]);
    while (sl_ends_with(folder, "/"))
        folder[strlen(folder) - 1] = '\0';
    const char *name = strrchr(folder, '/') ? strrchr(folder, '/') + 1 : folder;
    if (!*name || sl_in_list(name, ".,.."))
        return sl_bad_input(error, "\"%s\" cannot name an experiment; try `speedlab new mine`",
                            arguments->operands.at[0]);
    if (sl_names_in(pool, folder).count || (sl_exists(folder) && !sl_is_folder(folder)))
        return sl_bad_input(error, "%s exists already, and is left as it is; choose another name", folder);
    const char *ours = sl_is_reserved_name(name, NULL) ? sl_built_in_algorithm(pool, name) : NULL;
    if (ours)
        return sl_bad_input(error,
                            "%s names one of speedlab's algorithms; choose another name, or start a variant "
                            "of it with `speedlab new mine --algorithm %s`",
                            name, ours);
    draft self = {pool, .spec = sl_pool_json(pool, cJSON_CreateObject())};
    if (!draft_all(&self, name, arguments, error) || !sl_make_folders(folder, error))
        return false;
    SL_FOR_EACH (file, self.files) {
        const char *path = sl_path_in(pool, folder, file->name);
        if (!sl_write_file(path, file->value.text, strlen(file->value.text), error))
            return false;
        printf("wrote %s\n", path);
    }
    const char *spec = sl_pool_format(pool, "%s%s/%s.json", *folder == '-' ? "./" : "", folder, name);
    printf("\nRun it with:\n  speedlab run %s\n", sl_shell_word(pool, spec));
    return true;
}

static const sl_option options[] = {
    {"algorithm", "ALGORITHM", "start a variant of this algorithm, in place of a new algorithm"},
    {"backend", "BACKEND", "the variant's back end: serial (the default), openmp, mpi, cuda..."},
    {"command", "COMMAND", "start a spec that times this program: './solve {size}'"},
    {0}};

SL_COMMAND(.name = "new", .order = 80, .operands = "NAME",
           .summary = "Start an experiment with your own code",
           .details = "Writes commented sources and the spec NAME/NAME.json, which runs as it is.",
           .examples = "  speedlab new mine && speedlab run mine/mine.json\n"
                       "  speedlab new kernel --algorithm matmul --backend cuda\n"
                       "  speedlab new study --command './solve {size}'",
           .options = options, .run = run);
