// Reads the tracers' log. A user's program may have written anything there, so nothing in it is trusted.
#include "profile/events.h"

#include "base/map.h"

#include <errno.h>
#include <string.h>

enum { USUAL_EVENTS = 1 << 14 };
// No clock has run for so long, and sums of earlier times stay finite in nanoseconds.
static const double LATEST_SECOND = 1e10;

static void unmap(void *log) {
    munmap(log, sizeof(sl_event_log));
}

static void close_file(void *file) {
    close(*(int *)file);
}

sl_event_log *sl_new_log(sl_pool *pool, const char **path, sl_profile *profile) {
    int *file = sl_pool_own(pool, sl_pool_array(pool, 1, sizeof *file), close_file);
    *file = memfd_create("speedlab-events", MFD_CLOEXEC);
    sl_event_log *log = ftruncate(*file, sizeof *log) == 0
                            ? mmap(NULL, sizeof *log, PROT_READ | PROT_WRITE, MAP_SHARED, *file, 0)
                            : MAP_FAILED;
    if (log == MAP_FAILED) {
        sl_add_text(pool, &profile->notices,
                    "no timeline, as there is no room for one (%s); see `ulimit -v -f`", strerror(errno));
        return NULL;
    }
    memset(log->events, 0, USUAL_EVENTS * sizeof(sl_event)); // so that no page fault lies within a span
    if (path)
        *path = sl_pool_format(pool, "/proc/%d/fd/%d", getpid(), *file);
    return sl_pool_own(pool, log, unmap);
}

void sl_clear_log(sl_event_log *log) {
    log->event_count = log->counted_count = 0;
}

#define TEXT_IN(pool, array) sl_pool_format(pool, "%.*s", (int)sizeof(array) - 1, array)

void sl_take_notice(sl_pool *pool, sl_event_log *log, sl_profile *profile) {
    if (*log->notice)
        sl_strings_add_once(pool, &profile->notices, TEXT_IN(pool, log->notice));
    *log->notice = '\0';
}

typedef SL_LIST(sl_event) events;

static int compare(double a, double b) {
    return (a > b) - (a < b);
}

static int by_start(const void *left, const void *right) {
    const sl_event *a = left, *b = right;
    return a->start != b->start ? compare(a->start, b->start) : compare(b->end, a->end);
}

static int by_launch(const void *left, const void *right) {
    const sl_event *a = left, *b = right;
    return a->order != b->order ? compare(a->order, b->order) : by_start(left, right);
}

static events sound_events(sl_pool *pool, const sl_event_log *log, int (*order)(const void *, const void *)) {
    size_t count = sl_events_in(log);
    events found = {sl_pool_array(pool, count, sizeof(sl_event))};
    for (size_t i = 0; i < count; i++) {
        sl_event event = log->events[i];
        event.name[sizeof event.name - 1] = '\0';
        if ((unsigned)event.kind < SL_EVENT_KINDS && event.start > 0 && event.end >= event.start &&
            event.end < LATEST_SECOND)
            found.at[found.count++] = event;
    }
    qsort(found.at, found.count, sizeof *found.at, order);
    return found;
}

// A process's main thread is its first, and the others follow by age. Streams go by their first use.
static const char *lane_of(sl_pool *pool, events all, const sl_event *event) {
    SL_LOCAL_POOL(scratch);
    sl_map *before = sl_pool_map(scratch);
    bool on_device = sl_is_on_device(event->kind);
    SL_FOR_EACH (other, all) {
        bool is_earlier =
            on_device ? other < event : other->lane < event->lane && other->lane != other->process;
        if (other->process == event->process && sl_is_on_device(other->kind) == on_device && is_earlier)
            sl_map_number(before, sl_word_of("%d", other->lane).text);
    }
    if (on_device)
        return sl_pool_format(pool, "stream %zu", before->count + 1);
    return sl_pool_format(pool, "thread %zu", event->lane == event->process ? 0 : before->count + 1);
}

