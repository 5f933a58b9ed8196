// Continues a stored run.
#include "run/resume.h"

#include "base/memory.h"
#include "base/text.h"

static bool agree(const char *what, const cJSON *stored, const cJSON *now, const char *key, sl_error *error) {
    SL_AUTO char *was = sl_json_plain(sl_get(stored, key));
    SL_AUTO char *is = sl_json_plain(sl_get(now, key));
    return sl_same(was, is) ||
           sl_bad_input(error,
                        "cannot resume, because the stored run had %s (%s was %s, and is now %s); leave "
                        "out --resume to start afresh, or give another --out",
                        what, key, *was ? was : "the default", *is ? is : "the default");
}

static bool same_devices(const cJSON *stored, const cJSON *plan, sl_error *error) {
    SL_EACH (backend, sl_get(plan, "backends")) {
        const cJSON *was = sl_first(sl_get(sl_get(sl_get(stored, "backends"), backend->string), "devices"));
        for (const cJSON *is = sl_first(sl_get(backend, "devices")); was && is;
             was = was->next, is = is->next)
            if (!agree("another GPU", was, is, "name", error))
                return false;
    }
    return true;
}

static bool same_conditions(const cJSON *stored, const cJSON *plan, sl_error *error) {
    const cJSON *was = sl_get(stored, "algorithm"), *is = sl_get(plan, "algorithm");
    return agree("another algorithm", was, is, "name", error) &&
           agree("another build", was, is, "build", error) &&
           agree("other hardware", sl_get(stored, "machine"), sl_get(plan, "machine"), "cpu", error) &&
           agree("other hardware", sl_get(stored, "machine"), sl_get(plan, "machine"), "vectors", error) &&
           same_devices(stored, plan, error) && agree("other settings", stored, plan, "untimed", error);
}

static bool same_settings(const cJSON *stored, const cJSON *now, sl_error *error) {
    static const char *const keys[] = {"iterations", "warmup", "rounds", "seed", "cache", "cold"};
    for (size_t i = 0; i < SL_LENGTH(keys); i++)
        if (!agree("other measuring settings", stored, now, keys[i], error))
            return false;
    return true;
}

// Whatever the stored run knew of a back end that the plan leaves out still holds for its rows.
static void keep_members(cJSON *joined, const cJSON *stored, const char *key, bool stored_wins) {
    SL_EACH (item, sl_get(stored, key))
        if (stored_wins || !sl_flag(sl_get(sl_get(joined, key), item->string), "available"))
            sl_set_copy(sl_object_at(joined, key), item->string, item);
}

cJSON *sl_resumed_plan(const sl_run *stored, const cJSON *plan, sl_error *error) {
    if (!same_conditions(stored->head, plan, error) ||
        !same_settings(sl_get(stored->head, "spec"), sl_get(plan, "spec"), error))
        return NULL;
    SL_AUTO const cJSON **entries = sl_allocate(stored->count, sizeof(cJSON *));
    SL_AUTO_JSON cJSON *added = cJSON_CreateArray();
    SL_EACH (entry, sl_get(plan, "cases")) {
        const sl_result *result = sl_run_find(stored, sl_text(entry, "id"));
        if (result && !same_settings(sl_get(result->entry, "measure"), sl_get(entry, "measure"), error))
            return NULL;
        if (result)
            entries[result - stored->results] = entry;
        else
            cJSON_AddItemReferenceToArray(added, entry);
    }
    cJSON *joined = sl_json_copy(plan), *cases = cJSON_CreateArray();
    for (size_t i = 0; i < stored->count; i++)
        cJSON_AddItemToArray(cases, sl_json_copy(entries[i] ? entries[i] : stored->results[i].entry));
    SL_EACH (entry, added)
        cJSON_AddItemToArray(cases, sl_json_copy(entry));
    sl_set(joined, "cases", cases);
    sl_set_copy(joined, "created", sl_get(stored->head, "created"));
    sl_set_copy(joined, "variants", sl_get(stored->head, "variants"));
    SL_EACH (name, sl_get(plan, "variants"))
        sl_add_once(sl_array_at(joined, "variants"), name->valuestring);
    keep_members(joined, stored->head, "backends", false);
    keep_members(joined, stored->head, "ceilings", true);
    return joined;
}
