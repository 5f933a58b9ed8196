// Reads a spec's commands, and makes a variant of each.
#include "spec/program.h"

#include "base/memory.h"
#include "keys/values.h"
#include "spec/template.h"
#include "system/files.h"

#include <stdlib.h>
#include <string.h>

static const char *const PROGRAMS_KEYS = "command,build,prepare,env,launcher,folder,metrics,check,size_per";
static const char *const ALGORITHMS_KEYS = "algorithm,sources,cflags,libs,defines,toolchains,transfer,device,"
                                           "gpu_memory,cpu_share,cache,cold,salt,energy,price";

bool sl_spec_check_kind(const sl_spec *spec, sl_error *error) {
    bool is_program = sl_spec_has(spec, "command");
    if (is_program == sl_spec_has(spec, "algorithm"))
        return sl_bad_input(error, is_program ? "has both \"algorithm\" and \"command\"; keep one"
                                              : "the key \"algorithm\" is missing; `speedlab list` has the "
                                                "names, and a program of your own goes under \"command\"");
    SL_FOR_STRING (key, sl_split_list(spec->pool, is_program ? ALGORITHMS_KEYS : PROGRAMS_KEYS))
        if (SL_ANY(layer, sl_spec_layers(spec), sl_spec_setting(spec, *layer, key)))
            return sl_bad_input(error, "\"%s\" is for a spec with %s", key,
                                is_program ? "an \"algorithm\"; a program's own values go under \"params\""
                                           : "a \"command\"");
    return true;
}

bool sl_is_program_param(const sl_spec *spec, const char *name) {
    sl_layers layers = sl_spec_layers(spec);
    return sl_get(sl_get(spec->root, "params"), name) ||
           SL_ANY(layer, layers, sl_get(sl_get(*layer, "params"), name)) ||
           sl_in_list(name, ALGORITHMS_KEYS) ||
           (sl_same_name(name, "size") && !SL_ANY(layer, layers, sl_spec_setting(spec, *layer, "sizes")));
}

// A lone command is called after its program: "solve.py" for "python3 bin/solve.py {size}".
static const char *name_of(sl_pool *pool, const char *command) {
    static const char *const runners =
        "python,bash,perl,ruby,node,java,julia,Rscript,mpirun,mpiexec,srun,taskset,numactl";
    sl_strings words = sl_split_words(pool, command);
    const char *word = words.count ? words.at[0] : command;
    const char *const *path =
        SL_FIND(each, words, strpbrk(*each, "/.") && !strpbrk(*each, "=<> ") && **each != '-');
    if (path && (sl_starts_with_any(word, runners) || sl_in_list(word, "sh,env,cd") || strchr(word, '=')))
        word = *path;
    const char *name = strrchr(word, '/') ? strrchr(word, '/') + 1 : word;
    return *name && !strpbrk(name, "{}=") ? name : "program";
}

static bool add_command(cJSON *commands, const char *name, const cJSON *typed, sl_error *error) {
    if (!*name || sl_get(commands, name))
        return sl_bad_input(error, "\"%s\" is empty or given twice; each needs a name of its own", name);
    cJSON *own = cJSON_IsObject(typed) ? sl_json_copy(typed) : cJSON_CreateObject();
    sl_set(commands, name, own);
    if (!cJSON_IsObject(typed))
        sl_set_copy(own, "command", typed);
    if (!sl_check_members(own, "command,build,env,ranks", error))
        return sl_error_within(error, "%s", name);
    if (!sl_text(own, "command") || (sl_get(own, "build") && !sl_text(own, "build")) ||
        (sl_get(own, "env") && !cJSON_IsObject(sl_get(own, "env"))))
        return sl_bad_input(error, "%s: needs text for \"command\" and \"build\", and an object for \"env\"",
                            name);
    if (!sl_get(own, "ranks") || cJSON_IsFalse(sl_get(own, "ranks")))
        return true;
    sl_set(own, "ranks", sl_parse_value(sl_key_named("ranks"), sl_get(own, "ranks"), error));
    return sl_get(own, "ranks") || sl_error_within(error, "%s: ranks", name);
}

