// One node takes all items through all operations.
#define PIPELINE_OPERATION pipeline_with_branch
#include "on_cpu.h"

SL_VARIANT(.summary = "one operation after another", .workspace = trial_workspace, .run = run_by_data,
           .teardown = forecast_by_data);
