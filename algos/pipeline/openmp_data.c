// Data-parallel: each thread takes its share of the items through all operations.
#define PIPELINE_OPERATION pipeline_with_branch
#include "on_cpu.h"

SL_VARIANT(.summary = "data-parallel: a share of the items for each thread", .order = 20,
           .workspace = trial_workspace, .run = run_by_data, .teardown = forecast_by_data);
