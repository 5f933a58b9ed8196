// BiCGStab with a right preconditioner (van der Vorst, 1992), with both of the thesis's stopping tests.
#include "textbook.h"

typedef struct {
    const sl_call *call;
    vector_operations does;
    double *r, *shadow, *p, *v, *t, *scaled; // r also holds s, the residual half way through an iteration
    double rho, alpha, omega;                // of the last iteration; a rho of 0 says that there was none
    solver_progress now;
    double next_goal; // for the residual
    int64_t last_success;
} solver;

static size_t lay_out(const sl_call *call, void *workspace, solver *self) {
    sl_layout layout = {workspace};
    double **vectors[] = {&self->r, &self->shadow, &self->p, &self->v, &self->t, &self->scaled};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++)
        *vectors[i] = sl_place(&layout, sl_max(call->rows, 1), sizeof(double));
    return layout.used;
}

size_t bicgstab_textbook_workspace(const sl_call *call) {
    return lay_out(call, NULL, &(solver){0});
}

static bool is_preconditioned(const sl_call *call) {
    return settings_of(call)->jacobi || builds_preconditioner(settings_of(call));
}

// The vectors that an iteration reads or writes: in two products, six dot products and six additions, and in
// preconditioning twice.
double bicgstab_textbook_traffic(const sl_call *call) {
    int passes = 4 + 9 + 18 + (is_preconditioned(call) ? 6 : 0);
    double iterations = sl_get_outcome(call->problem, "solver_iterations");
    return call->problem->bytes +
           iterations * (passes - FUSED_VECTOR_PASSES) * sizeof(double) * (double)call->height;
}

static void copy(const solver *self, double *to, const double *from) {
    self->does.add(self->call, to, from, 0, from);
}

static void start_from_true_residual(solver *self) {
    const sl_call *call = self->call;
    double *x = call->data[X], *b = call->data[B];
    if (self->now.verdict == NOT_STARTED) {
        self->does.add(call, x, b, -1, b);
        copy(self, self->r, b);
    } else {
        self->does.multiply(call, self->t, x);
        self->does.add(call, self->r, b, -1, self->t);
    }
    judge_true_residual(&self->now, self->does.dot(call, self->r, self->r), settings_of(call)->tolerance);
    copy(self, self->shadow, self->r);
    self->rho = 0;
}

// Sets `product` to A times the preconditioned direction, and returns that direction.
static const double *look_along(const solver *self, const double *direction, double *product) {
    if (is_preconditioned(self->call)) {
        self->does.precondition(self->call, self->scaled, direction);
        direction = self->scaled;
    }
    self->does.multiply(self->call, product, direction);
    return direction;
}

// Returns whether the residual seems small enough after the step.
static bool step(solver *self, double length, const double *direction, const double *product) {
    const sl_call *call = self->call;
    self->does.add(call, call->data[X], call->data[X], length, direction);
    self->does.add(call, self->r, self->r, -length, product);
    self->now.residual = sqrt(self->does.dot(call, self->r, self->r)) / self->now.b_norm;
    return self->now.residual <= settings_of(call)->tolerance;
}

static void choose_direction(solver *self, double rho) {
    if (self->rho == 0) {
        copy(self, self->p, self->r);
    } else {
        self->does.add(self->call, self->p, self->p, -self->omega, self->v);
        self->does.add(self->call, self->p, self->r, rho / self->rho * (self->alpha / self->omega), self->p);
    }
    self->rho = rho;
}

// Returns false on a breakdown.
static bool iterate(solver *self) {
    const sl_call *call = self->call;
    double rho = self->does.dot(call, self->shadow, self->r);
    if (!can_divide(&self->now, rho, RHO_VANISHED))
        return false;
    choose_direction(self, rho);
    const double *direction = look_along(self, self->p, self->v);
    double pivot = self->does.dot(call, self->shadow, self->v);
    if (!can_divide(&self->now, pivot, PIVOT_VANISHED))
        return false;
    self->alpha = rho / pivot;
    if (step(self, self->alpha, direction, self->v))
        return true;

    direction = look_along(self, self->r, self->t);
    double ts = self->does.dot(call, self->t, self->r), tt = self->does.dot(call, self->t, self->t);
    self->omega = tt == 0 ? 0 : ts / tt;
    if (!can_divide(&self->now, self->omega, OMEGA_VANISHED))
        return false;
    step(self, self->omega, direction, self->t);
    return true;
}

static bool has_stalled(solver *self) {
    if (self->now.residual <= self->next_goal) {
        self->next_goal = self->now.residual / 2;
        self->last_success = self->now.iterations;
    }
    return settings_of(self->call)->amg && self->now.iterations - self->last_success >= MULTIGRID_PATIENCE;
}

void bicgstab_textbook(const sl_call *call, const vector_operations *operations) {
    const solver_settings *settings = settings_of(call);
    solver self = {.call = call, .does = *operations, .next_goal = 0.5};
    solver_progress *now = &self.now;
    lay_out(call, call->workspace, &self);
    start_from_true_residual(&self);
    sl_trace(call, now->residual);
    while (now->verdict == RUNNING && !sl_failed(call) && (iterate(&self) || starts_again(now))) {
        now->iterations++;
        if (now->residual <= settings->tolerance)
            start_from_true_residual(&self);
        sl_trace(call, now->residual);
        if (now->verdict == RUNNING && now->iterations == settings->max_iterations)
            now->verdict = OUT_OF_ITERATIONS;
        if (now->verdict == RUNNING && has_stalled(&self))
            now->verdict = STALLED;
    }
    bicgstab_conclude(call, now);
}
