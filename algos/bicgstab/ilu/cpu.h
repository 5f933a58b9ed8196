// ILU(0) on the CPU. A row must wait for those that it is linked to, so threads work in stages: runs of
// neighbouring rows, such as parts of a grid's line, go into the same stage if no link joins them.
#ifndef BICGSTAB_ILU_CPU_H
#define BICGSTAB_ILU_CPU_H

#include "../steps/cpu.h"
#include "factors.h"

typedef struct {
    ilu_factors factors;
    int32_t *run_starts; // with the end of the last run after them
    int32_t *order;      // the runs, stage by stage
    int64_t *stage_starts;
    int64_t stages; // 0 if one thread is to take all rows
} incomplete_lu;

static inline bool follows_on(ilu_factors the, int64_t row) {
    return the.diagonals[row] > the.a.offsets[row] && the.a.columns[the.diagonals[row] - 1] == row - 1;
}

// A chain of rows, each linked to the last, is cut into a run for each thread. Returns the count of runs.
static inline int32_t cut_into_runs(ilu_factors the, int64_t threads, int32_t *run_starts, int32_t *run_of) {
    enum { SHORTEST_PART = 64 };
    int32_t runs = 0;
    for (int64_t first = 0, end = 1; first < the.a.rows; first = end++) {
        while (end < the.a.rows && follows_on(the, end))
            end++;
        int64_t parts = sl_max(sl_min(threads, (end - first) / SHORTEST_PART), 1);
        for (int64_t part = 0; part < parts; part++)
            run_starts[runs++] = (int32_t)(first + sl_share(end - first, part, parts));
    }
    run_starts[runs] = (int32_t)the.a.rows;
    for (int32_t run = 0; run < runs; run++)
        for (int32_t row = run_starts[run]; row < run_starts[run + 1]; row++)
            run_of[row] = run;
    return runs;
}

// Heeds the links of both L and U, so that the stages serve U in reverse. Returns their count.
static inline int64_t assign_stages(const incomplete_lu *self, int32_t runs, const int32_t *run_of,
                                    int64_t *stage_of) {
    sparse_matrix a = self->factors.a;
    int64_t stages = 0;
    for (int32_t run = 0; run < runs; run++) {
        int64_t first = a.offsets[self->run_starts[run]], end = a.offsets[self->run_starts[run + 1]];
        for (int64_t at = first; at < end; at++)
            if (run_of[a.columns[at]] < run)
                stage_of[run] = sl_max(stage_of[run], stage_of[run_of[a.columns[at]]] + 1);
        for (int64_t at = first; at < end; at++)
            if (run_of[a.columns[at]] > run)
                stage_of[run_of[a.columns[at]]] = sl_max(stage_of[run_of[a.columns[at]]], stage_of[run] + 1);
        stages = sl_max(stages, stage_of[run] + 1);
    }
    return stages;
}

static inline void plan_stages(machine *on, incomplete_lu *self) {
    enum { ENTRIES_WORTH_A_BARRIER = 1000 };
    sparse_matrix a = self->factors.a;
    int32_t *run_of = SCRATCH(on, int32_t, a.rows);
    self->run_starts = KEEP(on, int32_t, a.rows + 1);
    int32_t runs = cut_into_runs(self->factors, most_workers(on), self->run_starts, run_of);
    int64_t *stage_of = new_counters(on, runs), stages = assign_stages(self, runs, run_of, stage_of);
    if (2 * (int64_t)runs < 3 * stages || a.entries < ENTRIES_WORTH_A_BARRIER * stages)
        return;
    self->stages = stages;
    self->order = KEEP(on, int32_t, runs);
    // Dealing out the runs moves each start to the next stage's, so they are counted one place further on.
    self->stage_starts = new_counters(on, stages + 2);
    int64_t *next = self->stage_starts + 1;
    for (int32_t run = 0; run < runs; run++)
        next[stage_of[run]]++;
    counts_to_offsets(on, next, stages);
    for (int32_t run = 0; run < runs; run++)
        self->order[next[stage_of[run]]++] = run;
}

typedef enum { FACTORISE, SOLVE_WITH_L, SOLVE_WITH_U } ilu_pass;

static inline void pass_over_rows(ilu_factors the, ilu_pass pass, int64_t first, int64_t end, double *x,
                                  const double *b) {
    for (int64_t row = first; pass == FACTORISE && row < end; row++)
        the.inverse_pivots[row] = factor_row(row, the);
    for (int64_t row = first; pass == SOLVE_WITH_L && row < end; row++) {
        double rest = b[row];
        for (int64_t at = the.a.offsets[row]; at < the.diagonals[row]; at++)
            rest -= the.values[at] * x[the.a.columns[at]];
        x[row] = rest;
    }
    for (int64_t row = end - 1; pass == SOLVE_WITH_U && row >= first; row--) {
        double rest = x[row];
        for (int64_t at = the.a.offsets[row + 1] - 1; at > the.diagonals[row]; at--)
            rest -= the.values[at] * x[the.a.columns[at]];
        x[row] = rest * the.inverse_pivots[row];
    }
}

static inline void pass_in_stages(const incomplete_lu *self, ilu_pass pass, double *x, const double *b) {
    if (!self->stages) {
        pass_over_rows(self->factors, pass, 0, self->factors.a.rows, x, b);
        return;
    }
    SL_OMP(parallel)
    for (int64_t done = 0; done < self->stages; done++) {
        int64_t stage = pass == SOLVE_WITH_U ? self->stages - 1 - done : done;
        SL_OMP(for schedule(static))
        for (int64_t at = self->stage_starts[stage]; at < self->stage_starts[stage + 1]; at++) {
            const int32_t *run = self->run_starts + self->order[at];
            pass_over_rows(self->factors, pass, run[0], run[1], x, b);
        }
    }
}

static inline incomplete_lu build_ilu(machine *on) {
    incomplete_lu self = {start_factors(on)};
    if (most_workers(on) > 1)
        plan_stages(on, &self);
    pass_in_stages(&self, FACTORISE, NULL, NULL);
    judge_pivots(on, self.factors);
    return self;
}

static inline void apply_ilu(const machine *on, const incomplete_lu *self, double *x, const double *b) {
    (void)on;
    pass_in_stages(self, SOLVE_WITH_L, x, b);
    pass_in_stages(self, SOLVE_WITH_U, x, b);
}

#endif
