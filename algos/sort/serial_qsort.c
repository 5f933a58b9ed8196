// The peer: the C library's qsort, which calls a function for every comparison.
#include "sort.h"

#include <stdlib.h>
#include <string.h>

static int rising(const void *left, const void *right) {
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

static void run(sl_call *call) {
    memcpy(call->data[SORTED], call->data[KEYS], (size_t)call->width * sizeof(int32_t));
    qsort(call->data[SORTED], (size_t)call->width, sizeof(int32_t), rising);
}

SL_VARIANT(.summary = "the C library's qsort", .run = run);
