// The names that speedlab 1.0 has, from share/speedlab/reserved-names.txt. Later ones give way to a user's.
#ifndef SL_RECORD_RESERVED_H
#define SL_RECORD_RESERVED_H

#include <stdbool.h>

// Whether 1.0 had this algorithm, or this variant of it.
bool sl_is_reserved_name(const char *algorithm, const char *variant); // `variant` may be NULL

// For a parameter or an outcome: whether 1.0 had the algorithm, but not this name.
bool sl_is_later_name(const char *algorithm, const char *name);

#endif
