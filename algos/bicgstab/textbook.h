// The iteration as the textbook has it, one vector operation after another. A variant supplies those.
#ifndef BICGSTAB_TEXTBOOK_H
#define BICGSTAB_TEXTBOOK_H

#include "bicgstab.h"

#ifdef __cplusplus
extern "C" {
#endif

// Each works on the call's rows of its vectors. `to` may be one of the operands, except in `multiply`.
typedef struct {
    void (*multiply)(const sl_call *call, double *to, const double *x);                       // A x
    void (*add)(const sl_call *call, double *to, const double *x, double a, const double *y); // x + a y
    void (*precondition)(const sl_call *call, double *to, const double *x); // such as SCALES x
    double (*dot)(const sl_call *call, const double *x, const double *y);
} vector_operations;

// The solver's vectors take this much at the start of the call's workspace.
size_t bicgstab_textbook_workspace(const sl_call *call);

// A variant's `traffic`, if each operation is a pass over its vectors.
double bicgstab_textbook_traffic(const sl_call *call);

// Never touches a vector itself, so they may be anywhere that the operations can reach.
void bicgstab_textbook(const sl_call *call, const vector_operations *operations);

#ifdef __cplusplus
}
#endif
#endif
