// The buffer of pi, one uint64_t for the count of hits, and what a dart is.
//
// Dart number i is draw number i of a Philox stream, so the count is the same however the darts are shared
// out.
#ifndef PI_H
#define PI_H

#include "speedlab_random.h"

enum { HITS, EXPECTED };

// The problem's rows are batches of darts; the last may be short.
enum { PI_BATCH = 4096, PI_STREAM = 100 };

// A call's darts are those from `begin` to before `end`.
typedef struct {
    uint64_t seed;
    int64_t begin, end;
} pi_darts;

static inline pi_darts pi_darts_of(const sl_call *call) {
    pi_darts darts = {call->problem->seed, sl_min(call->first_row * PI_BATCH, call->width),
                      sl_min((call->first_row + call->rows) * PI_BATCH, call->width)};
    return darts;
}

// The multiply-add is written out, so that every compiler rounds alike.
SL_SHARED_CODE bool pi_is_inside(double x, double y) {
    return fma(x, x, y * y) < 1;
}

SL_SHARED_CODE bool pi_hits(uint64_t seed, int64_t dart) {
    philox4x32_ctr_t words = sl_philox(seed, PI_STREAM, (uint64_t)dart);
    return pi_is_inside(sl_unit(words.v[0], words.v[1]), sl_unit(words.v[2], words.v[3]));
}

// The top 15 bits of x and y, as integers a and b, settle all but one dart in 10,000: x^2 + y^2 lies between
// a^2 + b^2 and that plus 2^17, in units of 2^-30. Below PI_SURE_HIT it is a hit, and from PI_SURE_MISS a
// miss.
enum { PI_COARSE_SHIFT = 17, PI_SURE_HIT = (1 << 30) - (1 << 17), PI_SURE_MISS = (1 << 30) + 1 };

#endif
