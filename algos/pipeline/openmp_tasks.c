// Task-parallel: each operation has a thread, which takes all the items. Any further threads stay idle, and
// all wait for the slowest operation.
#define PIPELINE_OPERATION pipeline_with_branch
#include "on_cpu.h"

// The longest go first, in case there are fewer threads than operations.
static void run(sl_call *call) {
#pragma omp parallel for schedule(dynamic)
    for (int operation = pipeline_of(call)->operations - 1; operation >= 0; operation--)
        operate_on_items(call, operation, 0, call->width);
}

static void forecast(sl_call *call) {
    if (call->threads >= pipeline_of(call)->operations)
        pipeline_forecast_by_task(call, costs_on_a_thread(call));
    else
        sl_note(call, "no forecast, since equation 9 needs a thread for each operation");
}

SL_VARIANT(.summary = "task-parallel: a thread for each operation", .order = 10, .workspace = trial_workspace,
           .run = run, .teardown = forecast);
