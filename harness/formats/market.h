// The Matrix Market parser. It works on any stream, so tests and the fuzzer can feed it from memory.
#ifndef SL_FORMATS_MARKET_H
#define SL_FORMATS_MARKET_H

#include "api/speedlab_matrix.h"
#include "base/error.h"

#include <stdio.h>

// What a header may claim.
#define SL_MARKET_MOST_ROWS INT64_C(500000000)
#define SL_MARKET_MOST_ENTRIES INT64_C(4000000000)

// On success the caller frees `matrix->entries`. A message about the text begins with "line N".
bool sl_market_parse(FILE *file, sl_matrix *matrix, sl_error *error);

#endif
