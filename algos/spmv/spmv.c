// Sparse matrix times vector, y = A x, checked row by row against sums in higher precision.
#include "spmv.h"

#include "../common/sparse/csr_source.h"
#include "../common/underflow.h"
#include "patterns.h"

#include <float.h>

typedef struct {
    sl_matrix a, x;
} files;

static bool fits_precision(sl_problem *problem, const char *path, const sl_matrix *matrix) {
    double largest = 0;
    for (int64_t i = 0; i < matrix->count; i++)
        largest = fmax(largest, fabs(matrix->entries[i].value));
    return SL_REAL == SL_FLOAT64 || largest == 0 || (largest >= FLT_MIN && largest <= FLT_MAX) ||
           sl_refuse(problem, "%s: its largest entry, %g, is out of range for f32; add --set precision=f64",
                     path, largest);
}

static bool read_files(sl_problem *problem) {
    files *given = problem->loaded = sl_keep(problem, 1, sizeof *given);
    const char *const *paths = problem->inputs;
    if (!given || !sl_matrix_read(problem, paths[0], &given->a) ||
        !fits_precision(problem, paths[0], &given->a))
        return false;
    sl_set_size(problem, given->a.columns, given->a.rows == given->a.columns ? 0 : given->a.rows);
    return problem->input_count == 1 ||
           (sl_matrix_read_vector(problem, paths[1], problem->width, &given->x) &&
            fits_precision(problem, paths[1], &given->x));
}

static bool declare(sl_problem *problem) {
    if (problem->input_count && sl_param_is_set(problem, "pattern"))
        return sl_refuse(problem,
                         "pattern is for generated matrices, and %s has its own; leave one of them out",
                         problem->inputs[0]);
    if (problem->input_count && !read_files(problem))
        return false;
    const files *given = problem->loaded;
    if (!csr_declare(problem, given ? &given->a : NULL))
        return false;
    generator made = generator_of(problem);
    if (made.kind != GRID5)
        problem->buffers[VALUES].rows = problem->buffers[COLUMNS].rows = pattern_entries(&made);
    int64_t rows = problem->height, columns = problem->width;
    problem->buffers[X] = (sl_buffer){"x", SL_INPUT, SL_REAL, columns};
    problem->buffers[Y] = (sl_buffer){"y", SL_OUTPUT, SL_REAL, rows, 1, SL_BY_ROWS};
    problem->buffers[EXPECTED] = (sl_buffer){"A x", SL_REFERENCE, SL_FLOAT64, rows};
    problem->buffers[ALLOWED] = (sl_buffer){"tolerances", SL_REFERENCE, SL_FLOAT64, rows};
    problem->flops = 2 * (double)problem->buffers[VALUES].rows;
    problem->bytes = csr_bytes(problem) + sizeof(sl_real) * (double)(rows + columns);
    return true;
}

static void fill(sl_problem *problem) {
    const files *given = problem->loaded;
    generator made = generator_of(problem);
    if (made.kind == GRID5)
        csr_fill(problem, given ? &given->a : NULL);
    else
        fill_pattern(problem, &made);
    if (given && problem->input_count > 1)
        sl_matrix_spread(&given->x, &problem->buffers[X]);
    else
        sl_fill_uniform(problem, X, -1, 1);
}

// In any order, a sum of n products is off by n roundoffs of their magnitudes at most.
static void sum_rows(const sl_problem *problem, int64_t begin, int64_t end) {
    const sl_buffer *buffers = problem->buffers;
    const sl_real *values = buffers[VALUES].data, *x = buffers[X].data;
    const int32_t *columns = buffers[COLUMNS].data;
    const int64_t *offsets = buffers[OFFSETS].data;
    for (int64_t row = begin; row < end; row++) {
        long double sum = 0, magnitude = 0;
        for (int64_t at = offsets[row]; at < offsets[row + 1]; at++) {
            sum += (long double)values[at] * x[columns[at]];
            magnitude += fabsl((long double)values[at] * x[columns[at]]);
        }
        double terms = (double)(offsets[row + 1] - offsets[row]);
        ((double *)buffers[EXPECTED].data)[row] = (double)sum;
        ((double *)buffers[ALLOWED].data)[row] =
            (double)((terms + 1) * SL_ROUNDOFF * magnitude) + terms * SMALLEST_REAL;
    }
}

static bool check(sl_problem *problem) {
    return sl_check_within(problem, Y, EXPECTED, ALLOWED);
}

static bool save(sl_problem *problem, const char *path) {
    return sl_matrix_write(problem, path, &problem->buffers[Y]);
}

static const sl_param params[] = {
    SL_PRECISION_PARAM,
    // It has no preset, so that the cases of runs from before it are still the same cases.
    {"pattern", SL_CHOICE, NULL, "where a generated matrix has its entries; grid5 if it is not set",
     .choices = "grid5,grid27,blocks,random,power_law,long_rows"},
    {0},
};

SL_ALGORITHM(.summary = "Sparse matrix times vector, y = A x, in compressed sparse rows",
             .size_help = "N rows and columns: by default the points of a five-point grid", .dimensions = 1,
             .sizes = "1e4,1e5,1e6",
             .awkward =
                 "sizes=1,2,3,31,257,1024,20011; sizes=3,1001,8011 pattern=grid27,blocks,power_law,long_rows",
             .params = params, .single_pass = true, .min_inputs = 1, .max_inputs = 2,
             .inputs_help = "a Matrix Market or .npy file with A, and optionally one with x",
             .declare = declare, .fill = fill, .reference_rows = sum_rows, .check = check,
             .endings = SL_MATRIX_ENDINGS, .save = save, .prepared = "A", .needs_all_flops = true);
