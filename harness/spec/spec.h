// A spec: read from a file or made for an algorithm's name, changed by --set, and checked against the key
// table.
#ifndef SL_SPEC_SPEC_H
#define SL_SPEC_SPEC_H

#include "base/error.h"
#include "spec/keys.h"

typedef struct {
    char *origin;      // the file or algorithm, for messages
    char *folder;      // absolute; what its files are relative to
    cJSON *root;       // keys under their own names, values parsed; parameters wait for sl_spec_bind
    cJSON *overridden; // the names of the keys and parameters that --set gave
} sl_spec;

// Free the spec whether or not these succeed.
bool sl_spec_read(sl_spec *spec, const char *path, sl_error *error);
bool sl_spec_from_json(sl_spec *spec, const cJSON *typed, const char *origin, const char *folder,
                       sl_error *error);
bool sl_spec_for_algorithm(sl_spec *spec, const char *algorithm, sl_error *error);
void sl_spec_free(sl_spec *spec);

// A key's value for one element of `cases`, which may be NULL: its own, or else the spec's.
const cJSON *sl_spec_setting(const sl_spec *spec, const cJSON *layer, const char *key);
// Takes a key, or just one member of its object, out of the spec and its `cases`.
void sl_spec_clear(sl_spec *spec, const char *key, const char *member);

// One --set: "sizes=1,2", "precision=f64" or "labels.cuda/tuned=Ours". It also overrides the spec's `cases`.
bool sl_spec_set(sl_spec *spec, const char *assignment, sl_error *error);

// Checks parameters, sizes and inputs against the algorithm's description, and parses the parameters.
bool sl_spec_bind(sl_spec *spec, const cJSON *algorithm, sl_error *error);

#endif
