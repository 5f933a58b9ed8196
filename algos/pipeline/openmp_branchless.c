// As openmp/data, with a multiplication by 0 or 1 in place of the branch.
#define PIPELINE_OPERATION pipeline_without_branch
#include "on_cpu.h"

SL_VARIANT(.summary = "data-parallel, with the branch removed by arithmetic", .order = 30,
           .workspace = trial_workspace, .run = run_by_data, .teardown = forecast_by_data);
