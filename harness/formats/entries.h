// A matrix's list of entries while it is being built.
#ifndef SL_FORMATS_ENTRIES_H
#define SL_FORMATS_ENTRIES_H

#include "api/speedlab_matrix.h"
#include "base/error.h"

// Makes room for `count` entries in all. The list stays as it was if there is no memory.
bool sl_entries_reserve(sl_matrix *matrix, int64_t count, sl_error *error);

// Puts the entries in order, and adds up those of one place in the order in which they came.
bool sl_entries_settle(sl_matrix *matrix, sl_error *error);

// Of a settled list: an entry off the diagonal whose mirror image is listed too, or NULL.
const sl_matrix_entry *sl_entries_find_mirrored(const sl_matrix *matrix);

// Appends the mirror image of each entry off the diagonal, times `sign`.
bool sl_entries_mirror(sl_matrix *matrix, int sign, sl_error *error);

#endif