void sl_read_timeline(sl_pool *pool, const sl_event_log *log, sl_values processes, sl_profile *profile) {
    SL_LOCAL_POOL(scratch);
    events all = sound_events(scratch, log, by_start);
    profile->is_cut = log->event_count > SL_LONGEST_TIMELINE;
    all.count = (size_t)sl_min((int64_t)all.count, SL_LONGEST_TIMELINE);
    bool has_several = SL_ANY(event, all, event->process != all.at->process);
    sl_map *numbers = sl_pool_map(scratch);
    SL_LIST(sl_activity) lanes = {0};
    profile->timeline = (sl_timeline){0};
    SL_FOR_EACH (event, all) {
        sl_word process = sl_word_of("%d", event->process);
        size_t lane = sl_map_number(
            numbers, sl_word_of("%s %d %d", process.text, sl_is_on_device(event->kind), event->lane).text);
        if (lane >= lanes.count) {
            const char *name = sl_or(sl_values_text(processes, process.text),
                                     sl_join(scratch, "process", " ", process.text));
            *SL_ADD(scratch, &lanes) = (sl_activity){.process = has_several ? sl_pool_copy(pool, name) : NULL,
                                                     lane_of(pool, all, event)};
        }
        bool copies = sl_is_on_device(event->kind) && event->kind != SL_KERNEL_EVENT && event->bytes > 0;
        *SL_ADD(pool, &profile->timeline) = (sl_activity){
            event->kind,  sl_pool_copy(pool, event->name), lanes.at[lane].process,     lanes.at[lane].lane,
            event->start, event->end - event->start,       copies ? event->bytes : NAN};
    }
}

static int by_time(const void *left, const void *right) {
    const sl_activity *a = left, *b = right;
    return a->start != b->start ? compare(a->start, b->start) : compare(b->seconds, a->seconds);
}

static double in_nanoseconds(double seconds) {
    return round(1e9 * seconds) / 1e9;
}

void sl_trim_timeline(sl_profile *profile, double start, double end) {
    double first = NAN, last = NAN;
    SL_FOR_EACH (each, profile->timeline) {
        first = each->kind == SL_RUNNING_EVENT ? first : fmin(first, each->start);
        if (each->kind != SL_RUNNING_EVENT && each->kind != SL_DRIVER_EVENT)
            last = fmax(last, each->start + each->seconds);
    }
    start = isnan(start) ? first : start;
    end = isnan(end) ? last : end;
    profile->seconds = in_nanoseconds(end - start);
    sl_timeline *all = &profile->timeline;
    if (all->at)
        qsort(all->at, all->count, sizeof *all->at, by_time);
    profile->is_cut |= all->count > SL_LONGEST_TIMELINE;
    all->count = (size_t)sl_min((int64_t)all->count, SL_LONGEST_TIMELINE);
    if (profile->is_cut && all->at && all->count) // what lasts longer would seem to stand alone
        end = fmin(end, all->at[all->count - 1].start);
    size_t kept = 0;
    SL_FOR_VALUE (each, profile->timeline) {
        double from = fmax(each.start, start) - start, to = fmin(each.start + each.seconds, end) - start;
        each.start = in_nanoseconds(from);
        each.seconds = in_nanoseconds(in_nanoseconds(to) - each.start);
        if (to >= from)
            profile->timeline.at[kept++] = each;
    }
    profile->timeline.count = kept;
}

