// This machine's measured limits.
#include "run/ceilings.h"

#include "base/backend_kinds.h"
#include "run/launch.h"
#include "run/worker.h"

void sl_measure_ceilings(cJSON *plan) {
    cJSON *ceilings = sl_object_at(plan, "ceilings");
    SL_AUTO_JSON cJSON *request = cJSON_Parse("{\"op\": \"ceilings\"}");
    SL_EACH (entry, sl_get(plan, "cases")) {
        const cJSON *point = sl_get(entry, "case");
        const char *backend = sl_text(point, "backend");
        if (sl_get(sl_get(entry, "plan"), "skip") || sl_get(ceilings, backend) ||
            sl_backend_kind_named(backend)->uses_mpirun)
            continue;
        sl_error error;
        cJSON *measured = sl_ask_once(sl_command_to_measure(plan, point), request, &error);
        sl_set(ceilings, backend, measured ? measured : cJSON_CreateObject());
    }
}
