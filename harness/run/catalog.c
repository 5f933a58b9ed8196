// What can be run here.
#include "run/catalog.h"

#include "run/launch.h"
#include "run/worker.h"

cJSON *sl_catalog_names(sl_error *error) {
    return sl_catalog_describe(NULL, NULL, error);
}

cJSON *sl_catalog_describe(const char *algorithm, const cJSON *modules, sl_error *error) {
    SL_AUTO_JSON cJSON *request = cJSON_CreateObject();
    sl_set_text(request, "op", "describe");
    sl_set_text(request, "algorithm", algorithm);
    sl_set_copy(request, "modules", modules);
    return sl_ask_once(sl_command_to_describe(), request, error);
}

const cJSON *sl_catalog_backend(const char *backend) {
    static cJSON *known;
    known = known ? known : cJSON_CreateObject();
    if (!sl_get(known, backend)) {
        sl_error error;
        SL_AUTO_JSON cJSON *request = cJSON_Parse("{\"op\": \"probe\"}");
        cJSON *facts = sl_ask_once(sl_command_to_plan(backend), request, &error);
        if (!facts) {
            sl_error_within(&error, "looking for the %s back end", backend);
            facts = cJSON_CreateObject();
            sl_set_flag(facts, "available", false);
            sl_set_text(facts, "reason", error.text);
        }
        sl_set(known, backend, facts);
    }
    return sl_get(known, backend);
}

const char *sl_catalog_obstacle(const cJSON *variant) {
    const char *missing = sl_text(variant, "missing");
    return missing ? missing : sl_text(sl_catalog_backend(sl_text(variant, "backend")), "reason");
}
