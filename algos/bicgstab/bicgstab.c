// Solves A x = b by preconditioned BiCGStab. The check recomputes the residual in higher precision.
#include "bicgstab.h"

#include "models.h"
#include "speedlab_matrix.h"
#include "system.h"

#include <float.h>
#include <inttypes.h>

// An iteration has two products with A and 26 more operations a row. The closing residual is one product
// more. A preconditioner that is built from A counts as one product, which is the least that it can cost.
static void count_work(sl_problem *problem, double iterations) {
    const sl_buffer *a = &problem->buffers[VALUES];
    double products = (builds_preconditioner(problem->settings) ? 4 : 2) * iterations + 1;
    double rows = (double)problem->height;
    problem->flops = products * 2 * (double)a->rows * (double)a->columns + iterations * 26 * rows;
    problem->bytes =
        products * bicgstab_matrix_bytes(problem) + iterations * FUSED_VECTOR_PASSES * sizeof(double) * rows;
}

static bool declare(sl_problem *problem) {
    solver_settings *settings = problem->settings;
    settings->jacobi = sl_param_is(problem, "preconditioner", "jacobi");
    settings->ilu0 = sl_param_is(problem, "preconditioner", "ilu0");
    settings->amg = sl_param_is(problem, "preconditioner", "amg");
    settings->tolerance = sl_param_number(problem, "tolerance");
    settings->max_iterations = sl_param_integer(problem, "max_iterations");
    if (!bicgstab_declare_matrix(problem))
        return false;
    int64_t rows = problem->height;
    problem->buffers[B] = (sl_buffer){"b", SL_INPUT, SL_FLOAT64, rows, 1, SL_BY_ROWS};
    problem->buffers[SCALES] = (sl_buffer){"the preconditioner", SL_INPUT, SL_FLOAT64, rows, 1, SL_BY_ROWS};
    problem->buffers[X] = (sl_buffer){"x", SL_OUTPUT, SL_FLOAT64, rows, 1, SL_BY_ROWS};
    // A guess for the planner, until the check knows the count.
    count_work(problem, fmin(50, (double)settings->max_iterations));
    return true;
}

typedef struct {
    double residual; // |b - A x| / |b|
    double rounding; // by how much a variant's own figure for it may be off
} assessment;

static assessment assess(const sl_problem *problem) {
    const double *b = problem->buffers[B].data, *x = problem->buffers[X].data;
    long double residuals = 0, roundings = 0, squares = 0;
    for (int64_t row = 0; row < problem->height; row++) {
        matrix_row a = bicgstab_row(problem, row);
        long double rest = b[row], magnitude = fabs(b[row]);
        for (int64_t i = 0; i < a.length; i++) {
            long double term = (long double)a.values[i] * x[a.columns ? a.columns[i] : i];
            rest -= term;
            magnitude += fabsl(term);
        }
        residuals += rest * rest;
        roundings += magnitude * magnitude * (a.length + 1);
        squares += (long double)b[row] * b[row];
    }
    if (residuals == 0)
        return (assessment){0};
    return (assessment){(double)sqrtl(residuals / squares), SL_ROUNDOFF * (double)sqrtl(roundings / squares)};
}

static bool check(sl_problem *problem) {
    const double *x = problem->buffers[X].data;
    for (int64_t row = 0; row < problem->height; row++)
        if (!isfinite(x[row]))
            return sl_wrong(problem, "row %" PRId64 " of x holds %g, or was never written", row, x[row]);
    assessment found = assess(problem);
    sl_set_error(problem, found.residual);
    sl_set_outcome(problem, "residual", found.residual);
    // The cap is there because the rounding grows with x, and a wild x must not excuse itself.
    double tolerance = ((const solver_settings *)problem->settings)->tolerance;
    if (!(found.residual <= tolerance + fmin(found.rounding, tolerance)))
        return sl_wrong(problem, "the relative residual |b - A x| / |b| is %.3g, above the tolerance of %g",
                        found.residual, tolerance);
    if (builds_preconditioner(problem->settings) && isnan(sl_get_outcome(problem, "preconditioner_s")))
        return sl_wrong(problem, "the variant must build this preconditioner itself, and set the outcome "
                                 "preconditioner_s; or use preconditioner=jacobi");
    double iterations = sl_get_outcome(problem, "solver_iterations");
    if (iterations >= 0)
        count_work(problem, iterations);
    return true;
}

