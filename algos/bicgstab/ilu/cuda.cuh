// ILU(0) on the GPU, with one kernel for a whole triangle. A thread takes a row, and watches the results that
// it needs until they appear. Rows are handed out by their depth in the chains of such needs. The limit is
// latency: a trip to the L2 cache for each link of the longest chain.
#ifndef BICGSTAB_ILU_CUDA_CUH
#define BICGSTAB_ILU_CUDA_CUH

#include "../steps/cuda.cuh"
#include "factors.h"

typedef struct {
    bool is_upper;
    int32_t *order; // of the rows; without one, that of substitution
    int64_t threads;
} triangle;

typedef struct {
    ilu_factors factors;
    triangle lower, upper;
    double *halfway; // the solution with L
    int64_t *rows_taken;
} incomplete_lu;

typedef enum { FIND_DEPTHS, FACTORISE, SOLVE } ilu_pass;

enum { ILU_BLOCK = 64 };

// All ones, which is a NaN that no result is given.
STEP_CODE bool is_pending(double result) {
    return __double_as_longlong(result) == -1;
}

// Warps take rows in an order in which they can be solved, and only while they run. So the earliest row that
// is unfinished never waits, and the kernel ends however few of its blocks fit on the GPU at once.
template <ilu_pass pass>
static __global__ void __launch_bounds__(ILU_BLOCK)
    pass_over_triangle(ilu_factors the, triangle part, int64_t *rows_taken, const double *b,
                       volatile double *results) {
    const unsigned everyone = 0xffffffffu;
    for (int lane = threadIdx.x % 32;;) {
        int64_t first = __shfl_sync(everyone, lane ? 0 : (long long)add_atomically(rows_taken, 32), 0);
        if (first >= the.a.rows)
            return;
        bool is_done = first + lane >= the.a.rows;
        int64_t place = is_done ? first : first + lane;
        int64_t row = part.is_upper ? the.a.rows - 1 - place : place;
        if (part.order)
            row = part.order[place];
        int64_t at = part.is_upper ? the.diagonals[row] + 1 : the.a.offsets[row];
        int64_t end = part.is_upper ? the.a.offsets[row + 1] : the.diagonals[row];
        double result = pass == SOLVE ? b[row] : 0;
        double scale = pass == SOLVE && part.is_upper ? the.inverse_pivots[row] : 1;
        while (__any_sync(everyone, !is_done)) {
            for (; !is_done && at < end; at++) {
                double entry = pass == SOLVE ? __ldg(the.values + at) : 0;
                double needed = results[__ldg(the.a.columns + at)];
                if (is_pending(needed))
                    break;
                result = pass == SOLVE ? result - entry * needed : fmax(result, needed + 1);
            }
            if (!is_done && at == end) {
                if (pass == FACTORISE) {
                    __threadfence();
                    result = factor_row(row, the);
                    __threadfence();
                }
                result *= scale;
                results[row] = is_pending(result) ? INFINITY : result;
                is_done = true;
            }
        }
    }
}

template <ilu_pass pass>
static void run_pass(const machine *on, const incomplete_lu *self, triangle part, double *results,
                     const double *b) {
    const sl_call *call = on->call;
    if (SL_CUDA(call, cudaMemsetAsync(results, 0xff, (size_t)call->rows * sizeof(double), sl_stream(call))) &&
        SL_CUDA(call, cudaMemsetAsync(self->rows_taken, 0, sizeof(int64_t), sl_stream(call))))
        SL_LAUNCH(call, pass_over_triangle<pass>, sl_blocks_for(part.threads, ILU_BLOCK), ILU_BLOCK, 0,
                  self->factors, part, self->rows_taken, b, results);
}

STEP_CODE void count_at_depth(int64_t row, const double *depths, int64_t *counts, int64_t *deepest) {
    add_atomically(&counts[(int64_t)depths[row]], 1);
    raise_atomically(deepest, (int64_t)depths[row]);
}

STEP_CODE void place_by_depth(int64_t row, const double *depths, int64_t *next, int32_t *order) {
    order[add_atomically(&next[(int64_t)depths[row]], 1)] = (int32_t)row;
}

// Threads for a few depths fetch their rows ahead of time. More would only crowd the cache with their looks.
static triangle plan_triangle(machine *on, const incomplete_lu *self, bool is_upper) {
    enum { DEPTHS_AHEAD = 8 };
    size_t top = on->top;
    int64_t rows = on->call->rows, most = sl_min(rows, most_workers(on));
    triangle part = {is_upper, NULL, most};
    run_pass<FIND_DEPTHS>(on, self, part, self->halfway, NULL);
    part.order = KEEP(on, int32_t, rows);
    int64_t *counts = new_counters(on, rows + 1), *deepest = new_counters(on, 1);
    FOR_EACH(on, rows, count_at_depth, self->halfway, counts, deepest);
    int64_t depths = fetch(on, deepest) + 1;
    counts_to_offsets(on, counts, depths);
    FOR_EACH(on, rows, place_by_depth, self->halfway, counts, part.order);
    part.threads = sl_min(DEPTHS_AHEAD * sl_divide_up(rows, depths), most);
    on->top = top;
    return part;
}

static incomplete_lu build_ilu(machine *on) {
    incomplete_lu self = {start_factors(on)};
    self.halfway = KEEP(on, double, on->call->rows);
    self.rows_taken = KEEP(on, int64_t, 1);
    self.lower = plan_triangle(on, &self, false);
    self.upper = plan_triangle(on, &self, true);
    run_pass<FACTORISE>(on, &self, self.lower, self.factors.inverse_pivots, NULL);
    judge_pivots(on, self.factors);
    return self;
}

static void apply_ilu(const machine *on, const incomplete_lu *self, double *x, const double *b) {
    run_pass<SOLVE>(on, self, self->lower, self->halfway, b);
    run_pass<SOLVE>(on, self, self->upper, x, self->halfway);
}

#endif
