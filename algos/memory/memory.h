// The buffers of memory, a table of `call->width` uint32_t words and a result, and the pattern of the reads.
//
// The table is cut into eight slices. Visit number v reads the word at offset (v * stride) mod span in each,
// so that one address calculation serves eight loads and the loads set the pace. The result is the sum of all
// the words read, modulo 2^32. With `operation` set to copy, it is a copy of the table instead.
#ifndef MEMORY_H
#define MEMORY_H

#include "speedlab.h"

enum { TABLE, RESULT, EXPECTED };
enum { SLICES = 8 };

typedef struct {
    bool copies;
    int64_t visits, stride;
    int64_t span, starts[SLICES]; // of the slices, in words
} memory_pattern;

static inline const memory_pattern *pattern_of(const sl_call *call) {
    return (const memory_pattern *)call->settings;
}

static inline size_t table_bytes(const sl_call *call) {
    return (size_t)call->width * sizeof(uint32_t);
}

// The `unsupported` of the two kinds of variant.
static inline const char *only_reads(const sl_call *call) {
    return pattern_of(call)->copies ? "measures reads; it runs with operation=read" : NULL;
}

static inline const char *only_copies(const sl_call *call) {
    return pattern_of(call)->copies ? NULL : "measures copies; it runs with operation=copy";
}

#endif
