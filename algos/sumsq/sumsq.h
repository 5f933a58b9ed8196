// The buffers of sumsq: `call->rows` int32_t values, and one uint64_t for the sum of their squares.
#ifndef SUMSQ_H
#define SUMSQ_H

#include "speedlab.h"

enum { VALUES, SUM, EXPECTED };

SL_SHARED_CODE uint64_t square(int32_t value) {
    return (uint64_t)((int64_t)value * value);
}

#endif
