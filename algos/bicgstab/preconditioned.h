// The textbook's iteration with a preconditioner that the call builds first: ILU(0) or multigrid.
// ilu/cpu.h or ilu/cuda.cuh comes first, and decides where all of it runs.
#ifndef BICGSTAB_PRECONDITIONED_H
#define BICGSTAB_PRECONDITIONED_H

#include "multigrid/cycle.h"
#include "textbook.h"

// The `state` of the call that the vector operations are given.
typedef struct {
    machine on;
    double start; // of the set-up
    incomplete_lu ilu;
    hierarchy grids;
} preconditioner;

static inline size_t preconditioner_workspace(const sl_call *call) {
    if (settings_of(call)->amg)
        return multigrid_workspace(call);
    return settings_of(call)->ilu0 ? ilu_workspace(call) : 0;
}

static inline size_t preconditioned_workspace(const sl_call *call) {
    return bicgstab_textbook_workspace(call) + preconditioner_workspace(call);
}

// `in_order` is for choose_roots_in_order.
static inline preconditioner build_preconditioner(const sl_call *call, bool in_order) {
    char *memory = (char *)call->workspace + bicgstab_textbook_workspace(call);
    preconditioner self = {machine_for(call, memory, preconditioner_workspace(call))};
    self.on.works_in_order = in_order;
    wait_for_steps(&self.on);
    self.start = sl_now();
    if (settings_of(call)->amg)
        build_hierarchy(&self.on, &self.grids);
    else
        self.ilu = build_ilu(&self.on);
    return self;
}

static inline void multiply_by_system(const sl_call *call, double *to, const double *x) {
    preconditioner *self = (preconditioner *)call->state;
    sparse_matrix a = settings_of(call)->amg ? self->grids.levels[0].a : system_matrix(call);
    self->on.entries = a.entries;
    update_rows(&self->on, a, as_product(to, x));
}

static inline void apply_preconditioner(const sl_call *call, double *to, const double *x) {
    preconditioner *self = (preconditioner *)call->state;
    if (settings_of(call)->amg)
        run_cycle(&self->on, &self->grids, 0, x, to, true);
    else
        apply_ilu(&self->on, &self->ilu, to, x);
}

// Ends the set-up, and iterates. Of the operations, only `add` and `dot` count.
static inline void solve_preconditioned(preconditioner *self, vector_operations operations) {
    sl_call call = *self->on.call;
    call.state = self;
    wait_for_steps(&self->on);
    sl_set_outcome(call.problem, "preconditioner_s", sl_now() - self->start);
    if (settings_of(&call)->amg)
        describe_hierarchy(&self->on, &self->grids);
    operations.multiply = multiply_by_system;
    operations.precondition = apply_preconditioner;
    if (!sl_failed(&call))
        bicgstab_textbook(&call, &operations);
}

#endif
