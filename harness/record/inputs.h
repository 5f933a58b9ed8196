// The digests of a run's input files, by which --resume and `compare` notice one that has changed.
#ifndef SL_RECORD_INPUTS_H
#define SL_RECORD_INPUTS_H

#include "base/json.h"

// Gives each of a head's cases that reads files an "input_digest".
void sl_digest_inputs(cJSON *head);

// Whether two entries of "cases" are known to have read different bytes.
bool sl_inputs_differ(const cJSON *entry, const cJSON *other);

#endif
