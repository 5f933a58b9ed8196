// Fuzzes a spec's way from text to cases, and with it the expressions in its constraints. The text after a
// NUL, if there is one, is a --set.
#include "fuzz/fuzz.h"

#include "keys/values.h"
#include "spec/program.h"

#include <string.h>

static const char *const ALGORITHM =
    "{\"name\": \"toy\", \"dimensions\": 2, \"sizes\": \"10,20\", \"min_inputs\": 1, \"max_inputs\": 2,"
    " \"params\": [{\"name\": \"precision\", \"kind\": \"choice\", \"default\": \"f32\", \"choices\": "
    "\"f32,f64\"},"
    "  {\"name\": \"steps\", \"kind\": \"integer\", \"min\": 1, \"max\": 100},"
    "  {\"name\": \"rate\", \"kind\": \"number\"}, {\"name\": \"wrap\", \"kind\": \"flag\"}],"
    " \"variants\": [{\"name\": \"serial/naive\", \"backend\": \"serial\", \"variant\": \"naive\", \"axes\": "
    "[\"tile\"]},"
    "  {\"name\": \"cuda/tiled\", \"backend\": \"cuda\", \"variant\": \"tiled\", \"defines\": [\"N\"],"
    "   \"axes\": [\"block\", \"grid\", \"transfer\", \"gpu_memory\", \"threads\", \"ranks\"]}]}";

static bool bind_spec(sl_spec *spec, sl_plan *plan, sl_error *error) {
    if (sl_spec_is_program(spec))
        return sl_spec_bind_program(spec, plan, &(sl_program_spec){0}, error);
    insist(sl_schema_parse(&sl_algorithm_schema, plan->pool, ALGORITHM, &plan->algorithm, error));
    return sl_spec_bind(spec, plan, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    SL_LOCAL_POOL(pool);
    sl_error error = {0};
    sl_plan *plan = sl_empty_plan(pool);
    char *text = memcpy(sl_pool_array(pool, length + 1, 1), bytes, length);
    const char *assignment = strlen(text) < length ? text + strlen(text) + 1 : NULL;
    const cJSON *typed = sl_pool_json(pool, sl_parse_json(text, strlen(text), &error));
    sl_spec *spec = typed ? sl_spec_from_json(pool, typed, "fuzz", ".", &error) : NULL;
    bool expanded = spec && (!assignment || sl_spec_set(spec, SL_STRINGS(assignment), &error)) &&
                    bind_spec(spec, plan, &error) && sl_spec_expand(spec, plan, (sl_strings){0}, 2, &error);
    insist(expanded || (error.status == SL_EXIT_BAD_INPUT && *error.text));
    return 0;
}
