// The fused iteration in one parallel region, with four barriers an iteration. Dense rows go in bands that
// share each vector load of the operand, and each product takes the bands in the opposite order to the last,
// so that it begins with what is still in the cache. The limit is bandwidth, for two passes over A.
// ILU(0) and multigrid are in cpu_solver.h.
#include "cpu_solver.h"
#include "fused_state.h"

#include "speedlab_vector.h"

#include <omp.h>

#define TEAM_CODE static inline

enum { ROW_STEP = 1, BAND = 8 };

// Two cache lines for each thread, since CPUs fetch them in pairs.
typedef struct {
    _Alignas(128) double terms[MOST_SUMS];
} contribution;

typedef struct {
    int64_t first, end;
    bool leads;
    int number, size;
    const sl_call *call;
    contribution *contributions; // two sets, used in turn: a slow thread may still be reading the last
    unsigned sums_made, products_made;
} team;

static void team_meet(const team *member) {
    if (member->size > 1) {
#pragma omp barrier
    }
}

static void team_sum(team *member, double *values, int count) {
    contribution *set = member->contributions + (size_t)(member->sums_made++ % 2) * (size_t)member->size;
    for (int i = 0; i < count; i++)
        set[member->number].terms[i] = values[i];
    team_meet(member);
    for (int i = 0; i < count; i++) {
        values[i] = 0;
        for (int other = 0; other < member->size; other++)
            values[i] += set[other].terms[i];
    }
}

// A short band repeats its last row, which costs no traffic and spares a second loop.
static void multiply_band(const double *a, int64_t width, int64_t height, double *to, const double *x) {
    const double *rows[BAND];
    sl_vector sums[BAND] = {0};
    for (int i = 0; i < BAND; i++)
        rows[i] = a + sl_min(i, height - 1) * width;
    int64_t column = 0;
    for (; column + SL_LANES <= width; column += SL_LANES) {
        sl_vector factors = sl_load_vector(x + column);
        for (int i = 0; i < BAND; i++)
            sums[i] += sl_load_vector(rows[i] + column) * factors;
    }
    double totals[BAND];
    for (int i = 0; i < BAND; i++)
        totals[i] = sl_sum_lanes(sums[i]);
    for (; column < width; column++)
        for (int i = 0; i < BAND; i++)
            totals[i] += rows[i][column] * x[column];
    memcpy(to, totals, (size_t)height * sizeof *to);
}

static void team_multiply(team *member, double *to, const double *x) {
    csr_rows a = csr_of(member->call);
    if (a.offsets) {
        for (int64_t row = member->first; row < member->end; row++)
            to[row] = csr_row_times(a, row, x);
        return;
    }
    int64_t width = member->call->width, bands = sl_divide_up(member->end - member->first, BAND);
    bool backwards = member->products_made++ % 2;
    for (int64_t band = 0; band < bands; band++) {
        int64_t row = member->first + BAND * (backwards ? bands - 1 - band : band);
        multiply_band(a.values + row * width, width, sl_min(BAND, member->end - row), to + row, x);
    }
}

#include "fused.h"

// Where a thread's rows begin. Sparse rows are dealt by their work, counting a row as four entries more.
static int64_t first_row_of(const sl_call *call, int number, int size) {
    enum { ROW_COST = 4 };
    const int64_t *offsets = call->data[OFFSETS];
    if (!offsets)
        return sl_share(call->rows, number, size);
    int64_t work = sl_share(offsets[call->rows] + ROW_COST * call->rows, number, size);
    int64_t low = 0, high = call->rows;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (offsets[middle] + ROW_COST * middle < work)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t vector_bytes(const sl_call *call) {
    sl_layout layout = {NULL};
    fused_lay_out(call, &layout);
    return layout.used;
}

static size_t workspace(const sl_call *call) {
    if (builds_preconditioner(settings_of(call)))
        return preconditioned_workspace(call);
    return vector_bytes(call) + 2 * (size_t)call->threads * sizeof(contribution);
}

static void run_fused(const sl_call *call) {
    fused_system the = fused_lay_out(call, &(sl_layout){call->workspace});
    contribution *contributions = (contribution *)((char *)call->workspace + vector_bytes(call));
    double bytes = sizeof(double) * (double)sl_count(&call->problem->buffers[VALUES]);
    fused_stretch stretch;
    fused_state state = {0};
    do {
#pragma omp parallel if (sl_worth_threads(call, bytes))
        {
            int number = omp_get_thread_num(), size = omp_get_num_threads();
            team member = {first_row_of(call, number, size),
                           first_row_of(call, number + 1, size),
                           number == 0,
                           number,
                           size,
                           call,
                           contributions};
            run_stretch(&member, &the, state, LONGEST_STRETCH, &stretch);
        }
        state = stretch.state;
    } while (fused_report(call, &stretch));
}

static void run(sl_call *call) {
    if (builds_preconditioner(settings_of(call)))
        solve_on_cpu_in_slices(call);
    else
        run_fused(call);
}

SL_VARIANT(.summary = "fused steps in one parallel region; vectors over eight rows at a time",
           .workspace = workspace, .run = run);
