// The peer for multigrid: hypre's BiCGSTAB with one V-cycle of BoomerAMG, on each rank's rows. A user of
// hypre holds the matrix in its form from the start, so that copy is made in `prepare`.
// needs: hypre
#include "bicgstab.h"

#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    HYPRE_IJMatrix a;
    HYPRE_IJVector b, x;
    HYPRE_BigInt *rows; // the numbers of this rank's
} hypre_system;

static const char *unsupported(const sl_call *call) {
    if (!settings_of(call)->amg)
        return "hypre is the peer for multigrid; add --set preconditioner=amg";
    return sizeof(HYPRE_Int) < sizeof(int64_t) && sl_count(&call->problem->buffers[VALUES]) > INT32_MAX
               ? "this hypre has 32-bit indices, too few for these entries; use another variant"
               : NULL;
}

static HYPRE_IJVector new_vector(const sl_call *call) {
    HYPRE_IJVector vector = NULL;
    HYPRE_IJVectorCreate(MPI_COMM_WORLD, (HYPRE_BigInt)call->first_row,
                         (HYPRE_BigInt)(call->first_row + call->rows - 1), &vector);
    HYPRE_IJVectorSetObjectType(vector, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(vector);
    HYPRE_IJVectorAssemble(vector);
    return vector;
}

static void *allocate(int64_t count, size_t size) {
    void *memory = calloc((size_t)count + 1, size);
    if (!memory) { // the rank ends, as it does within hypre, since the others would wait for it
        fputs("no memory for hypre's copy of the system; use a smaller size\n", stderr);
        abort();
    }
    return memory;
}

static void setup(sl_call *call) {
    HYPRE_Init();
    sl_fact(call, "hypre", HYPRE_RELEASE_VERSION);
    hypre_system *self = call->state = allocate(1, sizeof *self);
    self->b = new_vector(call);
    self->x = new_vector(call);
    self->rows = allocate(call->rows, sizeof *self->rows);
    for (int64_t row = 0; row < call->rows; row++)
        self->rows[row] = (HYPRE_BigInt)(call->first_row + row);
}

static void prepare(sl_call *call) {
    hypre_system *self = call->state;
    csr_rows a = csr_of(call);
    const int64_t *offsets = a.offsets + a.first_row;
    int64_t entries = offsets[call->rows] - offsets[0];
    HYPRE_Int *lengths = allocate(call->rows, sizeof *lengths);
    HYPRE_BigInt *columns = allocate(entries, sizeof *columns);
    for (int64_t row = 0; row < call->rows; row++)
        lengths[row] = (HYPRE_Int)(offsets[row + 1] - offsets[row]);
    for (int64_t at = 0; at < entries; at++)
        columns[at] = a.columns[at];
    HYPRE_BigInt first = (HYPRE_BigInt)call->first_row,
                 last = (HYPRE_BigInt)(call->first_row + call->rows - 1);
    if (self->a)
        HYPRE_IJMatrixDestroy(self->a);
    HYPRE_IJMatrixCreate(MPI_COMM_WORLD, first, last, first, last, &self->a);
    HYPRE_IJMatrixSetObjectType(self->a, HYPRE_PARCSR);
    HYPRE_IJMatrixSetRowSizes(self->a, lengths);
    HYPRE_IJMatrixInitialize(self->a);
    HYPRE_IJMatrixSetValues(self->a, (HYPRE_Int)call->rows, lengths, self->rows, columns, a.values);
    HYPRE_IJMatrixAssemble(self->a);
    free(lengths);
    free(columns);
}

// The defaults, which the manual advises for diffusion. Its other advice, a threshold of 0.5 and aggressive
// coarsening, was no faster on Poisson's equation in two or three dimensions.
static HYPRE_Solver new_multigrid(void) {
    HYPRE_Solver multigrid = NULL;
    HYPRE_BoomerAMGCreate(&multigrid);
    HYPRE_BoomerAMGSetTol(multigrid, 0);
    HYPRE_BoomerAMGSetMaxIter(multigrid, 1);
    HYPRE_BoomerAMGSetKeepTranspose(multigrid, 1);
    return multigrid;
}

static void conclude(const sl_call *call, HYPRE_Solver solver) {
    HYPRE_Int iterations = 0;
    solver_progress now = {CONVERGED};
    HYPRE_ParCSRBiCGSTABGetNumIterations(solver, &iterations);
    HYPRE_ParCSRBiCGSTABGetFinalRelativeResidualNorm(solver, &now.residual);
    now.iterations = iterations;
    if (now.iterations >= settings_of(call)->max_iterations &&
        !(now.residual <= settings_of(call)->tolerance))
        now.verdict = OUT_OF_ITERATIONS;
    if (now.verdict == CONVERGED && (HYPRE_GetError() || !(now.residual <= settings_of(call)->tolerance)))
        sl_fail(call, "hypre gave up, with its error flags at %d; try another variant or preconditioner",
                (int)HYPRE_GetError());
    else
        bicgstab_conclude(call, &now);
    HYPRE_ClearAllErrors();
}

static void run(sl_call *call) {
    hypre_system *self = call->state;
    void *a = NULL, *b = NULL, *x = NULL;
    HYPRE_IJMatrixGetObject(self->a, &a);
    HYPRE_IJVectorGetObject(self->b, &b);
    HYPRE_IJVectorGetObject(self->x, &x);
    HYPRE_IJVectorSetValues(self->b, (HYPRE_Int)call->rows, self->rows, call->data[B]);
    HYPRE_ParVectorSetConstantValues(x, 0);

    double start = sl_now();
    HYPRE_Solver solver = NULL, multigrid = new_multigrid();
    HYPRE_ParCSRBiCGSTABCreate(MPI_COMM_WORLD, &solver);
    HYPRE_ParCSRBiCGSTABSetTol(solver, settings_of(call)->tolerance);
    HYPRE_ParCSRBiCGSTABSetMaxIter(solver, (HYPRE_Int)settings_of(call)->max_iterations);
    HYPRE_ParCSRBiCGSTABSetPrecond(solver, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, multigrid);
    HYPRE_ParCSRBiCGSTABSetup(solver, a, b, x);
    sl_set_outcome(call->problem, "preconditioner_s", sl_now() - start);

    HYPRE_ParCSRBiCGSTABSolve(solver, a, b, x);
    HYPRE_IJVectorGetValues(self->x, (HYPRE_Int)call->rows, self->rows, call->data[X]);
    conclude(call, solver);
    HYPRE_ParCSRBiCGSTABDestroy(solver);
    HYPRE_BoomerAMGDestroy(multigrid);
}

static void teardown(sl_call *call) {
    hypre_system *self = call->state;
    if (self->a)
        HYPRE_IJMatrixDestroy(self->a);
    HYPRE_IJVectorDestroy(self->b);
    HYPRE_IJVectorDestroy(self->x);
    free(self->rows);
    free(self);
    HYPRE_Finalize();
}

SL_VARIANT(.summary = "hypre's BiCGSTAB with BoomerAMG", .unsupported = unsupported, .setup = setup,
           .run = run, .teardown = teardown, .prepare = prepare);
