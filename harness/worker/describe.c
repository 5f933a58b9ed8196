// Describes an algorithm and its variants.
#include "worker/describe.h"

#include "base/backend_kinds.h"
#include "base/memory.h"
#include "base/shape.h"

#include <stdlib.h>
#include <string.h>

static void describe_params(cJSON *list, const sl_param *params) {
    static const char *const kinds[] = {"", "integer", "number", "flag", "choice"};
    for (const sl_param *param = params; param && param->name; param++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddItemToArray(list, item);
        sl_set_text(item, "name", param->name);
        sl_set_text(item, "kind", kinds[param->kind <= SL_CHOICE ? param->kind : 0]);
        sl_set_text(item, "default", param->preset);
        sl_set_text(item, "help", param->help);
        sl_set_text(item, "choices", param->choices);
        if (param->min != 0 || param->max != 0) {
            sl_set_number(item, "min", param->min);
            sl_set_number(item, "max", param->max);
        }
    }
}

static void describe_outcomes(cJSON *list, const sl_outcome *outcomes) {
    for (const sl_outcome *outcome = outcomes; outcome && outcome->name; outcome++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddItemToArray(list, item);
        sl_set_text(item, "name", outcome->name);
        sl_set_text(item, "help", outcome->help);
    }
}

static cJSON *describe_variant(sl_lookup lookup, const char *name, const sl_backend_kind *kind) {
    cJSON *item = cJSON_CreateObject();
    const char *own_name = name + strlen(kind->name) + 1;
    SL_AUTO char *full_name = sl_format("%s/%s", kind->name, own_name);
    sl_set_text(item, "name", full_name);
    sl_set_text(item, "backend", kind->name);
    sl_set_text(item, "variant", own_name);
    sl_variant variant = {0};
    sl_error error = {0};
    if (!sl_load_variant(lookup, name, &variant, &error)) {
        sl_set_text(item, "missing", error.text);
        sl_set_flag(item, "failure", error.status == SL_EXIT_BAD_INPUT);
    }
    sl_set_number(item, "order", sl_variant_order(&variant, own_name));
    sl_set_text(item, "summary", variant.summary);
    sl_set_text(item, "borrows", variant.borrows);
    sl_set_flag(item, "tensor_cores", variant.traits & SL_TENSOR_CORES);

    cJSON *axes = sl_array_at(item, "axes");
    SL_AUTO char *of_backend = sl_copy(kind->axes);
    for (char *rest = of_backend; rest && *rest;)
        sl_add_once(axes, strsep(&rest, ","));
    if (variant.block.x) {
        sl_add_once(axes, "block");
        int64_t block[] = {variant.block.x, variant.block.y};
        sl_set_text(item, "block", sl_shape_text(block, variant.block.y ? 2 : 1).text);
    }
    if (variant.traits & SL_USES_GRID)
        sl_add_once(axes, "grid");
    if (variant.tile) {
        sl_add_once(axes, "tile");
        sl_set_number(item, "tile", variant.tile);
    }
    return item;
}

static int up_the_ladder(const void *left, const void *right) {
    const cJSON *a = *(cJSON *const *)left, *b = *(cJSON *const *)right;
    const sl_backend_kind *a_kind = sl_backend_kind_named(sl_text(a, "backend"));
    const sl_backend_kind *b_kind = sl_backend_kind_named(sl_text(b, "backend"));
    if (a_kind != b_kind)
        return a_kind < b_kind ? -1 : 1;
    int by_order = (int)(sl_number(a, "order") - sl_number(b, "order"));
    return by_order ? by_order : strverscmp(sl_text(a, "name"), sl_text(b, "name"));
}

static bool describe_variants(cJSON *list, const cJSON *names, sl_lookup lookup, sl_error *error) {
    SL_AUTO cJSON **items = sl_allocate((size_t)cJSON_GetArraySize(names), sizeof(cJSON *));
    size_t count = 0;
    bool named_well = true;
    SL_EACH (name, names) {
        SL_AUTO char *backend = sl_trimmed(name->valuestring, strcspn(name->valuestring, "/"));
        const sl_backend_kind *kind = sl_backend_kind_named(backend);
        if (kind && strlen(name->valuestring) > strlen(kind->name) + 1)
            items[count++] = describe_variant(lookup, name->valuestring, kind);
        else
            named_well = sl_bad_input(
                error, "the variant \"%s\" must be named BACKEND/NAME, as in serial/mine", name->valuestring);
    }
    qsort(items, count, sizeof(cJSON *), up_the_ladder);
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(list, items[i]);
    return named_well;
}

