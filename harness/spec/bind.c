// Checks a spec against its algorithm's description.
#include "spec/spec.h"

#include "base/memory.h"
#include "base/shape.h"
#include "spec/values.h"

static bool unknown_param(const sl_spec *spec, const cJSON *algorithm, const char *name, sl_error *error) {
    sl_suggestion suggestion = {.typed = name};
    SL_AUTO char *known = NULL;
    SL_EACH (param, sl_get(algorithm, "params")) {
        sl_suggest(&suggestion, sl_text(param, "name"));
        sl_append(&known, "%s%s", known ? ", " : "", sl_text(param, "name"));
    }
    bool from_set = sl_has_text(spec->overridden, name);
    if (from_set)
        sl_suggest_key(&suggestion);
    if (!from_set && sl_key_named(name))
        return sl_bad_input(error, "params: \"%s\" is a key of the spec; move it out of \"params\"", name);
    const char *place = from_set ? "--set: unknown key or parameter" : "params: unknown parameter";
    if (suggestion.best)
        return sl_bad_input(error, "%s \"%s\"; did you mean \"%s\"?", place, name, suggestion.best);
    return sl_bad_input(error, "%s \"%s\"; %s has %s", place, name, sl_text(algorithm, "name"),
                        known ? known : "none");
}

static bool bind_params(const sl_spec *spec, cJSON *layer, const cJSON *algorithm, size_t *total,
                        sl_error *error) {
    SL_AUTO_JSON cJSON *parsed = cJSON_CreateObject();
    SL_EACH (item, sl_get(layer, "params")) {
        sl_key key = {0};
        SL_EACH (param, sl_get(algorithm, "params"))
            if (sl_same_name(sl_text(param, "name"), item->string))
                key = sl_key_of_param(param);
        if (!key.name)
            return unknown_param(spec, algorithm, item->string, error);
        if (sl_get(parsed, key.name))
            return sl_bad_input(error, "params: \"%s\" is given twice; keep one", key.name);
        cJSON *values = sl_parse_value(&key, item, error);
        if (!values)
            return sl_error_within(error, "%s", key.name);
        sl_set(parsed, key.name, values);
        if (!sl_count_values(values, total, error))
            return false;
    }
    sl_set(layer, "params", sl_first(parsed) ? sl_take(&parsed) : NULL);
    return true;
}

static bool bind_sizes(const cJSON *layer, const cJSON *algorithm, sl_error *error) {
    int64_t numbers[3];
    SL_EACH (size, sl_get(layer, "sizes"))
        if (sl_shape_numbers(size->valuestring, numbers) > sl_number(algorithm, "dimensions"))
            return sl_bad_input(error, "sizes: \"%s\" has too many numbers for %s, whose size is %s",
                                size->valuestring, sl_text(algorithm, "name"),
                                sl_text_or(algorithm, "size_help", "N"));
    return true;
}

// Where one file is too few, a plain list such as ["fixed.png", "moving.png"] can only mean one input.
static void join_lone_files(cJSON *layer, int least) {
    cJSON *inputs = sl_get(layer, "inputs");
    if (least < 2 || cJSON_GetArraySize(inputs) != least)
        return;
    SL_EACH (group, inputs)
        if (cJSON_GetArraySize(group) != 1)
            return;
    while (inputs->child->next) {
        SL_AUTO_JSON cJSON *next = cJSON_DetachItemFromArray(inputs, 1);
        cJSON_AddItemToArray(inputs->child, cJSON_DetachItemFromArray(next, 0));
    }
}

static bool bind_inputs(cJSON *layer, const cJSON *algorithm, sl_error *error) {
    int least = (int)sl_number(algorithm, "min_inputs"), most = (int)sl_number(algorithm, "max_inputs");
    const char *name = sl_text(algorithm, "name");
    join_lone_files(layer, least);
    SL_EACH (group, sl_get(layer, "inputs")) {
        int count = cJSON_GetArraySize(group);
        if (most == 0)
            return sl_bad_input(error, "inputs: %s takes no files; use \"sizes\"", name);
        if (count < least || count > most)
            return sl_bad_input(error, "inputs: %s takes %s, not %d file%s", name,
                                sl_text_or(algorithm, "inputs_help", "other files"), count,
                                count == 1 ? "" : "s");
    }
    return true;
}

static bool bind_layer(const sl_spec *spec, cJSON *layer, const cJSON *algorithm, size_t *total,
                       sl_error *error) {
    return bind_params(spec, layer, algorithm, total, error) && bind_sizes(layer, algorithm, error) &&
           bind_inputs(layer, algorithm, error);
}

bool sl_spec_bind(sl_spec *spec, const cJSON *algorithm, sl_error *error) {
    sl_set_text(spec->root, "algorithm", sl_text(algorithm, "name"));
    if (!*sl_text_or(spec->root, "name", ""))
        sl_set_text(spec->root, "name", sl_text(algorithm, "name"));
    size_t values = 0;
    if (!bind_layer(spec, spec->root, algorithm, &values, error))
        return false;
    int number = 1;
    SL_EACH (layer, sl_get(spec->root, "cases")) {
        if (!bind_layer(spec, layer, algorithm, &values, error))
            return sl_error_within(error, "cases: number %d", number);
        number++;
    }
    return true;
}
