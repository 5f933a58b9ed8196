// What the fused iteration works on, and what it hands back after each stretch of iterations.
#ifndef BICGSTAB_FUSED_STATE_H
#define BICGSTAB_FUSED_STATE_H

#include "bicgstab.h"

enum { MOST_SUMS = 5, LONGEST_STRETCH = 512 };

typedef struct {
    const double *b, *scales;
    double *x, *r, *shadow, *p, *v, *t;
    double *operand; // of the next product: the only vector, bar x at the end, that a member reads all of
    double tolerance;
    int64_t max_iterations;
} fused_system;

typedef struct {
    solver_progress now;
    double rho;
} fused_state;

typedef struct {
    fused_state state;
    int count;
    double residuals[LONGEST_STRETCH];
} fused_stretch;

static inline fused_system fused_lay_out(const sl_call *call, sl_layout *layout) {
    fused_system the = {(const double *)call->data[B], (const double *)call->data[SCALES],
                        (double *)call->data[X]};
    double **vectors[] = {&the.r, &the.shadow, &the.p, &the.v, &the.t, &the.operand};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++)
        *vectors[i] = (double *)sl_place(layout, call->rows, sizeof(double));
    the.tolerance = settings_of(call)->tolerance;
    the.max_iterations = settings_of(call)->max_iterations;
    return the;
}

// Passes on what a stretch found. Returns whether another should follow.
static inline bool fused_report(const sl_call *call, const fused_stretch *stretch) {
    for (int i = 0; i < stretch->count; i++)
        sl_trace(call, stretch->residuals[i]);
    if (stretch->state.now.verdict != RUNNING)
        bicgstab_conclude(call, &stretch->state.now);
    return stretch->state.now.verdict == RUNNING;
}

#endif
