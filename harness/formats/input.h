// Opens a user's input file.
#ifndef SL_FORMATS_INPUT_H
#define SL_FORMATS_INPUT_H

#include "api/speedlab.h"

#include <stdio.h>

// Only an ordinary file will do, because every worker reads it anew. NULL, with the cause recorded, for any
// other. `bytes` may be NULL.
FILE *sl_open_input(sl_problem *problem, const char *path, size_t *bytes);

#endif
