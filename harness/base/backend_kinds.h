// The back ends that exist, built here or not, and the axes of a sweep that each one uses.
#ifndef SL_BASE_BACKEND_KINDS_H
#define SL_BASE_BACKEND_KINDS_H

#include <stdbool.h>

typedef struct {
    const char *name;
    const char *axes; // comma-separated fields of a case
    bool uses_mpirun;
} sl_backend_kind;

// In the order of a table's columns; the last has no name.
extern const sl_backend_kind sl_backend_kinds[];

const sl_backend_kind *sl_backend_kind_named(const char *name); // NULL if there is none

#endif
