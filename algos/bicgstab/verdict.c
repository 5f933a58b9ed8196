// Tells the user how the iteration ended, or why it could not begin.
#include "bicgstab.h"

#include <inttypes.h>

static const char *other_preconditioners(const solver_settings *settings) {
    if (settings->dense)
        return settings->jacobi ? "none" : "jacobi";
    if (settings->amg)
        return "ilu0 or jacobi";
    return settings->ilu0 ? "amg or jacobi" : "amg or ilu0";
}

void bicgstab_conclude(const sl_call *call, const solver_progress *now) {
    static const char *const causes[] = {
        [RHO_VANISHED] = "rho = 0: the residual is orthogonal to the shadow residual",
        [PIVOT_VANISHED] = "A p is orthogonal to the shadow residual, or zero if A is singular",
        [OMEGA_VANISHED] = "omega = 0: A s is orthogonal to s",
        [OVERFLOWED] = "the numbers overflowed",
    };
    const solver_settings *settings = settings_of(call);
    if (now->verdict == CONVERGED)
        sl_set_outcome(call->problem, "solver_iterations", (double)now->iterations);
    else if (now->verdict == OUT_OF_ITERATIONS)
        sl_fail(call,
                "no convergence in %" PRId64 " iterations: the relative residual is %.3g, above the "
                "tolerance of %g; raise max_iterations or tolerance, or try --set preconditioner=%s",
                now->iterations, now->residual, settings->tolerance, other_preconditioners(settings));
    else if (now->verdict == STALLED)
        sl_fail(call,
                "no convergence: multigrid has not halved the relative residual in %d iterations, and it is "
                "%.3g, above the tolerance of %g; raise tolerance, or try --set preconditioner=%s",
                MULTIGRID_PATIENCE, now->residual, settings->tolerance, other_preconditioners(settings));
    else if (now->verdict > OUT_OF_ITERATIONS)
        sl_fail(call,
                "breakdown in iteration %" PRId64 " (%s), at a relative residual of %.3g; try --set "
                "preconditioner=%s, another right-hand side, or a method such as GMRES",
                now->iterations + 1, causes[now->verdict], now->residual, other_preconditioners(settings));
}

void bicgstab_cannot_coarsen(const sl_call *call) {
    sl_fail(
        call,
        "multigrid cannot coarsen this matrix: too few of its rows are linked by entries whose sign is "
        "opposite to the diagonal's, and which do not outweigh it; try --set preconditioner=ilu0 or jacobi");
}

void bicgstab_zero_pivot(const sl_call *call, int64_t row) {
    sl_fail(call,
            "ILU(0) meets a zero pivot in row %" PRId64 ", or one that is out of range; try --set "
            "preconditioner=jacobi or none, or put the rows in another order",
            row + 1);
}

const char *bicgstab_needs_scales(const sl_call *call) {
    return builds_preconditioner(settings_of(call))
               ? "it has only the preconditioners jacobi and none; use serial, openmp or cuda/tuned"
               : NULL;
}
