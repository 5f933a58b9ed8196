// One dart after another.
#include "pi.h"

static void run(sl_call *call) {
    const pi_darts darts = pi_darts_of(call);
    uint64_t hits = 0;
    for (int64_t dart = darts.begin; dart < darts.end; dart++)
        hits += pi_hits(darts.seed, dart);
    *(uint64_t *)call->data[HITS] = hits;
}

SL_VARIANT(.summary = "one dart after another", .run = run);
