// The sound variant, whose rows must outlive its neighbours' faults.
#include "faulty.h"

static void run(sl_call *call) {
    for (int64_t i = 0; i < call->rows; i++)
        ((sl_real *)call->data[Y])[i] = 2 * ((const sl_real *)call->data[X])[i];
}

SL_VARIANT(.summary = "right", .run = run);
