// Operations on the GPU, where a node is a block that has a multiprocessor to itself. Define
// PIPELINE_OPERATION before including this.
#ifndef PIPELINE_ON_GPU_CUH
#define PIPELINE_ON_GPU_CUH

#include "pipeline.h"
#include "speedlab_cuda.h"

enum { NODE_THREADS = 1024, TRIAL_ITEMS = 1 << 20 };

typedef struct {
    const uint32_t *items;
    uint32_t *results; // of operation `begin`, which those of the others follow
    int64_t count;
    int begin, end; // of the operations
} gpu_work;

static __global__ void operate(gpu_work work, pipeline_settings settings) {
    for (int operation = work.begin; operation < work.end; operation++, work.results += work.count) {
        int32_t steps = settings.steps[operation];
        SL_GRID_STRIDE (i, work.count)
            work.results[i] = PIPELINE_OPERATION(work.items[i], operation, steps);
    }
}

static inline void launch_operations(const sl_call *call, int begin, int end, int blocks) {
    gpu_work work = {(const uint32_t *)call->data[ITEMS],
                     (uint32_t *)call->data[RESULTS] + begin * call->width, call->width, begin, end};
    SL_LAUNCH(call, operate, blocks, sl_block(call), 0, work, *pipeline_of(call));
}

static inline size_t trial_workspace(const sl_call *) {
    return sizeof(uint32_t) * 2 * TRIAL_ITEMS;
}

static inline double trial(const sl_call *call, int operation, int64_t count) {
    uint32_t *items = (uint32_t *)call->workspace;
    gpu_work work = {items, items + TRIAL_ITEMS, count, operation, operation + 1};
    cudaEvent_t start = NULL, stop = NULL;
    float milliseconds = NAN;
    if (SL_CUDA(call, cudaEventCreate(&start)) && SL_CUDA(call, cudaEventCreate(&stop))) {
        SL_CUDA(call, cudaEventRecord(start, sl_stream(call)));
        operate<<<1, sl_block(call), 0, sl_stream(call)>>>(work, *pipeline_of(call));
        SL_CUDA(call, cudaGetLastError());
        SL_CUDA(call, cudaEventRecord(stop, sl_stream(call)));
        SL_CUDA(call, cudaEventSynchronize(stop));
        SL_CUDA(call, cudaEventElapsedTime(&milliseconds, start, stop));
        SL_CUDA(call, cudaEventDestroy(stop));
    }
    if (start)
        SL_CUDA(call, cudaEventDestroy(start));
    return 1e-3 * milliseconds;
}

static __global__ void make_trial_items(uint32_t *items) {
    SL_GRID_STRIDE (i, TRIAL_ITEMS)
        items[i] = (uint32_t)i * 0x9e3779b9u;
}

static inline const pipeline_costs *costs_on_a_block(const sl_call *call) {
    if (call->first)
        make_trial_items<<<TRIAL_ITEMS / 256, 256, 0, sl_stream(call)>>>((uint32_t *)call->workspace);
    return pipeline_measure_costs(call, trial, call->block.x, TRIAL_ITEMS);
}

// Data-parallel: the spec's grid, or else a block for each multiprocessor.
static inline int nodes_of(const sl_call *call) {
    return call->grid.x ? call->grid.x : sl_cuda_device()->multiprocessors;
}

static inline void run_by_data(sl_call *call) {
    launch_operations(call, 0, pipeline_of(call)->operations, nodes_of(call));
}

static inline void forecast_by_data(sl_call *call) {
    pipeline_forecast_by_data(call, costs_on_a_block(call), nodes_of(call));
}

#endif
