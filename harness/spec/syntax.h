// Parses the text of a spec, and explains where and why it is not JSON.
#ifndef SL_SPEC_SYNTAX_H
#define SL_SPEC_SYNTAX_H

#include "base/error.h"
#include "base/json.h"

// `text` has a NUL at `length`.
cJSON *sl_parse_json(const char *text, size_t length, sl_error *error);

#endif
