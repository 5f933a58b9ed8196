// Tells the user how the iteration ended.
#include "bicgstab.h"

#include <inttypes.h>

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
                "tolerance of %g; raise max_iterations or tolerance",
                now->iterations, now->residual, settings->tolerance);
    else if (now->verdict > OUT_OF_ITERATIONS)
        sl_fail(call,
                "breakdown in iteration %" PRId64 " (%s), at a relative residual of %.3g; try another "
                "preconditioner or right-hand side, or a method such as GMRES",
                now->iterations + 1, causes[now->verdict], now->residual);
}
