// Whole vectors, and stores that bypass the cache once C cannot stay in it: an ordinary store first reads the
// line that it is about to overwrite, which makes four transfers of three. The limit is memory bandwidth.
#include "../common/prefetch.h"
#include "matadd.h"
#include "speedlab_vector.h"

// The prefetchers follow each page by itself, so working on several at once keeps more lines on their way.
// Zen 5 is faster with one.
static const int64_t STREAMS = 4, PAGE = 4096 / sizeof(sl_real), LINE = 64 / sizeof(sl_real);

static void add(const sl_call *call, int64_t begin, int64_t end, bool past_cache) {
    const sl_real *a = call->data[A], *b = call->data[B];
    sl_real *c = call->data[C];
    int64_t i = begin;
    for (; i < end && (uintptr_t)(c + i) % (past_cache ? 4096 : SL_VECTOR_BYTES); i++)
        c[i] = a[i] + b[i];
    for (; past_cache && !is_wide_zen() && i + STREAMS * PAGE <= end; i += STREAMS * PAGE)
        for (int64_t line = i; line < i + PAGE; line += LINE)
            for (int64_t start = line; start < line + STREAMS * PAGE; start += PAGE)
                for (int64_t at = start; at < start + LINE; at += SL_LANES)
                    sl_stream_vector(c + at, sl_load_vector(a + at) + sl_load_vector(b + at));
    for (; past_cache && i + SL_LANES <= end; i += SL_LANES)
        sl_stream_vector(c + i, sl_load_vector(a + i) + sl_load_vector(b + i));
    for (; i + SL_LANES <= end; i += SL_LANES)
        sl_store_vector(c + i, sl_load_vector(a + i) + sl_load_vector(b + i));
    for (; i < end; i++)
        c[i] = a[i] + b[i];
    if (past_cache)
        sl_finish_streaming();
}

static void run(sl_call *call) {
    int64_t count = call->rows * call->width;
    sl_share_pass(call, count, 3.0 * sizeof(sl_real) * (double)count, LINE, 64 * STREAMS * PAGE, add);
}

SL_VARIANT(.summary = "vectors, and streaming stores beyond the cache", .run = run);
