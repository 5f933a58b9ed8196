// Values as users type them, turned into the one form that the rest of speedlab sees.
#ifndef SL_SPEC_VALUES_H
#define SL_SPEC_VALUES_H

#include "base/error.h"
#include "spec/keys.h"

enum { SL_MOST_CASES = 100000 };

// For a list key, always an array, with its ranges written out. Parsing a parsed value changes nothing.
cJSON *sl_parse_value(const sl_key *key, const cJSON *typed, sl_error *error);

// "1,2,3" from the command line, as an array of strings.
cJSON *sl_split_commas(const char *text);

#endif
