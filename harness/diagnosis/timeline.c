// What a timeline shows: how far copies and kernels overlap, and how evenly threads and ranks share the work.
#include "diagnosis/diagnosis.h"

#include "base/map.h"

// So many ways count if they take this much of the time for which the least busy of them works.
static const double LEAST_OVERLAP = 0.1;

sl_engine sl_engine_of(sl_event_kind kind) {
    switch (kind) {
    case SL_UPLOAD_EVENT: return SL_UPLOADING;
    case SL_KERNEL_EVENT:
    case SL_FILL_EVENT: return SL_COMPUTING;
    case SL_DOWNLOAD_EVENT: return SL_DOWNLOADING;
    case SL_REGION_EVENT: return SL_ON_THE_CPU;
    default: return SL_ENGINES;
    }
}

typedef struct {
    double time;
    sl_engine engine;
    int change;
} edge;

static int by_time(const void *left, const void *right) {
    const edge *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

static int falling(const void *left, const void *right) {
    const double *a = left, *b = right;
    return (*a < *b) - (*a > *b);
}

sl_overlap sl_overlap_in(sl_timeline timeline) {
    SL_LOCAL_POOL(pool);
    sl_overlap found = {0};
    SL_LIST(edge) edges = {0};
    SL_FOR_EACH (each, timeline) {
        found.seconds = fmax(found.seconds, each->start + each->seconds);
        if (sl_engine_of(each->kind) == SL_ENGINES)
            continue;
        *SL_ADD(pool, &edges) = (edge){each->start, sl_engine_of(each->kind), 1};
        *SL_ADD(pool, &edges) = (edge){each->start + each->seconds, sl_engine_of(each->kind), -1};
    }
    if (edges.at)
        qsort(edges.at, edges.count, sizeof(edge), by_time);
    int at_work[SL_ENGINES] = {0};
    double together[SL_ENGINES] = {0}, last = 0; // at least one, two, and so on
    SL_FOR_EACH (next, edges) {
        for (int engine = 0, ways = 0; engine < SL_ENGINES; engine++)
            if (at_work[engine] > 0) {
                found.busy[engine] += next->time - last;
                together[ways++] += next->time - last;
            }
        at_work[next->engine] += next->change;
        last = next->time;
    }
    found.any = together[0];
    found.several = together[1];
    sl_overlap sorted = found;
    qsort(sorted.busy, SL_ENGINES, sizeof *sorted.busy, falling);
    for (int ways = 0; ways < SL_ENGINES; ways++)
        found.ways = together[ways] > LEAST_OVERLAP * sorted.busy[ways] ? ways + 1 : found.ways;
    return found;
}

// `busy` spans hold the `idle` ones. Of those, `waits` takes the ones whose names begin thus.
static sl_balance balance_of(sl_timeline timeline, sl_event_kind busy, sl_event_kind idle, const char *waits,
                             const char *idle_names) {
    SL_LOCAL_POOL(pool);
    sl_map *numbers = sl_pool_map(pool);
    SL_LIST(double) work = {0};
    sl_balance found = {0};
    SL_FOR_EACH (each, timeline) {
        if (each->kind != busy && !(each->kind == idle && sl_starts_with(each->name, idle_names)))
            continue;
        size_t number = sl_map_number(numbers, sl_join(pool, each->process, " ", each->lane));
        *(number < work.count ? &work.at[number] : SL_ADD(pool, &work)) +=
            each->kind == busy ? each->seconds : -each->seconds;
        found.waits += each->kind == idle && sl_starts_with(each->name, waits) ? each->seconds : 0;
    }
    found.count = (int)work.count;
    found.waits /= fmax(found.count, 1);
    SL_FOR_VALUE (seconds, work) {
        found.most = fmax(found.most, seconds);
        found.mean += seconds / found.count;
    }
    return found;
}

sl_balance sl_balance_of_threads(sl_timeline timeline) {
    return balance_of(timeline, SL_REGION_EVENT, SL_WAIT_EVENT, "critical", "");
}

sl_balance sl_balance_of_ranks(sl_timeline timeline) {
    return balance_of(timeline, SL_CALL_EVENT, SL_MESSAGE_EVENT, "MPI_", "MPI_");
}
