// Each thread walks several stretches of its share at once: the prefetchers stop at every page's end, and
// with more streams the others carry on meanwhile. Streaming stores would gain nothing, because y is read
// anyway. The limit is memory bandwidth: two elements read and one written for each multiply-add.
#include "../common/prefetch.h"
#include "saxpy.h"
#include "speedlab_vector.h"

enum { STREAMS = 3, LINE = 64 / sizeof(sl_real), AHEAD = 16 * LINE };
// No multiple of a page for each stream, or they would share cache sets.
enum { RUN = STREAMS * (4096 + 16) * LINE + AHEAD };

static void update(sl_real a, const sl_real *restrict x, sl_real *restrict y, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        y[i] += a * x[i];
}

static void update_in_streams(sl_real a, const sl_real *x, sl_real *y, int64_t count) {
    int64_t stretch = sl_max(count - AHEAD, 0) / STREAMS / LINE * LINE, done = STREAMS * stretch;
    for (int64_t step = 0; step < stretch; step += LINE)
        for (int stream = 0; stream < STREAMS; stream++) {
            int64_t line = stream * stretch + step;
            __builtin_prefetch(x + line + AHEAD, 0, 2);
            __builtin_prefetch(y + line + AHEAD, 0, 2);
            for (int64_t i = line; i < line + LINE; i += SL_LANES)
                sl_store_vector(y + i, a * sl_load_vector(x + i) + sl_load_vector(y + i));
        }
    update(a, x + done, y + done, count - done);
}

static void update_stretch(const sl_call *call, int64_t begin, int64_t end, bool past_cache) {
    const sl_real *x = call->data[X];
    sl_real *y = call->data[Y];
    // What one core holds in its own cache needs no prefetching, and Zen 5 is fastest left to itself.
    bool plain = is_wide_zen() || (!past_cache && end - begin == call->rows);
    (plain ? update : update_in_streams)(saxpy_factor(call), x + begin, y + begin, end - begin);
}

static void run(sl_call *call) {
    sl_share_pass(call, call->rows, 2.0 * sizeof(sl_real) * (double)call->rows, LINE, RUN, update_stretch);
}

SL_VARIANT(.summary = "vectors, in several prefetched streams for each thread", .run = run);
