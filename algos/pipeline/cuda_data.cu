// Data-parallel: one kernel, whose blocks each take their share of the items through all operations.
#define PIPELINE_OPERATION pipeline_with_branch
#include "on_gpu.cuh"

SL_VARIANT(.summary = "data-parallel: a share of the items for each block", .order = 20,
           .traits = SL_USES_GRID, .block = {NODE_THREADS}, .workspace = trial_workspace, .run = run_by_data,
           .teardown = forecast_by_data);
