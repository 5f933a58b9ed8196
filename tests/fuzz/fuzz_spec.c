// Fuzzes a spec's way from text to cases. The text after a NUL, if there is one, is a --set.
#include "fuzz/fuzz.h"

#include "spec/expand.h"
#include "spec/syntax.h"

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

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static cJSON *algorithm;
    algorithm = algorithm ? algorithm : sl_must(cJSON_Parse(ALGORITHM));
    SL_AUTO char *text = memcpy(sl_allocate(length + 1, 1), bytes, length);
    const char *assignment = strlen(text) < length ? text + strlen(text) + 1 : NULL;
    sl_error error = {0};
    sl_spec spec = {0};
    SL_AUTO_JSON cJSON *typed = sl_parse_json(text, strlen(text), &error);
    SL_AUTO_JSON cJSON *warnings = cJSON_CreateArray();
    bool bound = typed && sl_spec_from_json(&spec, typed, "fuzz", ".", &error) &&
                 (!assignment || sl_spec_set(&spec, assignment, &error)) &&
                 sl_spec_bind(&spec, algorithm, &error);
    SL_AUTO_JSON cJSON *cases = bound ? sl_expand(&spec, algorithm, NULL, 2, warnings, &error) : NULL;
    insist(cases || (error.status == SL_EXIT_BAD_INPUT && *error.text));
    sl_spec_free(&spec);
    return 0;
}
