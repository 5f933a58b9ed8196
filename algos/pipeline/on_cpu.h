// One operation on a run of items, where a node is a thread. Define PIPELINE_OPERATION before including this.
#ifndef PIPELINE_ON_CPU_H
#define PIPELINE_ON_CPU_H

#include "pipeline.h"

enum { TRIAL_ITEMS = 1 << 16 };

// Not inlined, so that the trials time the very code that the run uses.
static __attribute__((noinline)) void operate(const uint32_t *items, uint32_t *results, int64_t count,
                                              int operation, int32_t steps) {
    for (int64_t i = 0; i < count; i++)
        results[i] = PIPELINE_OPERATION(items[i], operation, steps);
}

static inline void operate_on_items(const sl_call *call, int operation, int64_t begin, int64_t end) {
    operate((const uint32_t *)call->data[ITEMS] + begin,
            (uint32_t *)call->data[RESULTS] + operation * call->width + begin, end - begin, operation,
            pipeline_of(call)->steps[operation]);
}

static inline size_t trial_workspace(const sl_call *call) {
    (void)call;
    return sizeof(uint32_t) * 2 * TRIAL_ITEMS;
}

// Each trial has new items, or the branch predictor would learn them.
static inline double trial(const sl_call *call, int operation, int64_t count) {
    static uint32_t item;
    uint32_t *items = call->workspace;
    for (int64_t i = 0; i < count; i++)
        items[i] = item += 0x9e3779b9;
    double start = sl_now();
    operate(items, items + TRIAL_ITEMS, count, operation, pipeline_of(call)->steps[operation]);
    return sl_now() - start;
}

static inline const pipeline_costs *costs_on_a_thread(const sl_call *call) {
    return pipeline_measure_costs(call, trial, 1, TRIAL_ITEMS);
}

// Data-parallel: each thread takes its share of the items through all operations.
static inline int nodes_of(const sl_call *call) {
    return (int)sl_max(call->threads, 1);
}

static inline void run_by_data(sl_call *call) {
    int nodes = nodes_of(call);
    SL_OMP(parallel for schedule(static))
    for (int node = 0; node < nodes; node++)
        for (int operation = 0; operation < pipeline_of(call)->operations; operation++)
            operate_on_items(call, operation, sl_share(call->width, node, nodes),
                             sl_share(call->width, node + 1, nodes));
}

static inline void forecast_by_data(sl_call *call) {
    pipeline_forecast_by_data(call, costs_on_a_thread(call), nodes_of(call));
}

#endif
