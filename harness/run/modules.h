// Compiles a user's files and links them into modules that a worker can load.
#ifndef SL_RUN_MODULES_H
#define SL_RUN_MODULES_H

#include "run/source_files.h"

typedef struct sl_workshop {
    const char *folder; // the spec's, where the compilers run
    char *ours;         // the algorithm's name, if it is one of ours
    cJSON *cflags, *libs;
    cJSON *defines; // {NAME: [VALUE...]}
    sl_source *sources;
    sl_source *algorithm; // the one that defines the algorithm, if it is the user's
} sl_workshop;

// Compiles a file for the first time, which tells its role and the defines that it uses, or else its fault.
// Fails only where nothing can be compiled at all.
bool sl_try_source(const sl_workshop *shop, sl_source *source, sl_error *error);

// What a worker must load for a source's variants, in order: [{"path", "name", "source"}]. The precision and
// the defines are those of the case `point`, or those of the first compilation for NULL. On bad input, the
// source holds the compiler's complaint. The caller deletes the list.
cJSON *sl_build_modules(const sl_workshop *shop, sl_source *source, const cJSON *point, sl_error *error);

// Fills the cache on all cores, by running body(context, 0..count-1) in other processes. The caller then does
// the same work itself, and finds it done.
void sl_compile_ahead(int count, void (*body)(void *context, int index), void *context);

#endif