// Whatever was typed becomes an object of objects. The commands of a list are their own names.
static bool name_commands(sl_spec *spec, sl_error *error) {
    const cJSON *typed = sl_get(spec->root, "command");
    SL_AUTO_JSON cJSON *commands = cJSON_CreateObject();
    if (cJSON_IsString(typed) &&
        !add_command(commands, name_of(spec->pool, typed->valuestring), typed, error))
        return false;
    SL_EACH (each, typed)
        if (!add_command(commands, sl_or(each->string, sl_or(each->valuestring, "")), each, error))
            return false;
    if (!sl_first(commands))
        return sl_bad_input(error, "must be a command in quotes, or an object of them by name");
    sl_set(spec->root, "command", sl_take(&commands));
    return true;
}

typedef struct {
    sl_spec *spec;
    sl_plan *plan;
    sl_program_spec *program;
} binding;

static const char *key_of(const sl_column *axis) {
    return sl_key_named(sl_or(axis->key.name, axis->name))->name;
}

static bool is_given(const binding *self, const sl_program_command *command, const char *key) {
    return SL_ANY(layer, sl_spec_layers(self->spec),
                  sl_program_setting(self->spec, *layer, command->name, key));
}

static bool unknown_placeholder(const binding *self, const char *name, sl_error *error) {
    sl_pool *pool = self->spec->pool;
    sl_strings known = {0};
    SL_APPEND(pool, &known, "build", "size", "input", "threads", "ranks");
    SL_FOR_EACH (param, self->program->first_values)
        sl_strings_add(pool, &known, param->name);
    const char *meant = sl_program_axis(name) ? NULL : sl_closest(known, name);
    if (meant)
        return sl_bad_input(error, "unknown placeholder {%s}; did you mean {%s}?", name, meant);
    const char *key = sl_program_axis(name) ? key_of(sl_program_axis(name)) : NULL;
    return sl_bad_input(error,
                        "the placeholder {%s} has no values; give them under \"%s\", or with --set %s%s=1,2. "
                        "For the braces themselves, write {{%s}}",
                        name, sl_or(key, "params"), !key && sl_key_named(name) ? "params." : "",
                        sl_or(key, name), name);
}

static bool note_uses(const binding *self, sl_program_command *command, const char *key, const char *template,
                      sl_error *error) {
    sl_values params = self->program->first_values;
    SL_FOR_STRING (name, sl_placeholders(self->spec->pool, template, params)) {
        const sl_column *axis = sl_program_axis(name);
        if (!sl_same(name, "build") && !sl_values_get(params, name).type &&
            !(axis && (sl_same(axis->name, "seed") || is_given(self, command, key_of(axis)))))
            return unknown_placeholder(self, name, error) || sl_error_within(error, "%s", key);
        sl_strings_add_once(self->spec->pool, &command->uses, name);
    }
    return true;
}

static bool note_command(const binding *self, sl_program_command *command, const char *key,
                         const char *template, sl_error *error) {
    if (template && !sl_check_command(template, error))
        return sl_error_within(error, "%s", key);
    return note_uses(self, command, key, template, error);
}

static bool read_env(const binding *self, sl_program_command *command, const cJSON *place, sl_error *error) {
    sl_pool *pool = self->spec->pool;
    SL_EACH (variable, sl_get(place, "env")) {
        bool sweeps = cJSON_IsArray(variable);
        const char *template = sl_show_value(pool, sl_value_of_json(variable));
        sl_values_set(pool, &command->env, variable->string,
                      sweeps ? sl_flag_value(true) : sl_text_value(template));
        sl_strings_add_once(pool, &command->uses, sweeps ? variable->string : NULL);
        SL_EACH (value, variable)
            if (!note_uses(self, command, "env", value->valuestring, error))
                return false;
        if (!note_uses(self, command, "env", template, error))
            return false;
    }
    return true;
}

static bool read_command(const binding *self, const cJSON *own, sl_program_command *command,
                         sl_error *error) {
    const sl_program_spec *program = self->program;
    command->build = sl_or(sl_text(own, "build"), sl_spec_text(self->spec, "build"));
    command->build = sl_same(command->build, "") ? NULL : command->build;
    command->has_launcher = SL_ANY(word, sl_split_at(self->spec->pool, command->command, " /;&("),
                                   sl_in_list(*word, "mpirun,mpiexec,srun"));
    bool is_launched = !command->has_launcher && is_given(self, command, "ranks");
    return note_command(self, command, "command", command->command, error) &&
           note_command(self, command, "build", command->build, error) &&
           note_command(self, command, "prepare", program->prepare, error) &&
           note_uses(self, command, "launcher", is_launched ? program->launcher : NULL, error) &&
           read_env(self, command, self->spec->root, error) && read_env(self, command, own, error) &&
           SL_ALL(layer, sl_spec_layers(self->spec), read_env(self, command, *layer, error)) &&
           SL_ALL(metric, program->metrics,
                  note_uses(self, command, "metrics", metric->source.file, error)) &&
           SL_ALL(check, program->checks,
                  note_uses(self, command, "check", check->source.file, error) &&
                      note_command(self, command, "check", check->command, error));
}

