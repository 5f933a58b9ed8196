// What the libFuzzer targets share. `make fuzz` builds and runs them.
#ifndef SL_TESTS_FUZZ_H
#define SL_TESTS_FUZZ_H

#include "api/speedlab_matrix.h"
#include "base/memory.h"
#include "system/files.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static inline void insist(bool holds) {
    if (!holds)
        abort();
}

// Writes a file for a reader that takes a path. A target runs in a scratch folder of its own.
static inline void put_file(const char *name, const void *bytes, size_t length) {
    insist(sl_write_file(name, bytes, length, &(sl_error){0}));
}

// What sl_matrix promises.
static inline void insist_on_order(const sl_matrix *matrix) {
    int64_t last = -1;
    for (const sl_matrix_entry *entry = matrix->entries; entry < matrix->entries + matrix->count; entry++) {
        int64_t place = entry->row * matrix->columns + entry->column;
        insist(entry->row >= 0 && entry->row < matrix->rows);
        insist(entry->column >= 0 && entry->column < matrix->columns);
        insist(place > last && isfinite(entry->value));
        last = place;
    }
}

#endif
