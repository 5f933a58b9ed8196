// One cycle of multigrid: smooth the error, correct it on the next level, and smooth again.
#ifndef BICGSTAB_CYCLE_H
#define BICGSTAB_CYCLE_H

#include "hierarchy.h"

// Two of Jacobi's sweeps, whose lengths are the inverse roots of Chebyshev's polynomial over [0.2, 1].
// Convection makes eigenvalues complex, and those would grow under the long sweep.
static const double FIRST_SWEEP = 1.1327, SECOND_SWEEP = 3.1530, CAUTIOUS_SWEEP = 2;

STEP_CODE void sweep_from_zero(int64_t row, const double *weights, const double *b, double length,
                               double *x) {
    x[row] = length * weights[row] * b[row];
}

static inline void smooth(const machine *on, const grid_level *level, const double *b, double *x,
                          bool from_zero) {
    row_update first = {level->spare, x, FIRST_SWEEP, x, b, level->weights};
    double length = level->shape.skew < HARMFUL_SKEW ? SECOND_SWEEP : CAUTIOUS_SWEEP;
    row_update second = {x, level->spare, length, level->spare, b, level->weights};
    if (from_zero)
        FOR_EACH(on, level->a.rows, sweep_from_zero, level->weights, b, first.factor, first.to);
    else
        update_rows(on, level->a, first);
    update_rows(on, level->a, second);
}

static inline bool is_inverted(const hierarchy *self, int number) {
    return number == self->count - 1 && self->inverse.rows;
}

// A second visit makes a W-cycle, whose convergence hardly depends on the number of levels. It is left out
// where it would cost more than the level above, and deep down, where the visits would be many and tiny.
static inline int visits_to(const hierarchy *self, int number) {
    enum { DEEPEST_REVISITED = 3 };
    bool is_cheap = 2 * self->levels[number].a.entries <= self->levels[number - 1].a.entries;
    return is_cheap && number <= DEEPEST_REVISITED && !is_inverted(self, number) ? 2 : 1;
}

// Improves x towards the solution of A x = b on one level.
static inline void run_cycle(machine *on, const hierarchy *self, int number, const double *b, double *x,
                             bool from_zero) {
    const grid_level *level = &self->levels[number], *coarse = level + 1;
    on->entries = level->a.entries;
    if (is_inverted(self, number)) {
        update_rows(on, self->inverse, as_product(x, b));
        return;
    }
    smooth(on, level, b, x, from_zero);
    if (number + 1 < self->count) {
        row_update residual = {level->spare, x, 1, NULL, b}, correction = {x, coarse->x, -1, x};
        update_rows(on, level->a, residual);
        update_rows(on, level->r, as_product(coarse->b, level->spare));
        for (int visit = 0; visit < visits_to(self, number + 1); visit++)
            run_cycle(on, self, number + 1, coarse->b, coarse->x, visit == 0);
        on->entries = level->a.entries;
        update_rows(on, level->p, correction);
    }
    smooth(on, level, b, x, false);
}

#endif
