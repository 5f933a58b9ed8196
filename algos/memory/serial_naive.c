// One thread reads, or copies.
#include "host_reads.h"

#include <string.h>

static void run(sl_call *call) {
    if (pattern_of(call)->copies)
        memcpy(call->data[RESULT], call->data[TABLE], table_bytes(call));
    else
        *(uint32_t *)call->data[RESULT] = sum_visits(call, 0, pattern_of(call)->visits);
}

SL_VARIANT(.summary = "one thread's reads, or memcpy", .run = run);