static void add_variant(const binding *self, const sl_program_command *command) {
    sl_pool *pool = self->plan->pool;
    sl_variant_info *variant = SL_ADD(pool, &self->plan->algorithm.variants);
    sl_schema_clear(&sl_variant_schema, variant);
    variant->name = variant->variant = command->name;
    variant->backend = &sl_program_backend;
    variant->summary = sl_pool_format(pool, "“%s”", command->command);
    if (command->build)
        sl_extend(pool, &variant->summary, ", ", "built by “%s”", command->build);
    SL_FOR_STRING (axis, SL_STRINGS("threads", "ranks"))
        sl_strings_add(pool, &variant->axes, is_given(self, command, axis) ? axis : NULL);
    SL_FOR_EACH (param, self->program->first_values)
        sl_strings_add(pool, &variant->params,
                       sl_strings_have(command->uses, param->name) ? param->name : NULL);
    SL_FOR_STRING (name, command->uses)
        if (sl_program_axis(name) && !sl_strings_have(variant->params, name))
            sl_strings_add_once(pool, &variant->axes, sl_program_axis(name)->name);
}

// A value such as 1e-6 or 1.0 is kept as text, so that the command gets it as typed. It stays a series if the
// baseline names it.
static bool is_spelled_number(const binding *self, const char *text) {
    const char *baseline = sl_or(sl_text(self->spec->root, "baseline"), "");
    char *end;
    return text && *text && !text[strspn(text, "0123456789.eE+-")] && isfinite(strtod(text, &end)) && !*end &&
           !strstr(baseline, text);
}

// Numbers that all commands take say what is solved. Other numbers are swept for the best, and texts are
// series.
static void add_param_column(const binding *self, const char *name) {
    sl_plan *plan = self->plan;
    size_t users = 0;
    bool numeric = true;
    const char *spelled = NULL; // the first number that is kept as text
    SL_FOR_EACH (variant, plan->algorithm.variants) {
        users += sl_strings_have(variant->params, name);
        SL_FOR_VALUE (layer, sl_spec_layers(self->spec))
            SL_EACH (value, sl_program_values(self->spec, layer, variant->name, name)) {
                bool is_spelled = is_spelled_number(self, cJSON_GetStringValue(value));
                spelled = spelled || !is_spelled ? spelled : value->valuestring;
                numeric = numeric && (cJSON_IsNumber(value) || is_spelled);
            }
    }
    if (users && numeric && spelled && strpbrk(spelled, "eE") && !strchr(spelled, '-'))
        sl_plan_warn(plan,
                     "{%s} reaches the command as the text %s; if that reads only whole numbers, write %s",
                     name, spelled, sl_show_number(strtod(spelled, NULL)).text);
    sl_column_role role = numeric ? SL_TUNABLE_AXIS : SL_SERIES_AXIS;
    if (users == plan->algorithm.variants.count && (numeric || sl_in_list(name, "size,input")))
        role = SL_PROBLEM_AXIS;
    if (users)
        *SL_ADD(plan->pool, &plan->users_columns) =
            (sl_column){name,
                        name,
                        .type = numeric && !spelled ? SL_NUMBER_VALUE : SL_NO_VALUE,
                        .role = role,
                        .origin = SL_FROM_PARAMS,
                        .field = name};
    else
        sl_plan_warn(plan, "\"%s\" has no effect, because no command has {%s}", name, name);
}

