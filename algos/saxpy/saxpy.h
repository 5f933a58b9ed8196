// The buffers of saxpy: y = a x + y, each `call->rows` long. y is overwritten in place.
#ifndef SAXPY_H
#define SAXPY_H

#include "speedlab.h"

enum { X, Y, EXPECTED };

typedef struct {
    sl_real a;
} saxpy_settings;

static inline sl_real saxpy_factor(const sl_call *call) {
    return ((const saxpy_settings *)call->settings)->a;
}

#endif
