// The keys of a spec. This one table drives parsing, checking, help and "did you mean".
#ifndef SL_SPEC_KEYS_H
#define SL_SPEC_KEYS_H

#include "base/json.h"
#include "base/text.h"

typedef enum {
    SL_KEY_INTEGER,
    SL_KEY_NUMBER,
    SL_KEY_FLAG,
    SL_KEY_CHOICE,
    SL_KEY_COUNT,  // an integer, or "auto"
    SL_KEY_SHAPE,  // 1000, "385x288"
    SL_KEY_BYTES,  // 1e9, "512 MiB"
    SL_KEY_NAME,   // text without commas, so that --set can take several
    SL_KEY_TEXT,   // any text
    SL_KEY_FILES,  // a file, or a list of files that belong together
    SL_KEY_OBJECT, // checked by the code that uses it
    SL_KEY_CASES,
} sl_key_kind;

typedef struct {
    const char *name, *alias;
    sl_key_kind kind;
    bool list;
    bool per_case;    // may stand in `cases`
    bool measure;     // says how to measure a case, and is no part of what the case is
    bool look;        // changes only the report, so `report --set` takes it
    const char *axis; // the field of a case that it sweeps, in the variants that use that field
    double min, max;
    const char *choices, *help;
} sl_key;

extern const sl_key sl_keys[]; // the last has no name

const sl_key *sl_key_named(const char *name); // by name or alias, in any letter case; NULL if there is none
// Offers every key, by its spelling and by what other programs call it.
void sl_suggest_key(sl_suggestion *suggestion);

// An algorithm's parameter, from its description, as a key. It points into the description.
sl_key sl_key_of_param(const cJSON *param);

#endif
