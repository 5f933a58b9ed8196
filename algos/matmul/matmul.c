// Matrix product, C = A B. The check multiplies both sides by random vectors, C p = A (B p), which
// looks at every element of C at the cost of a few matrix-vector products.
#include "matmul.h"

#include "../common/underflow.h"

#include <inttypes.h>

// Two probes are signs, so that every element counts in full. They agree on a quarter of all pairs of columns
// and would miss a swap of those, so a third takes any value between -1 and 1.
enum { SIGN_PROBES = 2, PROBE_COUNT, SQUARES = PROBE_COUNT, FIGURES };
enum { PROBE_STREAM = 100, POWER_STREAM };

// The sums of the check must round less than those that it judges.
#ifdef SL_F64
typedef long double wide;
#else
typedef double wide;
#endif

static bool declare(sl_problem *problem) {
    if (problem->dimensions == 2)
        return sl_refuse(problem, "sizes: matmul takes N, or MxNxK for an M x K matrix times a K x N one");
    int64_t m = problem->size[0], n = problem->size[1], k = problem->size[2];
    problem->buffers[A] = (sl_buffer){"A", SL_INPUT, SL_REAL, m, k, SL_BY_ROWS};
    problem->buffers[B] = (sl_buffer){"B", SL_INPUT, SL_REAL, k, n};
    problem->buffers[C] = (sl_buffer){"C", SL_OUTPUT, SL_REAL, m, n, SL_BY_ROWS};
    problem->buffers[PROBES] = (sl_buffer){"probes", SL_PRIVATE, SL_FLOAT64, n, FIGURES};
    problem->buffers[EXPECTED] = (sl_buffer){"A B p", SL_REFERENCE, SL_FLOAT64, m, FIGURES};
    problem->buffers[B].by_columns = problem->buffers[C].by_columns = true;
    problem->flops = 2 * (double)m * (double)n * (double)k;
    problem->bytes =
        sizeof(sl_real) * ((double)m * (double)k + (double)k * (double)n + (double)m * (double)n);
    problem->check_bytes = FIGURES * sizeof(double) * ((double)m + (double)k);
    return true;
}

static int power_of(const sl_problem *problem, int index, int64_t line) {
    return (int)(41 * sl_random(problem->seed, POWER_STREAM + index, line)) - 20;
}

// Scales by powers of two from 2^-20 to 2^20: A's rows and B's columns, every element by itself, or A's
// columns against B's rows, so that the large elements of one meet the small ones of the other.
static void spread(sl_problem *problem, int index) {
    const sl_buffer *buffer = &problem->buffers[index];
    bool scattered = sl_param_is(problem, "values", "scattered"),
         opposed = sl_param_is(problem, "values", "opposed");
    sl_real *data = buffer->data;
    for (int64_t i = 0; i < sl_count(buffer); i++) {
        int64_t line = scattered ? i : (index == A) != opposed ? i / buffer->columns : i % buffer->columns;
        int power = power_of(problem, opposed ? A : index, line);
        data[i] = (sl_real)ldexp(data[i], opposed && index == B ? -power : power);
    }
}

// Where B's columns are scaled, the probes undo that, or the large columns would hide the small ones.
static void fill_probes(sl_problem *problem) {
    bool scaled = sl_param_is(problem, "values", "scaled");
    double *probes = problem->buffers[PROBES].data;
    for (int64_t column = 0; column < problem->size[1]; column++, probes += FIGURES) {
        double weight = scaled ? ldexp(1, -power_of(problem, B, column)) : 1;
        for (int i = 0; i < PROBE_COUNT; i++) {
            double draw = 1 - 2 * sl_random(problem->seed, PROBE_STREAM, column * PROBE_COUNT + i);
            probes[i] = i < SIGN_PROBES ? copysign(weight, draw) : weight * draw;
        }
        probes[SQUARES] = weight * weight;
    }
}

static void fill(sl_problem *problem) {
    bool positive = sl_param_is(problem, "values", "positive");
    for (int index = A; index <= B; index++) {
        sl_fill_uniform(problem, index, positive ? 0 : -1, 1);
        if (!positive && !sl_param_is(problem, "values", "signed"))
            spread(problem, index);
    }
    fill_probes(problem);
}

// For each row of a matrix: its products with the probes, and its squares weighted by the probes' last
// column.
typedef struct {
    const sl_buffer *matrix;
    const double *probes;
    double *figures;
} probing;

