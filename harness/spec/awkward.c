// Swaps a spec's sizes for awkward ones.
#include "spec/awkward.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

static const char *const IN_ONE_DIMENSION = "sizes=1,2,3,31,257,1024,4099,100003";
static const char *const IN_TWO_DIMENSIONS = "sizes=1,2,3,17,64,1x37,37x1,130x67,68x515,257";

// One group of the algorithm's words, such as "sizes=1,2 steps=1:40", as a layer of `cases`.
static cJSON *layer_of(const sl_spec *spec, char *words, sl_error *error) {
    sl_spec scratch;
    bool parsed = sl_spec_for_algorithm(&scratch, "awkward", error);
    for (const char *word; parsed && (word = strsep(&words, " "));)
        parsed = !*word || sl_spec_set(&scratch, word, error);
    cJSON *layer = parsed ? sl_take(&scratch.root) : NULL;
    sl_spec_free(&scratch);
    sl_set(layer, "algorithm", NULL);
    SL_EACH (name, spec->overridden)
        sl_set(layer, sl_same(name->valuestring, "inputs") ? "sizes" : name->valuestring, NULL);
    SL_EACH (param, sl_get(spec->root, "params"))
        cJSON_DeleteItemFromObject(sl_get(layer, "params"), param->string);
    return layer;
}

static cJSON *combine(const cJSON *awkward, const cJSON *own) {
    cJSON *layer = sl_json_copy(awkward);
    SL_EACH (item, own)
        if (sl_same(item->string, "params"))
            SL_EACH (param, item) {
                cJSON_DeleteItemFromObject(sl_get(layer, "params"), param->string);
                sl_set_copy(sl_object_at(layer, "params"), param->string, param);
            }
        else if (!sl_in_list(item->string, "sizes,inputs"))
            sl_set_copy(layer, item->string, item);
    return layer;
}

bool sl_spec_make_awkward(sl_spec *spec, const cJSON *algorithm, sl_error *error) {
    const char *usual = sl_number(algorithm, "dimensions") == 1 ? IN_ONE_DIMENSION : IN_TWO_DIMENSIONS;
    SL_AUTO char *groups = sl_copy(sl_text_or(algorithm, "awkward", usual));
    SL_AUTO_JSON cJSON *cases = cJSON_CreateArray();
    for (char *rest = groups, *words; (words = strsep(&rest, ";"));) {
        SL_AUTO_JSON cJSON *awkward = layer_of(spec, words, error);
        if (!awkward)
            return sl_error_within(error, "the awkward sizes of %s", sl_text(algorithm, "name"));
        const cJSON *own = sl_first(sl_get(spec->root, "cases"));
        do
            cJSON_AddItemToArray(cases, combine(awkward, own));
        while (own && (own = own->next));
    }
    sl_set(spec->root, "cases", sl_take(&cases));
    SL_EACH (param, sl_get(algorithm, "params"))
        if (sl_same(sl_text(param, "name"), "precision") &&
            !cJSON_HasObjectItem(sl_get(spec->root, "params"), "precision"))
            sl_set(sl_object_at(spec->root, "params"), "precision",
                   cJSON_CreateStringArray((const char *[]){"f32", "f64"}, 2));
    return true;
}
