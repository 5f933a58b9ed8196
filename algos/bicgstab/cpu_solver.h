// The textbook's iteration on the CPU, under any preconditioner.
#ifndef BICGSTAB_CPU_SOLVER_H
#define BICGSTAB_CPU_SOLVER_H

#include "ilu/cpu.h"
#include "loops.h"
#include "preconditioned.h"

// Multigrid takes exactly the GPU's steps here.
static inline void solve_on_cpu(sl_call *call) {
    if (!builds_preconditioner(settings_of(call))) {
        solve_with_loops(call);
        return;
    }
    preconditioner self = build_preconditioner(call, false);
    solve_preconditioned(&self, (vector_operations){.add = loop_add, .dot = loop_dot});
}

// Multigrid with regular aggregates, and with slices of as many matrices as its budget has room for,
// beginning with those that a cycle reads most.
static inline void solve_on_cpu_in_slices(const sl_call *call) {
    preconditioner self = build_preconditioner(call, true);
    grid_level *levels = self.grids.levels;
    size_t budget = hierarchy_budget(call);
    for (int number = 0; number < self.grids.count; number++)
        add_slices(&self.on, &levels[number].a, budget);
    for (int number = 0; number < self.grids.count - 1; number++) {
        add_slices(&self.on, &levels[number].p, budget);
        add_slices(&self.on, &levels[number].r, budget);
    }
    solve_preconditioned(&self, (vector_operations){.add = loop_add, .dot = loop_dot});
}

#endif
