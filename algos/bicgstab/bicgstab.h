// The buffers of bicgstab, and the account that every variant keeps of how the solution is coming along.
#ifndef BICGSTAB_H
#define BICGSTAB_H

// The solver works in double precision alone, so this header must come before any other.
#define SL_F64

#include "../common/sparse/csr.h"

#ifdef __cplusplus
extern "C" {
#endif

// A dense matrix is row-major in VALUES, and has no COLUMNS or OFFSETS. SCALES is the preconditioner: the
// reciprocals of the diagonal for Jacobi's, and otherwise ones.
enum { B = AFTER_MATRIX, SCALES, X };

typedef struct {
    bool dense, jacobi;
    double tolerance;
    int64_t max_iterations;
    int exponent;   // B holds the user's b times 2^-exponent, and X likewise
    bool ilu0, amg; // preconditioners that a variant builds itself, in each call
} solver_settings;

// Fused as far as its sums allow, an iteration still reads or writes a vector this many times.
enum { FUSED_VECTOR_PASSES = 20 };

// Multigrid that has not halved the residual in this many iterations never will, and each is costly.
enum { MULTIGRID_PATIENCE = 300 };

typedef enum {
    NOT_STARTED,
    RUNNING,
    CONVERGED,
    OUT_OF_ITERATIONS,
    RHO_VANISHED,
    PIVOT_VANISHED,
    OMEGA_VANISHED,
    OVERFLOWED,
    STALLED,
} solver_verdict;

typedef struct {
    solver_verdict verdict;
    int64_t iterations;      // completed
    double b_norm, residual; // the latter is relative to the former
    double last_true_residual;
} solver_progress;

static inline const solver_settings *settings_of(const sl_call *call) {
    return (const solver_settings *)call->settings;
}

static inline bool builds_preconditioner(const solver_settings *settings) {
    return settings->ilu0 || settings->amg;
}

// Whether the method may go on to divide by `value`. Sets the verdict if not.
SL_SHARED_CODE bool can_divide(solver_progress *now, double value, solver_verdict if_zero) {
    if (now->verdict == RUNNING && !(fabs(value) > 0 && fabs(value) < INFINITY))
        now->verdict = value == 0 ? if_zero : OVERFLOWED;
    return now->verdict == RUNNING;
}

// For r = b - A x computed afresh. Only such a residual ends the iteration: the one that the recurrence
// carries drifts away from it, and where it has, the method starts again from x.
SL_SHARED_CODE void judge_true_residual(solver_progress *now, double squared_norm, double tolerance) {
    if (now->verdict == NOT_STARTED)
        now->b_norm = sqrt(squared_norm);
    now->residual = squared_norm == 0 ? 0 : sqrt(squared_norm) / now->b_norm;
    now->last_true_residual = now->residual;
    now->verdict = now->residual <= tolerance ? CONVERGED : RUNNING;
}

// Late in a solve, products with the shadow residual are mere rounding, and can be zero by chance. So after
// such a breakdown the method starts again from x, if its last start has halved the residual.
SL_SHARED_CODE bool starts_again(solver_progress *now) {
    if ((now->verdict != RHO_VANISHED && now->verdict != PIVOT_VANISHED) ||
        now->residual > now->last_true_residual / 2)
        return false;
    now->verdict = RUNNING;
    now->residual = 0; // calls for the true one
    return true;
}

// Sets the outcome, or fails the case with the cause.
void bicgstab_conclude(const sl_call *call, const solver_progress *now);

// Each fails the case, and says which preconditioner to try. The row counts from 0.
void bicgstab_cannot_coarsen(const sl_call *call);
void bicgstab_zero_pivot(const sl_call *call, int64_t row);

// The `unsupported` of a variant that builds no preconditioner.
const char *bicgstab_needs_scales(const sl_call *call);

#ifdef __cplusplus
}
#endif
#endif
