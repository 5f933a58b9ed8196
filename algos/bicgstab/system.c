// Where the linear system comes from: the user's files, or a generator.
#include "system.h"

#include "../common/other_data.h"
#include "../common/sparse/csr_source.h"
#include "models.h"

#include <float.h>
#include <inttypes.h>

typedef struct {
    sl_matrix a, b;
} files;

static const char *need_for_diagonal(const solver_settings *settings) {
    if (settings->ilu0)
        return "ILU(0) has a zero pivot there";
    return settings->amg ? "multigrid's smoother divides by it" : "the Jacobi preconditioner divides by it";
}

// Elimination may yet fill a zero that the file spells out.
static bool has_full_diagonal(sl_problem *problem, const sl_matrix *a) {
    const solver_settings *settings = problem->settings;
    int64_t present = 0, first_absent = 0;
    for (const sl_matrix_entry *entry = a->entries; entry < a->entries + a->count; entry++)
        if (entry->row == entry->column && (settings->ilu0 || fabs(entry->value) >= DBL_MIN)) {
            present++;
            first_absent += entry->row == first_absent;
        }
    return present == a->rows ||
           sl_refuse(problem,
                     "%s has a zero diagonal in %" PRId64 " of %" PRId64 " rows (the first is row %" PRId64
                     "), and %s; add --set preconditioner=none",
                     problem->inputs[0], a->rows - present, a->rows, first_absent + 1,
                     need_for_diagonal(settings));
}

static bool read_files(sl_problem *problem, bool needs_diagonal) {
    files *given = problem->loaded = sl_keep(problem, 1, sizeof *given);
    if (!given || !sl_matrix_read(problem, problem->inputs[0], &given->a))
        return false;
    if (given->a.rows != given->a.columns)
        return sl_refuse(problem,
                         "%s is not square: it is %" PRId64 " x %" PRId64 "; give a square matrix first",
                         problem->inputs[0], given->a.rows, given->a.columns);
    sl_set_size(problem, given->a.rows, 0);
    if (problem->input_count > 1 &&
        !sl_matrix_read_vector(problem, problem->inputs[1], given->a.rows, &given->b))
        return false;
    return !needs_diagonal || has_full_diagonal(problem, &given->a);
}

static bool has_one_source(sl_problem *problem) {
    if (problem->input_count && sl_param_is_set(problem, "system"))
        return sl_refuse(problem, "system is for generated matrices; leave it out, or leave out the files");
    bool has_contrast =
        sl_param_is(problem, "system", "anisotropic") || sl_param_is(problem, "system", "jumping");
    return has_contrast || !sl_param_is_set(problem, "contrast") ||
           sl_refuse(problem, "contrast is for system=anisotropic and system=jumping; leave it out");
}

// In a small matrix that says little.
static bool is_mostly_filled(const sl_matrix *a) {
    enum { FEW_ROWS = 64 };
    int64_t filled = 0;
    for (int64_t i = 0; i < a->count; i++)
        filled += a->entries[i].value != 0;
    return a->rows > FEW_ROWS && filled > a->rows * a->rows / 2;
}

static bool suits_preconditioner(sl_problem *problem) {
    const solver_settings *settings = problem->settings;
    const files *given = problem->loaded;
    if (settings->dense && builds_preconditioner(settings))
        return sl_refuse(
            problem,
            "%s is for sparse systems, and this one is dense; use --set preconditioner=jacobi, or %s",
            settings->amg ? "amg" : "ilu0",
            given || sl_param_is_set(problem, "system") ? "--set storage=csr if it is mostly zeros"
                                                        : "a sparse one, such as --set system=poisson2d");
    return !settings->amg || !given || !is_mostly_filled(&given->a) ||
           sl_refuse(problem, "amg is for sparse systems, and %s is dense; use --set preconditioner=jacobi",
                     problem->inputs[0]);
}

bool bicgstab_declare_matrix(sl_problem *problem) {
    solver_settings *settings = problem->settings;
    if (!has_one_source(problem) ||
        (problem->input_count && !read_files(problem, settings->jacobi || builds_preconditioner(settings))))
        return false;
    const files *given = problem->loaded;
    bool is_model = sl_param_is_set(problem, "system"), comes_dense = given ? given->a.dense : !is_model;
    settings->dense =
        sl_param_is(problem, "storage", "auto") ? comes_dense : sl_param_is(problem, "storage", "dense");
    if (!suits_preconditioner(problem))
        return false;
    if (!settings->dense && is_model)
        return csr_declare(problem, &(sl_matrix){.count = bicgstab_model_entries(problem)});
    if (!settings->dense)
        return csr_declare(problem, given ? &given->a : NULL);
    problem->buffers[VALUES] =
        (sl_buffer){"A", SL_INPUT, SL_FLOAT64, problem->height, problem->width, SL_BY_ROWS};
    return true;
}

double bicgstab_matrix_bytes(const sl_problem *problem) {
    const solver_settings *settings = problem->settings;
    return settings->dense ? sizeof(double) * (double)problem->width * (double)problem->height
                           : csr_bytes(problem);
}

