// Twelve tables take the bytes in turn, so an addition never waits for its neighbour's, however skewed the
// data are. Twelve is a multiple of every number of channels, so each table serves one channel. The limit is
// the core's stores: one for each byte.
#include "histogram.h"
#include "speedlab_vector.h"

#include <omp.h>

// The padding keeps one level's counts in different sets of the cache.
enum { TABLES = 12, PADDED_LEVELS = LEVELS + 16, STEP = 4 * TABLES, AHEAD = 1024, FEW_BYTES = 4096 };

static void add_bytes(histogram_shape shape, const uint8_t *bytes, int64_t count, uint32_t *counts) {
    for (int64_t i = 0; i < count; i += shape.channels)
        for (int channel = 0; channel < shape.channels; channel++)
            counts[histogram_slot(shape, channel, bytes[i + channel])]++;
}

static void add_through_tables(histogram_shape shape, const uint8_t *bytes, int64_t count, uint32_t *counts) {
    uint32_t tables[TABLES][PADDED_LEVELS] = {0};
    int64_t at = 0;
    for (; at + STEP <= count; at += STEP) {
        __builtin_prefetch(bytes + sl_min(at + AHEAD, count - 1));
#pragma GCC unroll 48
        for (int i = 0; i < STEP; i++)
            tables[i % TABLES][bytes[at + i]]++;
    }
    add_bytes(shape, bytes + at, count - at, counts);
    for (int table = shape.channels; table < TABLES; table++)
        for (int level = 0; level < LEVELS; level++)
            tables[table % shape.channels][level] += tables[table][level];
    for (int channel = 0; channel < shape.channels; channel++)
        for (unsigned level = 0; level < LEVELS; level++)
            counts[histogram_slot(shape, channel, level)] += tables[channel][level];
}

static void add_pixels(const sl_call *call, int64_t begin, int64_t end, uint32_t *counts) {
    histogram_shape shape = histogram_shape_of(call);
    const uint8_t *bytes = (const uint8_t *)call->data[PIXELS] + begin * shape.channels;
    int64_t count = (end - begin) * shape.channels;
    (count < FEW_BYTES ? add_bytes : add_through_tables)(shape, bytes, count, counts);
}

static void run(sl_call *call) {
    histogram_shape shape = histogram_shape_of(call);
    uint32_t *counts = call->data[COUNTS];
    int slots = histogram_slots(shape);
    memset(counts, 0, (size_t)slots * sizeof *counts);
    // Counting a byte takes about as long as copying eight.
    if (!sl_worth_threads(call, 8.0 * (double)call->rows * shape.channels)) {
        add_pixels(call, 0, call->rows, counts);
        return;
    }
#pragma omp parallel reduction(+ : counts[:slots])
    add_pixels(call, sl_share(call->rows, omp_get_thread_num(), omp_get_num_threads()),
               sl_share(call->rows, omp_get_thread_num() + 1, omp_get_num_threads()), counts);
}

SL_VARIANT(.summary = "twelve tables for each thread, which take the bytes in turn", .run = run);
