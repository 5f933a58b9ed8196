// Task-parallel: each operation is a kernel in a stream of its own, so they run side by side. As in the
// paper, each has one node, and the rest of the GPU stays idle. `grid_sizes` gives each more blocks.
#define PIPELINE_OPERATION pipeline_with_branch
#include "on_gpu.cuh"

#include <initializer_list>

static cudaStream_t streams[MOST_OPERATIONS];
static cudaEvent_t ready, done;

static void setup(sl_call *call) {
    SL_CUDA(call, cudaEventCreateWithFlags(&ready, cudaEventDisableTiming));
    SL_CUDA(call, cudaEventCreateWithFlags(&done, cudaEventDisableTiming));
    for (int operation = 0; operation < pipeline_of(call)->operations; operation++)
        SL_CUDA(call, cudaStreamCreateWithFlags(&streams[operation], cudaStreamNonBlocking));
}

// The streams start after the call's own, which then waits for them all. The longest operation goes first.
static void run(sl_call *call) {
    int operations = pipeline_of(call)->operations;
    SL_CUDA(call, cudaEventRecord(ready, sl_stream(call)));
    for (int operation = operations - 1; operation >= 0; operation--) {
        sl_call task = *call;
        task.stream = streams[operation];
        SL_CUDA(call, cudaStreamWaitEvent(streams[operation], ready));
        launch_operations(&task, operation, operation + 1, (int)sl_max(call->grid.x, 1));
    }
    for (int operation = 0; operation < operations; operation++) {
        SL_CUDA(call, cudaEventRecord(done, streams[operation]));
        SL_CUDA(call, cudaStreamWaitEvent(sl_stream(call), done));
    }
}

static void forecast(sl_call *call) {
    if (call->grid.x <= 1)
        pipeline_forecast_by_task(call, costs_on_a_block(call));
    else
        sl_note(call, "no forecast, since equation 9 gives each operation one node");
}

static void teardown(sl_call *call) {
    forecast(call);
    for (cudaStream_t &stream : streams) {
        if (stream)
            SL_CUDA(call, cudaStreamDestroy(stream));
        stream = NULL;
    }
    for (cudaEvent_t *event : {&ready, &done}) {
        if (*event)
            SL_CUDA(call, cudaEventDestroy(*event));
        *event = NULL;
    }
}

SL_VARIANT(.summary = "task-parallel: a stream and a block for each operation", .order = 10,
           .traits = SL_USES_GRID, .block = {NODE_THREADS}, .workspace = trial_workspace, .setup = setup,
           .run = run, .teardown = teardown);