matrix_row bicgstab_row(const sl_problem *problem, int64_t row) {
    const double *values = problem->buffers[VALUES].data;
    const int32_t *columns = problem->buffers[COLUMNS].data;
    const int64_t *offsets = problem->buffers[OFFSETS].data;
    if (!offsets)
        return (matrix_row){values + row * problem->width, NULL, problem->width};
    return (matrix_row){values + offsets[row], columns + offsets[row], offsets[row + 1] - offsets[row]};
}

// Entries that fall off as 1 / sqrt(1 + distance from the diagonal) make a positive definite matrix whose
// least eigenvalue is 0.21 or more, and whose largest grows with the size. Tilting it adds a skew part, and
// the noise that VALUES arrives with is scaled to a norm near 0.06, so every seed gives a regular system.
static void shape_dense_rows(void *context, int64_t begin, int64_t end) {
    enum { ROW_SCALE = 100 };
    const sl_problem *problem = context;
    double noise = 0.05 / sqrt((double)problem->width);
    for (int64_t row = begin; row < end; row++) {
        double *a = (double *)problem->buffers[VALUES].data + row * problem->width;
        double scale = 1 + sl_random(problem->seed, ROW_SCALE, (uint64_t)row);
        for (int64_t column = 0; column < problem->width; column++) {
            double tilt = 1 + 0.05 * ((column < row) - (column > row));
            a[column] = scale * (tilt / sqrt(1 + fabs((double)(row - column))) + noise * a[column]);
        }
    }
}

static void fill_matrix(sl_problem *problem, bool dense) {
    const files *given = problem->loaded;
    if (sl_param_is_set(problem, "system")) {
        bicgstab_fill_model(problem);
    } else if (!dense) {
        csr_fill(problem, given ? &given->a : NULL);
    } else if (given) {
        sl_matrix_spread(&given->a, &problem->buffers[VALUES]);
    } else {
        sl_fill_uniform(problem, VALUES, -1, 1);
        sl_parallel_for(problem->height, 8 * problem->width, shape_dense_rows, problem);
    }
}

static void fill_right_side(sl_problem *problem) {
    const files *given = problem->loaded;
    double *b = problem->buffers[B].data;
    if (!given)
        sl_fill_uniform(problem, B, -1, 1);
    else if (problem->input_count > 1)
        sl_matrix_spread(&given->b, &problem->buffers[B]);
    else
        for (int64_t i = 0; i < given->a.count; i++)
            b[given->a.entries[i].row] += given->a.entries[i].value;
}

// The dot products square b's units. Scaling by a power of two keeps them in range, and changes no digit.
static void normalise_right_side(sl_problem *problem, int *exponent) {
    double *b = problem->buffers[B].data, largest = 0;
    for (int64_t row = 0; row < problem->height; row++)
        largest = fmax(largest, fabs(b[row]));
    if (!isfinite(largest)) {
        sl_refuse(problem,
                  "a row of A adds up to a number that is out of range; scale the matrix, or give b");
        return;
    }
    frexp(largest, exponent);
    for (int64_t row = 0; row < problem->height; row++)
        b[row] = ldexp(b[row], -*exponent);
}

static double diagonal_of(const sl_problem *problem, int64_t row) {
    matrix_row a = bicgstab_row(problem, row);
    int64_t at = a.columns ? 0 : row;
    while (a.columns && a.columns[at] != row)
        at++;
    return a.values[at];
}

// Until the preconditioner is filled in, its buffer holds the signs.
static void disguise_rows(void *context, int64_t begin, int64_t end) {
    const sl_problem *problem = context;
    const double *signs = problem->buffers[SCALES].data;
    double factor = ldexp(2, (int)(3 * other_choice(problem, problem->height)));
    for (int64_t row = begin; row < end; row++) {
        matrix_row a = bicgstab_row(problem, row);
        for (int64_t i = 0; i < a.length; i++)
            ((double *)a.values)[i] *= factor * signs[row] * signs[a.columns ? a.columns[i] : i];
        ((double *)problem->buffers[B].data)[row] *= signs[row];
    }
}

// Another system would take other iterations. So this one becomes 2^k S A S and S b, where S is a diagonal of
// random signs: every step rounds as before, and x becomes 2^-k S x. Multigrid relies on the signs of
// the entries, so there S is -1 throughout.
static void disguise(sl_problem *problem) {
    bool amg = ((const solver_settings *)problem->settings)->amg;
    for (int64_t row = 0; row < problem->height; row++)
        ((double *)problem->buffers[SCALES].data)[row] = amg || other_choice(problem, row) < 0.5 ? -1 : 1;
    sl_parallel_for(problem->height, sl_count(&problem->buffers[VALUES]) / problem->height, disguise_rows,
                    problem);
}

void bicgstab_fill(sl_problem *problem) {
    solver_settings *settings = problem->settings;
    sl_problem own = *problem;
    own.seed = sl_own_seed(problem);
    fill_matrix(&own, settings->dense);
    fill_right_side(&own);
    normalise_right_side(problem, &settings->exponent);
    if (has_other_data(problem))
        disguise(problem);
    for (int64_t row = 0; row < problem->height; row++)
        ((double *)problem->buffers[SCALES].data)[row] = settings->jacobi ? 1 / diagonal_of(problem, row) : 1;
}