// Ours by its name or an alias, or else a user's.
static const sl_algorithm *find_algorithm(sl_lookup lookup, sl_error *error) {
    SL_AUTO_JSON cJSON *names = sl_algorithm_names();
    SL_EACH (name, names)
        if (sl_same_name(name->valuestring, lookup.algorithm))
            return sl_load_algorithm((sl_lookup){name->valuestring, false, lookup.modules}, error);
    sl_suggestion suggestion = {.typed = lookup.algorithm};
    SL_AUTO char *known = NULL;
    SL_EACH (name, names) {
        const sl_algorithm *ours = sl_load_algorithm((sl_lookup){.algorithm = name->valuestring}, error);
        if (ours && sl_in_list(lookup.algorithm, ours->aliases))
            return sl_load_algorithm((sl_lookup){ours->name, false, lookup.modules}, error);
        sl_suggest(&suggestion, name->valuestring);
        sl_append(&known, "%s%s", known ? ", " : "", name->valuestring);
    }
    if (sl_first(lookup.modules))
        return sl_load_algorithm(lookup, error);
    if (suggestion.best)
        sl_bad_input(error, "there is no algorithm \"%s\"; did you mean \"%s\"?", lookup.algorithm,
                     suggestion.best);
    else
        sl_bad_input(error, "there is no algorithm \"%s\"; there are %s", lookup.algorithm,
                     known ? known : "none");
    return NULL;
}

cJSON *sl_describe(sl_lookup lookup, sl_error *error) {
    const sl_algorithm *algorithm = find_algorithm(lookup, error);
    if (!algorithm)
        return NULL;
    lookup.algorithm = algorithm->name;
    SL_AUTO_JSON cJSON *description = cJSON_CreateObject();
    sl_set_text(description, "name", algorithm->name);
    sl_set_text(description, "aliases", algorithm->aliases);
    sl_set_text(description, "summary", algorithm->summary);
    sl_set_text(description, "size_help", algorithm->size_help);
    sl_set_number(description, "dimensions", algorithm->dimensions ? algorithm->dimensions : 1);
    sl_set_text(description, "sizes", algorithm->sizes ? algorithm->sizes : "1000");
    sl_set_text(description, "awkward", algorithm->awkward);
    sl_set_number(description, "min_inputs", algorithm->min_inputs);
    sl_set_number(description, "max_inputs", algorithm->max_inputs);
    sl_set_text(description, "inputs_help", algorithm->inputs_help);
    sl_set_text(description, "trace", algorithm->trace);
    sl_set_flag(description, "single_pass", algorithm->single_pass);
    sl_set_flag(description, "saves", algorithm->save != NULL);
    sl_set_text(description, "endings", algorithm->endings);
    sl_set_text(description, "build", sl_show_hash(sl_build_hash(algorithm->name)).text);
    describe_params(sl_array_at(description, "params"), algorithm->params);
    describe_outcomes(sl_array_at(description, "outcomes"), algorithm->outcomes);
    // The user's variants are the driver's to add, one file at a time.
    SL_AUTO_JSON cJSON *names = sl_variant_names(lookup);
    bool described = describe_variants(sl_array_at(description, "variants"), names, lookup, error);
    return described ? sl_take(&description) : NULL;
}

cJSON *sl_inspect(sl_lookup lookup, sl_error *error) {
    SL_AUTO_JSON cJSON *contents = sl_module_contents(lookup, error);
    SL_AUTO_JSON cJSON *names = cJSON_DetachItemFromObject(contents, "variants");
    bool described = contents && describe_variants(sl_array_at(contents, "variants"), names, lookup, error);
    return described ? sl_take(&contents) : NULL;
}
