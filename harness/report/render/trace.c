// Profiles' timelines in the Trace Event Format, which Perfetto and chrome://tracing open. Each case, or each
// of its processes, is a process there, and all begin at time 0, so that they can be read side by side.
#include "report/render/render.h"

#include "base/map.h"

typedef SL_LIST(double) open_spans; // their ends in nanoseconds, from the outermost

typedef struct {
    sl_pool *pool;
    FILE *file;
    sl_map *processes, *tracks;
    const char *separator;
    SL_LIST(open_spans) open; // on each track
} writer;

static void put_text(const writer *self, const char *text) {
    SL_LOCAL_POOL(pool);
    fputc('"', self->file);
    for (const char *at = sl_one_line(pool, text); *at; at++)
        fprintf(self->file, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    fputc('"', self->file);
}

static void begin_event(writer *self, char phase, const char *name, size_t process, size_t track) {
    fprintf(self->file, "%s{\"ph\":\"%c\",\"pid\":%zu,\"tid\":%zu,\"name\":", self->separator, phase, process,
            track);
    put_text(self, name);
    self->separator = ",\n";
}

static void put_name(writer *self, const char *what, const char *name, size_t process, size_t track) {
    begin_event(self, 'M', what, process, track);
    fputs(",\"args\":{\"name\":", self->file);
    put_text(self, name);
    fputs("}}", self->file);
}

// Puts a span on a track, if it lies within all those that are open there.
static bool nests(writer *self, size_t track, const sl_activity *each) {
    open_spans *open = track < self->open.count ? &self->open.at[track] : SL_ADD(self->pool, &self->open);
    double start = round(1e9 * each->start), end = start + round(1e9 * each->seconds);
    while (open->count && open->at[open->count - 1] <= start)
        open->count--;
    if (open->count && open->at[open->count - 1] < end)
        return false;
    *SL_ADD(self->pool, open) = end;
    return true;
}

// A viewer drops a span that only partly overlaps another on its track, so such a one gets a further track.
// Those that were sampled always do.
static size_t track_for(writer *self, size_t process, const sl_activity *each) {
    enum { FIRST_TRACK = 1000000 }; // a viewer takes a track with its process's number for the main thread
    SL_LOCAL_POOL(pool);
    const char *lane = sl_join(pool, each->lane, ", ", each->kind == SL_RUNNING_EVENT ? "running" : NULL);
    for (int further = 0;; further++) {
        size_t known = self->tracks->count;
        size_t track = sl_map_number(self->tracks, sl_pool_format(pool, "%zu %d %s", process, further, lane));
        if (track == known)
            put_name(self, "thread_name", sl_join(pool, lane, ", ", further ? "overlapping" : NULL), process,
                     FIRST_TRACK + track);
        if (nests(self, track, each))
            return FIRST_TRACK + track;
    }
}

static void put_activity(writer *self, const char *label, size_t row, const sl_activity *each) {
    SL_LOCAL_POOL(pool);
    size_t known = self->processes->count;
    size_t process =
        1 + sl_map_number(self->processes, sl_pool_format(pool, "%zu %s", row, sl_or(each->process, "")));
    if (process > known)
        put_name(self, "process_name", sl_join(pool, label, ": ", each->process), process, 0);
    size_t track = track_for(self, process, each);
    begin_event(self, 'X', each->name, process, track);
    fprintf(self->file, ",\"cat\":\"%s\",\"ts\":%.3f,\"dur\":%.3f", sl_event_kind_name(each->kind),
            1e6 * each->start, 1e6 * each->seconds);
    if (each->bytes > 0 && each->seconds > 0)
        fprintf(self->file, ",\"args\":{\"bytes\":%.0f,\"GB/s\":%.4g}", each->bytes,
                1e-9 * each->bytes / each->seconds);
    fputc('}', self->file);
}

const char *sl_trace_events(const sl_view *view) {
    sl_text_stream stream;
    writer self = {view->pool, sl_open_text(&stream), sl_pool_map(view->pool), sl_pool_map(view->pool), "\n"};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", self.file);
    SL_FOR_VALUE (row, sl_profiled_rows(view)) {
        const char *label = sl_profiled_label(row);
        SL_FOR_EACH (each, sl_profile_of(row)->timeline)
            put_activity(&self, label, row->number, each);
    }
    fputs("\n]}\n", self.file);
    return sl_close_text(view->pool, &stream);
}
