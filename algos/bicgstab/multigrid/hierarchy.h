// The set-up of algebraic multigrid: from A alone, ever smaller matrices R A P, until one can be inverted.
#ifndef BICGSTAB_HIERARCHY_H
#define BICGSTAB_HIERARCHY_H

#include "coarsest.h"
#include "product.h"
#include "transfer.h"

enum { MOST_LEVELS = 32, LARGEST_INVERTED = 64 };

typedef struct {
    sparse_matrix a;
    sparse_matrix p, r; // from and to the next level
    double *weights;    // of the smoother
    double *b, *x;      // the finest level has the solver's instead
    double *spare;
    asymmetry shape;
} grid_level;

typedef struct {
    grid_level levels[MOST_LEVELS];
    int count;
    sparse_matrix inverse; // of the last level; without rows if that is only smoothed
} hierarchy;

static inline size_t hierarchy_budget(const sl_call *call) {
    enum { TIMES_THE_MATRIX = 4 };
    return TIMES_THE_MATRIX * bytes_of_matrix(call->rows, system_matrix(call).entries);
}

// The scratch of the set-up fits into the same budget, except in a small system.
static inline size_t multigrid_workspace(const sl_call *call) {
    enum { SMALL_SCRATCH = 1 << 18 };
    return hierarchy_budget(call) + SMALL_SCRATCH;
}

// The l1 smoother (Baker, Falgout, Kolev and Yang, 2011) divides by the sum of a row's magnitudes, which
// keeps the eigenvalues of weights * A within 1, with no estimate. A row of mere rounding errors is left
// alone.
STEP_CODE void weigh_for_smoother(int64_t row, sparse_matrix a, double *magnitudes, bool is_finest,
                                  double *weights) {
    double sum = 0, diagonal = 0;
    for (int64_t at = a.offsets[row]; at < a.offsets[row + 1]; at++) {
        sum += fabs(a.values[at]);
        diagonal += a.columns[at] == row ? a.values[at] : 0;
    }
    if (is_finest)
        magnitudes[row] = sum;
    weights[row] = sum > ROUNDING_NOISE * magnitudes[row] ? (diagonal < 0 ? -1 : 1) / sum : 0;
}

STEP_CODE void restrict_magnitude(int64_t row, sparse_matrix r, const double *fine, double *coarse) {
    double sum = 0;
    for (int64_t at = r.offsets[row]; at < r.offsets[row + 1]; at++)
        sum += fabs(r.values[at]) * fine[r.columns[at]];
    coarse[row] = sum;
}

static inline grid_level new_level(machine *on, sparse_matrix a, bool is_finest) {
    grid_level level = {a};
    level.weights = KEEP(on, double, a.rows);
    level.spare = KEEP(on, double, a.rows);
    level.b = is_finest ? NULL : KEEP(on, double, a.rows);
    level.x = is_finest ? NULL : KEEP(on, double, a.rows);
    return level;
}

// Makes the level after `fine`, unless what is kept would then pass `limit`.
static inline bool try_level(machine *on, grid_level *fine, coarsening the, double damping, size_t limit) {
    machine before = *on;
    fine->p = make_interpolation(on, fine->a, the, damping);
    fine->r = make_restriction(on, fine->p, fine->weights, fine->shape.is_weighed);
    sparse_matrix coarse =
        multiply_matrices(on, fine->r, multiply_matrices(on, fine->a, fine->p, false), true);
    fine[1] = new_level(on, coarse, false);
    bool fits = !on->is_full && on->kept <= limit && coarse.entries <= fine->a.entries;
    on->top = before.top;
    if (!fits)
        *on = before;
    return fits;
}

// Under convection, smoothed interpolation gives coarse matrices that are unstable, so it fades out.
static inline double damping_for(asymmetry shape) {
    return 0.75 * fmax(0, fmin(1, (HARMFUL_SKEW - shape.skew) / (HARMFUL_SKEW - HARMLESS_SKEW)));
}

// Smoothed interpolation fills the coarse matrix of a graph without locality. Plain interpolation never does.
// The first must leave a quarter of the remaining budget to the levels below.
static inline bool add_level(machine *on, grid_level *fine, size_t budget) {
    size_t top = on->top;
    fine->shape = measure_asymmetry(on, fine->a, fine->weights);
    coarsening the = coarsen(on, fine->a, fine->weights);
    double damping = damping_for(fine->shape);
    bool shrinks = the.count > 0 && 10 * the.count <= 8 * fine->a.rows;
    bool added =
        shrinks && ((damping > 0 && try_level(on, fine, the, damping, budget - (budget - on->kept) / 4)) ||
                    try_level(on, fine, the, 0, budget));
    on->top = top;
    on->is_full = false;
    return added;
}

static inline bool can_invert(const machine *on, sparse_matrix a, size_t budget) {
    return a.rows <= LARGEST_INVERTED && on->kept + bytes_of_matrix(a.rows, a.rows * a.rows) <= budget;
}

// Fails the case if there is no second level, unless the first is tiny.
static inline void build_hierarchy(machine *on, hierarchy *self) {
    size_t budget = hierarchy_budget(on->call);
    grid_level *level = self->levels;
    *level = new_level(on, system_matrix(on->call), true);
    double *magnitudes = level->spare; // which is free until the first cycle
    for (self->count = 1;; self->count++, level++) {
        on->entries = level->a.entries;
        FOR_EACH(on, level->a.rows, weigh_for_smoother, level->a, magnitudes, self->count == 1,
                 level->weights);
        if (can_invert(on, level->a, budget))
            self->inverse = invert(on, level->a, magnitudes);
        if (self->inverse.rows || self->count == MOST_LEVELS || !add_level(on, level, budget))
            break;
        FOR_EACH(on, level->r.rows, restrict_magnitude, level->r, magnitudes, level[1].spare);
        magnitudes = level[1].spare;
    }
    if (on->is_full || (self->count == 1 && level->a.rows > LARGEST_INVERTED))
        bicgstab_cannot_coarsen(on->call);
}

static inline void describe_hierarchy(const machine *on, const hierarchy *self) {
    sparse_matrix a = self->levels[0].a;
    int64_t entries = 0;
    for (int number = 0; number < self->count; number++)
        entries += self->levels[number].a.entries;
    sl_set_outcome(on->call->problem, "levels", self->count);
    sl_set_outcome(on->call->problem, "operator_complexity", (double)entries / (double)a.entries);
    sl_set_outcome(on->call->problem, "hierarchy_memory",
                   (double)on->kept / (double)bytes_of_matrix(a.rows, a.entries));
}

#endif
