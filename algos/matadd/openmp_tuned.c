// Whole vectors, and stores that bypass the cache once C cannot stay in it: an ordinary store first reads the
// line that it is about to overwrite, which makes four transfers of three. The limit is memory bandwidth.
#include "matadd.h"
#include "speedlab_vector.h"

#include <omp.h>

// The prefetchers follow each page by itself, so working on several at once keeps more lines on their way.
static const int64_t STREAMS = 4, PAGE = 4096 / sizeof(sl_real), LINE = 64 / sizeof(sl_real);

static void add(const sl_real *a, const sl_real *b, sl_real *c, int64_t count, bool past_cache) {
    int64_t i = 0;
    for (; i < count && (uintptr_t)(c + i) % (past_cache ? 4096 : SL_VECTOR_BYTES); i++)
        c[i] = a[i] + b[i];
    for (; past_cache && i + STREAMS * PAGE <= count; i += STREAMS * PAGE)
        for (int64_t line = i; line < i + PAGE; line += LINE)
            for (int64_t start = line; start < line + STREAMS * PAGE; start += PAGE)
                for (int64_t at = start; at < start + LINE; at += SL_LANES)
                    sl_stream_vector(c + at, sl_load_vector(a + at) + sl_load_vector(b + at));
    for (; i + SL_LANES <= count; i += SL_LANES)
        sl_store_vector(c + i, sl_load_vector(a + i) + sl_load_vector(b + i));
    for (; i < count; i++)
        c[i] = a[i] + b[i];
    if (past_cache)
        sl_finish_streaming();
}

static void run(sl_call *call) {
    const sl_real *a = call->data[A], *b = call->data[B];
    sl_real *c = call->data[C];
    int64_t count = call->rows * call->width;
    double bytes = 3.0 * sizeof(sl_real) * (double)count;
    bool past_cache = sl_outgrows_cache(call, bytes);
    if (!sl_worth_threads(call, bytes)) {
        add(a, b, c, count, past_cache);
        return;
    }
    // Beyond the cache, no thread has data of its own, and short runs let the others make up for a slow core.
    if (past_cache) {
        const int64_t run_length = 64 * STREAMS * PAGE;
#pragma omp parallel for schedule(dynamic)
        for (int64_t at = 0; at < count; at += run_length)
            add(a + at, b + at, c + at, sl_min(run_length, count - at), true);
        return;
    }
#pragma omp parallel
    {
        int64_t begin = sl_share(count, omp_get_thread_num(), omp_get_num_threads());
        int64_t end = sl_share(count, omp_get_thread_num() + 1, omp_get_num_threads());
        add(a + begin, b + begin, c + begin, end - begin, false);
    }
}

SL_VARIANT(.summary = "vectors, and streaming stores beyond the cache", .run = run);