static void probe_rows(void *context, int64_t begin, int64_t end) {
    const probing *job = context;
    int64_t columns = job->matrix->columns;
    for (int64_t row = begin; row < end; row++) {
        const sl_real *elements = (const sl_real *)job->matrix->data + row * columns;
        wide sums[FIGURES] = {0};
        for (int64_t column = 0; column < columns; column++) {
            wide element = elements[column];
            for (int probe = 0; probe < PROBE_COUNT; probe++)
                sums[probe] += element * job->probes[column * FIGURES + probe];
            sums[SQUARES] += element * element * job->probes[column * FIGURES + SQUARES];
        }
        for (int i = 0; i < FIGURES; i++)
            job->figures[row * FIGURES + i] = (double)sums[i];
    }
}

static double *probe(sl_problem *problem, int index, const double *probes, double *figures) {
    const sl_buffer *matrix = &problem->buffers[index];
    if (figures && probes)
        sl_parallel_for(matrix->rows, 4 * matrix->columns, probe_rows, &(probing){matrix, probes, figures});
    return figures;
}

// The last figure of a row comes out as the sum of the squares of all the terms that went into it.
static void reference(sl_problem *problem) {
    double *of_b = sl_keep(problem, (size_t)problem->size[2], FIGURES * sizeof(double));
    probe(problem, A, probe(problem, B, problem->buffers[PROBES].data, of_b),
          problem->buffers[EXPECTED].data);
}

// Rounding errors add up like a random walk, to under a roundoff times sqrt(K) times the row's norm. Where
// the terms cancel, their own norm stands in for the row's. A user's terms may all be alike, and their errors
// then all point one way.
static bool check(sl_problem *problem) {
    if (!problem->loaded)
        problem->loaded = sl_keep(problem, (size_t)problem->size[0], FIGURES * sizeof(double));
    const double *got = probe(problem, C, problem->buffers[PROBES].data, problem->loaded);
    const double *expected = problem->buffers[EXPECTED].data;
    double squared_distance = 0, squared_norm = 0, worst = 0;
    double terms = (double)problem->size[2] + 4, roundoffs = problem->input_count ? terms : sqrt(terms);
    double underflow = problem->input_count ? terms * (double)problem->size[1] * SMALLEST_REAL : 0;
    int64_t worst_row = 0;
    for (int64_t row = 0; got && row < problem->size[0]; row++, got += FIGURES, expected += FIGURES) {
        double norm = sqrt(fmax(got[SQUARES], expected[SQUARES]));
        double allowed = 4 * SL_ROUNDOFF * roundoffs * norm + underflow;
        for (int i = 0; i < PROBE_COUNT; i++) {
            double distance = fabs(got[i] - expected[i]);
            if (!isfinite(distance) || !isfinite(norm))
                return sl_wrong(problem, "row %" PRId64 " of C holds NaN or infinity, or was not all written",
                                row);
            squared_distance += i < SIGN_PROBES ? distance * distance / SIGN_PROBES : 0;
            worst_row = distance > worst * allowed ? row : worst_row;
            worst = fmax(worst, distance / allowed);
        }
        squared_norm += got[SQUARES];
    }
    sl_set_error(problem, sqrt(squared_distance / squared_norm));
    return got &&
           (worst <= 1 || sl_wrong(problem, "row %" PRId64 " of C is off by %.3g times what rounding allows",
                                   worst_row, worst));
}

static const sl_param params[] = {
    SL_PRECISION_PARAM,
    {"values", SL_CHOICE, "signed",
     "in [-1, 1) or [0, 1), or spread over 12 orders of magnitude in three ways",
     .choices = "signed,positive,scaled,scattered,opposed"},
    {0},
};

SL_ALGORITHM(.summary = "Matrix product, C = A B",
             .size_help = "N for N x N, or MxNxK (A is M x K, and B is K x N)", .dimensions = 3,
             .sizes = "10,100,500",
             .awkward = "sizes=1,2,3,17,64,1x37x5,37x1x5,5x37x1,130x67x259,257,3x5x2063,37x2x601,9x7x77,"
                        "503x509x41,203x3x4,1x67x9,23x19x301,2x3x40009,31x33x3001; sizes=70x131x300 "
                        "values=positive,scaled,scattered,opposed",
             .params = params, .single_pass = true, .declare = declare, .fill = fill, .reference = reference,
             .check = check, .prepared = "B", .needs_all_flops = true);