sl_kernels sl_read_kernels(sl_pool *pool, const sl_event_log *log) {
    SL_LOCAL_POOL(scratch);
    sl_kernels kernels = {0};
    SL_LIST(double) longest = {0};
    sl_map *lanes = sl_pool_map(scratch);
    SL_FOR_EACH (event, sound_events(scratch, log, by_start)) {
        if (event->kind < SL_REGION_EVENT)
            continue;
        sl_kernel *kernel = sl_kernel_in(pool, &kernels, event->kind, event->name);
        size_t number = (size_t)(kernel - kernels.at);
        double *most = number < longest.count ? &longest.at[number] : SL_ADD(scratch, &longest);
        double seconds = event->end - event->start;
        size_t known = lanes->count;
        kernel->lanes +=
            sl_map_number(lanes, sl_word_of("%zu %d %d", number, event->process, event->lane).text) == known;
        kernel->count++;
        kernel->seconds = in_nanoseconds(kernel->seconds + seconds);
        if (!(event->blocks > 0))
            continue;
        kernel->blocks = fmax(kernel->blocks, 0) + event->blocks;
        if (seconds >= *most) {
            *most = seconds;
            kernel->threads = event->threads;
            kernel->registers = event->registers;
            kernel->shared_bytes = event->bytes;
        }
    }
    return kernels;
}

sl_strings sl_launches_in(sl_pool *pool, const sl_event_log *log) {
    SL_LOCAL_POOL(scratch);
    sl_strings names = {0};
    SL_FOR_EACH (event, sound_events(scratch, log, by_launch))
        sl_strings_add(pool, &names, event->kind == SL_KERNEL_EVENT ? event->name : NULL);
    return names;
}

#define AS_COUNT(key, ...) {#key, false},
#define AS_PERCENT(key, ...) {#key, true},
static const struct {
    const char *key;
    bool is_percent;
} GPU_COUNTERS[] = {SL_EACH_GPU_COUNTER(AS_COUNT, AS_PERCENT)};

void sl_read_gpu_counters(sl_pool *pool, const sl_event_log *log, sl_profile *profile) {
    SL_LOCAL_POOL(scratch);
    size_t count = (size_t)fmin((double)log->counted_count, SL_MOST_COUNTED);
    SL_FOR_EACH (kernel, profile->kernels) {
        sl_values sum = {0};
        double launches = 0;
        for (const sl_counted_launch *launch = log->counted; launch < log->counted + count; launch++) {
            if (kernel->kind != SL_KERNEL_EVENT ||
                strncmp(launch->kernel, kernel->name, sizeof launch->kernel) != 0 ||
                !(launch->values[SL_GPU_nanoseconds] > 0))
                continue;
            sl_values own = {0};
            for (int i = 0; i < SL_GPU_COUNTERS; i++)
                sl_values_set(scratch, &own, GPU_COUNTERS[i].key, sl_number_value(launch->values[i]));
            sl_add_gpu_counters(scratch, &sum, own);
            launches++;
        }
        double blocks = sl_values_number(sum, "blocks");
        double scale = blocks > 0 && kernel->blocks > 0 && launches != kernel->count
                           ? kernel->blocks / blocks
                           : kernel->count / launches;
        for (int i = 0; i < SL_GPU_COUNTERS; i++) {
            double value =
                sl_values_number(sum, GPU_COUNTERS[i].key) * (GPU_COUNTERS[i].is_percent ? 0.01 : scale);
            sl_values_set(pool, &kernel->counters, GPU_COUNTERS[i].key,
                          sl_number_value(sl_rounded(value, 10)));
        }
    }
}

void sl_merge_profile(sl_pool *pool, sl_profile *whole, const sl_profile *part, const char *process,
                      double ahead) {
    SL_FOR_VALUE (each, part->timeline) {
        each.process = process;
        each.start -= ahead;
        *SL_ADD(pool, &whole->timeline) = each;
    }
    whole->is_cut |= part->is_cut;
    SL_FOR_EACH (own, part->kernels) {
        sl_kernel *kernel = sl_kernel_in(pool, &whole->kernels, own->kind, own->name), before = *kernel;
        *kernel = *own;
        kernel->count += before.count;
        kernel->lanes += before.lanes;
        kernel->seconds += before.seconds;
        kernel->blocks += fmax(before.blocks, 0);
    }
    SL_FOR_EACH (counter, part->counters) {
        double sum = sl_values_get(whole->counters, counter->name).number + counter->value.number;
        sl_values_set(pool, &whole->counters, counter->name, sl_number_value(sum));
    }
    sl_strings_merge(pool, &whole->notices, part->notices);
}
