// An algorithm that exists to be broken: y = 2 x, done wrong in the way that the parameter `fault` names.
#ifndef FAULTY_H
#define FAULTY_H

#include "speedlab.h"

enum { X, Y, EXPECTED };

static inline bool has_fault(const sl_call *call, const char *fault) {
    return sl_param_is(call->problem, "fault", fault);
}

// An element for each row, for the faults that need it.
static inline size_t scratch_bytes(const sl_call *call) {
    bool needed = has_fault(call, "workspace-overrun") || has_fault(call, "workspace-underrun");
    return needed ? (size_t)call->rows * sizeof(sl_real) : 0;
}

// The element outside its memory that the call is to write, or NULL.
static inline sl_real *stray_element(const sl_call *call) {
    sl_real *y = (sl_real *)call->data[Y], *scratch = (sl_real *)call->workspace;
    return has_fault(call, "overrun") || has_fault(call, "copy") ? y + call->rows
           : has_fault(call, "underrun")                         ? y - 1
           : has_fault(call, "workspace-overrun")                ? scratch + call->rows
           : has_fault(call, "workspace-underrun")               ? scratch - 1
                                                                 : NULL;
}

#endif
