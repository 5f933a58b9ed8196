// What a timeline shows: how far copies and kernels overlap, and how evenly threads and ranks share the work.
#include "diagnosis/diagnosis.h"

#include "base/map.h"

// An overlap counts if it takes this much of the time that it could have.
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

// The device's engines that overlap another of its own, or else one; and the CPU, if it overlaps any of them.
static int ways_in(const double busy[SL_ENGINES], const double beside_device[SL_ENGINES]) {
    bool overlaps[SL_ENGINES];
    for (int engine = 0; engine < SL_ENGINES; engine++) {
        double others = 0;
        for (int other = 0; other < SL_ON_THE_CPU; other++)
            others = other == engine ? others : fmax(others, busy[other]);
        overlaps[engine] = beside_device[engine] > LEAST_OVERLAP * fmin(busy[engine], others);
    }
    return (int)sl_max(overlaps[SL_UPLOADING] + overlaps[SL_COMPUTING] + overlaps[SL_DOWNLOADING], 1) +
           overlaps[SL_ON_THE_CPU];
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
    double beside_device[SL_ENGINES] = {0}, last = 0;
    SL_FOR_EACH (next, edges) {
        double seconds = next->time - last;
        int on_device =
            (at_work[SL_UPLOADING] > 0) + (at_work[SL_COMPUTING] > 0) + (at_work[SL_DOWNLOADING] > 0);
        int in_all = on_device + (at_work[SL_ON_THE_CPU] > 0);
        for (int engine = 0; engine < SL_ENGINES; engine++) {
            found.busy[engine] += at_work[engine] > 0 ? seconds : 0;
            beside_device[engine] +=
                at_work[engine] > 0 && on_device > (engine != SL_ON_THE_CPU) ? seconds : 0;
        }
        found.any += in_all > 0 ? seconds : 0;
        found.several += in_all > 1 ? seconds : 0;
        at_work[next->engine] += next->change;
        last = next->time;
    }
    found.ways = ways_in(found.busy, beside_device);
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
