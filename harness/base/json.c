// Short forms of cJSON calls.
#include "base/json.h"

#include "base/memory.h"
#include "base/text.h"

void sl_json_delete_at(cJSON **variable) {
    cJSON_Delete(*variable);
}

cJSON *sl_take(cJSON **variable) {
    cJSON *value = *variable;
    *variable = NULL;
    return value;
}

cJSON *sl_first(const cJSON *container) {
    return container ? container->child : NULL;
}

cJSON *sl_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *sl_text(const cJSON *object, const char *key) {
    return sl_text_or(object, key, NULL);
}

const char *sl_text_or(const cJSON *object, const char *key, const char *otherwise) {
    const cJSON *value = sl_get(object, key);
    return cJSON_IsString(value) ? value->valuestring : otherwise;
}

double sl_number(const cJSON *object, const char *key) {
    return sl_number_or(object, key, NAN);
}

double sl_number_or(const cJSON *object, const char *key, double otherwise) {
    const cJSON *value = sl_get(object, key);
    return cJSON_IsNumber(value) ? value->valuedouble : otherwise;
}

bool sl_flag(const cJSON *object, const char *key) {
    return cJSON_IsTrue(sl_get(object, key));
}

bool sl_has_text(const cJSON *array, const char *text) {
    SL_EACH (item, array)
        if (sl_same(item->valuestring, text))
            return true;
    return false;
}

void sl_set(cJSON *object, const char *key, cJSON *value) {
    if (!value)
        cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    else if (sl_get(object, key))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
}

void sl_set_copy(cJSON *object, const char *key, const cJSON *value) {
    sl_set(object, key, sl_json_copy(value));
}

void sl_set_text(cJSON *object, const char *key, const char *text) {
    sl_set(object, key, text ? sl_must(cJSON_CreateString(text)) : NULL);
}

void sl_set_number(cJSON *object, const char *key, double number) {
    sl_set(object, key, isfinite(number) ? sl_must(cJSON_CreateNumber(number)) : NULL);
}

void sl_set_flag(cJSON *object, const char *key, bool flag) {
    sl_set(object, key, sl_must(cJSON_CreateBool(flag)));
}

void sl_merge(cJSON *object, const cJSON *more) {
    SL_EACH (item, cJSON_IsObject(more) ? more : NULL)
        sl_set_copy(object, item->string, item);
}

cJSON *sl_object_at(cJSON *object, const char *key) {
    if (!cJSON_IsObject(sl_get(object, key)))
        sl_set(object, key, sl_must(cJSON_CreateObject()));
    return sl_get(object, key);
}

cJSON *sl_array_at(cJSON *object, const char *key) {
    if (!cJSON_IsArray(sl_get(object, key)))
        sl_set(object, key, sl_must(cJSON_CreateArray()));
    return sl_get(object, key);
}

void sl_add_once(cJSON *array, const char *text) {
    if (!sl_has_text(array, text))
        cJSON_AddItemToArray(array, sl_must(cJSON_CreateString(text)));
}

cJSON *sl_json_copy(const cJSON *value) {
    return value ? sl_must(cJSON_Duplicate(value, true)) : NULL;
}

char *sl_json_line(const cJSON *value) {
    return sl_must(cJSON_PrintUnformatted(value));
}

char *sl_json_plain(const cJSON *value) {
    if (!value)
        return sl_copy("");
    return cJSON_IsString(value) ? sl_copy(value->valuestring) : sl_json_line(value);
}
