// Small allocations.
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

void *sl_must(void *allocation) {
    if (!allocation) {
        fputs("speedlab: out of memory\n", stderr);
        _Exit(1);
    }
    return allocation;
}

void *sl_allocate(size_t count, size_t size) {
    return sl_must(calloc(count ? count : 1, size));
}

void *sl_resize(void *memory, size_t count, size_t size) {
    return sl_must(reallocarray(memory, count ? count : 1, size));
}

void sl_free_at(void *variable) {
    free(*(void **)variable);
}
