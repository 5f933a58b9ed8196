// The buffers of pipeline: `call->width` uint32_t items, and for each operation a row of as many results.
// The operations do not depend on one another, so they may run in any order, or all at once.
#ifndef PIPELINE_H
#define PIPELINE_H

#include "speedlab.h"

enum { ITEMS, RESULTS, EXPECTED };
enum { MOST_OPERATIONS = 32 };

typedef struct {
    int operations;
    int32_t steps[MOST_OPERATIONS]; // that each takes for an item, in rising order
} pipeline_settings;

static inline const pipeline_settings *pipeline_of(const sl_call *call) {
    return (const pipeline_settings *)call->settings;
}

// Each operation draws from a linear congruential sequence of its own. Half the draws are positive, in no
// order that a branch predictor could learn.
#define PIPELINE_MULTIPLIER 1664525u

SL_SHARED_CODE uint32_t pipeline_draw(uint32_t last, int operation) {
    return last * PIPELINE_MULTIPLIER + (2u * (uint32_t)operation + 1);
}

// An operation on one item, around Zhao's example of a branch.
SL_SHARED_CODE uint32_t pipeline_with_branch(uint32_t item, int operation, int32_t steps) {
    uint32_t a = item, b = item, c = ~item;
    for (int32_t step = 0; step < steps; step++) {
        a = pipeline_draw(a, operation);
        if ((int32_t)a > 0) {
            b += a;
            c -= a;
        }
    }
    return 2 * b + c;
}

// The same with the branch removed by arithmetic.
SL_SHARED_CODE uint32_t pipeline_without_branch(uint32_t item, int operation, int32_t steps) {
    uint32_t a = item, b = item, c = ~item;
    for (int32_t step = 0; step < steps; step++) {
        a = pipeline_draw(a, operation);
        uint32_t d = (int32_t)a > 0;
        b += a * d;
        c -= a * d;
    }
    return 2 * b + c;
}

// ---- model.c: the paper's forecasts, from the seconds that one node takes for one item of each operation
// ----

typedef struct {
    double seconds[MOST_OPERATIONS];
} pipeline_costs;

// Runs an operation on one node, on `count` items that are not the problem's. Returns the seconds.
typedef double pipeline_trial(const sl_call *call, int operation, int64_t count);

#ifdef __cplusplus
extern "C" {
#endif

// Measures the costs on the case's first call, with trials of multiples of `unit` items up to `most`.
const pipeline_costs *pipeline_measure_costs(const sl_call *call, pipeline_trial *trial, int64_t unit,
                                             int64_t most);
// These set the outcomes: by equation 4, and by equation 9. Variants call them from `teardown`, which is not
// timed.
void pipeline_forecast_by_data(const sl_call *call, const pipeline_costs *costs, int nodes);
void pipeline_forecast_by_task(const sl_call *call, const pipeline_costs *costs);

#ifdef __cplusplus
}
#endif
#endif
