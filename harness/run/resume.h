// Decides whether a plan may continue a stored run, and joins the two.
#ifndef SL_RUN_RESUME_H
#define SL_RUN_RESUME_H

#include "record/record.h"

// Returns the head of the continued run: the plan's, with the stored cases first. The caller deletes it.
cJSON *sl_resumed_plan(const sl_run *stored, const cJSON *plan, sl_error *error);

#endif
