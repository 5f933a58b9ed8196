// The darts, shared out among threads. The generator has no state, so they share nothing but the final sum.
#include "pi.h"

static void run(sl_call *call) {
    const pi_darts darts = pi_darts_of(call);
    uint64_t hits = 0;
#pragma omp parallel for reduction(+ : hits)
    for (int64_t dart = darts.begin; dart < darts.end; dart++)
        hits += pi_hits(darts.seed, dart);
    *(uint64_t *)call->data[HITS] = hits;
}

SL_VARIANT(.summary = "the loop, as a reduction over threads", .run = run);