static bool save(sl_problem *problem, const char *path) {
    const double *scaled = problem->buffers[X].data;
    double *x = sl_keep(problem, (size_t)problem->height, sizeof *x);
    if (!x)
        return false;
    bool is_zero = true, underflows = true;
    for (int64_t row = 0; row < problem->height; row++) {
        x[row] = ldexp(scaled[row], ((const solver_settings *)problem->settings)->exponent);
        is_zero = is_zero && scaled[row] == 0;
        underflows = underflows && fabs(x[row]) < DBL_MIN;
    }
    if (underflows && !is_zero)
        return sl_cannot(problem, "cannot write %s: x is out of range, below %g; scale the inputs", path,
                         DBL_MIN);
    return sl_matrix_write(problem, path,
                           &(sl_buffer){.type = SL_FLOAT64, .rows = problem->height, .data = x});
}

static const sl_param params[] = {
    {"tolerance", SL_NUMBER, "1e-8", "stop when |b - A x| / |b| is this or less", 1e-15, 1},
    {"max_iterations", SL_INTEGER, "10000", "fail after this many", 1, 1e9},
    {"preconditioner", SL_CHOICE, "jacobi",
     "jacobi divides by the diagonal; ilu0 is incomplete LU, and amg algebraic multigrid",
     .choices = "jacobi,none,ilu0,amg"},
    {"storage", SL_CHOICE, "auto",
     "of A; auto is csr for a coordinate file or a `system`, and dense otherwise",
     .choices = "auto,dense,csr"},
    {"system", SL_CHOICE, NULL, "generates diffusion on a grid, which gets harder as it grows",
     .choices = MODEL_SYSTEMS},
    {"contrast", SL_NUMBER, NULL, "of the coefficients in anisotropic and jumping; 1000 if not set", 1, 1e12},
    {0},
};

static const sl_outcome outcomes[] = {
    {"solver_iterations", "iterations taken, each with two products; the count varies with rounding"},
    {"iteration_s", "seconds for one iteration", .compute_per = "solver_iterations"},
    {"residual", "|b - A x| / |b|, recomputed"},
    {"preconditioner_s", "seconds for the set-up of ilu0 or amg, which compute_s includes"},
    {"levels", "of the multigrid hierarchy"},
    {"operator_complexity", "the entries of all levels' matrices, over those of A"},
    {"hierarchy_memory", "the memory that multigrid keeps beside A, over that of A"},
    {0},
};

SL_ALGORITHM(.summary = "Solves A x = b by preconditioned BiCGStab, in f64",
             .size_help = "N unknowns: a dense N x N matrix, or for csr the points of a grid",
             .dimensions = 1, .sizes = "100,400,902",
             .awkward = "sizes=1,2,3,33 storage=dense,csr; sizes=131 storage=dense; sizes=3607 storage=csr "
                        "tolerance=1e-3; sizes=18 storage=dense,csr preconditioner=none; "
                        "sizes=1,2,3,67,1031 system=poisson3d,jumping preconditioner=ilu0,amg",
             .params = params, .outcomes = outcomes, .settings_size = sizeof(solver_settings),
             .min_inputs = 1, .max_inputs = 2,
             .inputs_help = "a Matrix Market or .npy file with A, and optionally one with b",
             .trace = "relative residual", .declare = declare, .fill = bicgstab_fill, .check = check,
             .endings = SL_MATRIX_ENDINGS, .save = save, .prepared = "A,the preconditioner");
