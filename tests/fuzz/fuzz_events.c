// Fuzzes the tracers' log, which a user's program can write over, on its way to a profile and into a record.
// The first byte says how many counted launches come next; then come the notice and the events.
#include "fuzz/fuzz.h"

#include "base/schema.h"
#include "profile/events.h"

#include <string.h>

typedef struct {
    const uint8_t *at;
    size_t left;
} input;

static void take(input *from, void *to, size_t wanted) {
    size_t length = wanted < from->left ? wanted : from->left;
    memcpy(memset(to, 0, wanted), from->at, length);
    *from = (input){from->at + length, from->left - length};
}

static void fill(sl_event_log *log, input from) {
    uint8_t launches;
    take(&from, &launches, 1);
    log->counted_count = launches % 4;
    take(&from, log->counted, log->counted_count * sizeof *log->counted);
    take(&from, log->notice, sizeof log->notice);
    log->event_count = from.left / sizeof *log->events;
    take(&from, log->events, log->event_count * sizeof *log->events);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static sl_event_log log;
    fill(&log, (input){bytes, length});
    SL_LOCAL_POOL(pool);
    sl_profile part = {0}, whole = {0}, stored;
    sl_read_timeline(pool, &log, (sl_values){0}, &part);
    part.kernels = sl_read_kernels(pool, &log);
    insist(sl_launches_in(pool, &log).count <= log.event_count);
    sl_read_gpu_counters(pool, &log, &part);
    sl_take_notice(pool, &log, &part);
    sl_merge_profile(pool, &whole, &part, "rank 0", 0);
    sl_merge_profile(pool, &whole, &part, "rank 1", 0.5);
    sl_trim_timeline(&whole, length % 2 ? 1 : NAN, length % 2 ? 3 : NAN);
    SL_FOR_EACH (each, whole.timeline)
        insist(each->start >= 0 && each->seconds >= 0);
    // A run with this profile must open again.
    SL_AUTO char *line = sl_schema_line(&sl_profile_schema, &whole);
    insist(sl_schema_parse(&sl_profile_schema, pool, line, &stored, &(sl_error){0}));
    insist(stored.timeline.count == whole.timeline.count && stored.kernels.count == whole.kernels.count);
    return 0;
}