static void add_columns(const binding *self) {
    static const char *const usage[][2] = {{"user_s", "s"}, {"system_s", "s"}, {"max_rss_bytes", "B"}};
    sl_plan *plan = self->plan;
    SL_FOR_EACH (param, self->program->first_values)
        add_param_column(self, param->name);
    SL_FOR_EACH (metric, self->program->metrics)
        if (sl_is_users(&metric->column))
            *SL_ADD(plan->pool, &plan->users_columns) = metric->column;
    for (size_t i = 0; i < SL_LENGTH(usage); i++)
        if (!sl_column_named(plan->users_columns, usage[i][0]))
            *SL_ADD(plan->pool, &plan->users_columns) =
                sl_users_metric(plan->pool, usage[i][0], usage[i][1], SL_LOWER);
    SL_FOR_STRING (name, SL_STRINGS("size", "input"))
        if (is_given(self, self->program->commands.at, key_of(sl_program_axis(name))) &&
            !SL_ANY(variant, plan->algorithm.variants, sl_strings_have(variant->axes, name)))
            sl_plan_warn(plan, "\"%ss\" has no effect, because no command has {%s}", name, name);
}

// One that --set gave and no command has is most likely a mistyped key.
static bool check_assignments(const binding *self, sl_error *error) {
    const sl_spec *spec = self->spec;
    sl_strings used = {0};
    SL_FOR_EACH (command, self->program->commands)
        sl_strings_merge(spec->pool, &used, command->uses);
    SL_FOR_STRING (name, spec->overridden)
        if (sl_get(sl_get(spec->root, "params"), name) && !sl_strings_have(used, name))
            return sl_unknown(error, "--set: unknown key or placeholder", name,
                              sl_key_named(name) ? NULL : sl_closest_key(name, used), "no command has {%s}",
                              name);
    return true;
}

// For --resume: how the commands are run and read, and the program itself if speedlab does not build it.
static const char *digest_of(const binding *self) {
    sl_pool *pool = self->spec->pool;
    uint64_t hash = 0;
    SL_FOR_STRING (key, SL_STRINGS("command", "build", "prepare", "launcher", "metrics", "check")) {
        SL_AUTO char *text = sl_json_plain(sl_get(self->spec->root, key));
        hash = sl_hash(hash, text, strlen(text));
    }
    SL_FOR_EACH (command, self->program->commands) {
        SL_FOR_EACH (variable, command->env)
            hash = sl_hash(hash, sl_or(variable->value.text, ""), strlen(sl_or(variable->value.text, "")));
        sl_strings words = sl_split_words(pool, command->command);
        if (!command->build && words.count && strchr(words.at[0], '/'))
            hash = sl_hash_file(hash, sl_path_in(pool, self->program->folder, words.at[0]));
    }
    return sl_pool_copy(pool, sl_show_hash(hash).text);
}

// --set may have taken away the value that the spec's baseline names.
static bool read_experiment(const binding *self, sl_error *error) {
    sl_spec *spec = self->spec;
    if (sl_read_experiment(spec, &self->plan->spec, error))
        return true;
    if (sl_strings_have(spec->overridden, "baseline") ||
        !SL_ANY(name, spec->overridden, sl_values_get(self->program->first_values, *name).type))
        return false;
    sl_plan_warn(self->plan, "%s; the first that runs stands in for it", error->text);
    sl_set(spec->root, "baseline", NULL);
    *error = (sl_error){0};
    return sl_read_experiment(spec, &self->plan->spec, error);
}

bool sl_spec_bind_program(sl_spec *spec, sl_plan *plan, sl_program_spec *program, sl_error *error) {
    binding self = {spec, plan, program};
    const char *folder = sl_code_folder(spec);
    *program = (sl_program_spec){sl_absolute_path(spec->pool, folder), sl_spec_text(spec, "prepare"),
                                 sl_spec_text(spec, "launcher")};
    if (!sl_spec_check_kind(spec, error))
        return false;
    if (!sl_is_folder(folder))
        return sl_bad_input(error, "folder: there is no folder %s", folder);
    if (!name_commands(spec, error))
        return sl_error_within(error, "command");
    SL_EACH (own, sl_get(spec->root, "command"))
        *SL_ADD(spec->pool, &program->commands) = (sl_program_command){own->string, sl_text(own, "command")};
    if (!sl_bind_program_params(spec, &program->first_values, error) ||
        !sl_read_program_output(spec, program, error))
        return false;
    SL_FOR_EACH (command, program->commands) {
        if (!read_command(&self, sl_get(sl_get(spec->root, "command"), command->name), command, error))
            return false;
        add_variant(&self, command);
    }
    if (!check_assignments(&self, error))
        return false;
    add_columns(&self);
    plan->algorithm.build = digest_of(&self);
    spec->algorithm = &plan->algorithm;
    if (!*sl_or(sl_spec_text(spec, "name"), ""))
        sl_set_text(spec->root, "name", "program");
    return read_experiment(&self, error);
}
