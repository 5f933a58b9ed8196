// The CPU's widest vectors of sl_real, for tuned variants: one body serves AVX-512, AVX2 and any other CPU.
#ifndef SPEEDLAB_VECTOR_H
#define SPEEDLAB_VECTOR_H

#include "speedlab.h"

#include <string.h>

enum { SL_LANES = SL_VECTOR_BYTES / sizeof(sl_real) };

// Takes C's arithmetic operators, also with a scalar on one side.
typedef sl_real sl_vector __attribute__((vector_size(SL_VECTOR_BYTES)));

static inline sl_vector sl_load_vector(const sl_real *from) {
    sl_vector value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void sl_store_vector(sl_real *to, sl_vector value) {
    memcpy(to, &value, sizeof value);
}

static inline sl_real sl_sum_lanes(sl_vector value) {
    for (int half = SL_LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++)
            value[lane] += value[lane + half];
    return value[0];
}

// Stores past the cache, at an address that starts a vector. The thread must then call sl_finish_streaming.
// In assembly, because <immintrin.h> takes longer to compile than a whole variant.
static inline void sl_stream_vector(sl_real *to, sl_vector value) {
#if defined(__AVX2__)
    __asm__("vmovntps %1, %0" : "=m"(*(sl_vector *)to) : "v"(value));
#elif defined(__x86_64__)
    __asm__("movntps %1, %0" : "=m"(*(sl_vector *)to) : "x"(value));
#else
    sl_store_vector(to, value);
#endif
}

static inline void sl_finish_streaming(void) {
#ifdef __x86_64__
    __asm__ volatile("sfence" ::: "memory");
#endif
}

// Whether data of this many bytes are too much for the cache that the call's threads can count on.
bool sl_outgrows_cache(const sl_call *call, double bytes);

// Waking threads takes a microsecond or two, in which one core gets through this much.
static inline bool sl_worth_threads(const sl_call *call, double bytes) {
    return call->threads > 1 && bytes > 200e3;
}

// Like sl_share, with every cut but the last at a multiple of `unit`.
static inline int64_t sl_cut_at(int64_t count, int64_t unit, int64_t part, int64_t parts) {
    return sl_min(unit * sl_share(sl_divide_up(count, unit), part, parts), count);
}

#ifdef _OPENMP
typedef void sl_stretch_body(const sl_call *call, int64_t begin, int64_t end, bool past_cache);

// Reads first, so that threads which find nothing left do not fight over the cache line.
static inline bool sl_take_run(int64_t *next, int64_t end, int64_t run, int64_t *at) {
    return __atomic_load_n(next, __ATOMIC_RELAXED) < end &&
           (*at = __atomic_fetch_add(next, run, __ATOMIC_RELAXED)) < end;
}

// Shares out one pass over `count` items of `bytes` in all, cut at multiples of `unit`. A thread starts on
// the same stretch in every call, and finds some of it in cache. Beyond the cache it takes `run` items at a
// time, and goes on to what the others have left, which makes up for a slow core. `unit` must divide `run`.
static inline void sl_share_pass(const sl_call *call, int64_t count, double bytes, int64_t unit, int64_t run,
                                 sl_stretch_body *body) {
    enum { MOST_STRETCHES = 256 };
    bool past_cache = sl_outgrows_cache(call, bytes);
    if (!sl_worth_threads(call, bytes)) {
        body(call, 0, count, past_cache);
    } else if (!past_cache) {
#pragma omp parallel for schedule(static)
        for (int own = 0; own < call->threads; own++)
            body(call, sl_cut_at(count, unit, own, call->threads),
                 sl_cut_at(count, unit, own + 1, call->threads), false);
    } else {
        int stretches = (int)sl_min(call->threads, MOST_STRETCHES);
        int64_t next[MOST_STRETCHES];
        for (int stretch = 0; stretch < stretches; stretch++)
            next[stretch] = sl_cut_at(count, unit, stretch, stretches);
#pragma omp parallel for schedule(static)
        for (int own = 0; own < call->threads; own++)
            for (int turn = 0; turn < stretches; turn++) {
                int stretch = (own + turn) % stretches;
                int64_t at, end = sl_cut_at(count, unit, stretch + 1, stretches);
                while (sl_take_run(&next[stretch], end, run, &at))
                    body(call, at, sl_min(at + run, end), true);
            }
    }
}
#endif

#endif
