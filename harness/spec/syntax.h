// Parses the text of a spec, and explains where and why it is not JSON.
#ifndef SL_SPEC_SYNTAX_H
#define SL_SPEC_SYNTAX_H

#include "base/error.h"
#include "base/json.h"

// `text` has a NUL at `length`. Also refuses what cJSON would misread in silence, such as a repeated key.
cJSON *sl_parse_json(const char *text, size_t length, sl_error *error);

// The first byte that is not UTF-8, or NULL.
const char *sl_find_bad_encoding(const char *text);

#endif
