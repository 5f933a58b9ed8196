// An algorithm that exists to be broken: y = 2 x, done wrong in the way that the parameter `fault` names.
#ifndef FAULTY_H
#define FAULTY_H

#include "speedlab.h"

enum { X, Y, EXPECTED };

static inline bool has_fault(const sl_call *call, const char *fault) {
    return sl_param_is(call->problem, "fault", fault);
}

#endif
