// Sample sort over a quicksort in vectors. Pivots from a sample divide each chunk of the keys into buckets
// while it is in cache. Then each bucket is gathered from all the chunks and sorted, again in cache. So there
// are two passes over memory, and threads meet once. Keys of few values are only counted. The limit is the
// CPU's shuffles: some five cycles for a vector at each level of partitioning.
#include "quicksort.h"
#include "sort.h"

#include <assert.h>
#include <stdlib.h>

enum {
    CHUNK_KEYS = 98304,
    BUCKET_KEYS = 65536,
    CACHED_KEYS = 1200000,
    KEYS_FOR_A_THREAD = 4096,
    FEWEST_SHARES = 6
};
enum { MOST_BUCKETS = 512, SAMPLE_FOR_A_BUCKET = 16, COUNTED_VALUES = 4096 };

typedef struct {
    const int32_t *from;
    int32_t *to;
    int64_t count, chunks, spare_keys;
    int threads, buckets;
    int32_t *dealt;                  // each chunk's keys, in the order of their buckets
    int32_t *starts;                 // of those buckets within the chunk, and its length
    int32_t *spares;                 // one for each thread
    int64_t (*counts)[MOST_VALUES];  // likewise
    int64_t highs[MOST_BUCKETS + 1]; // bucket b has the keys above highs[b], up to highs[b + 1]
    size_t bytes;
} sorting;

static int threads_for(const sl_call *call) {
    int64_t shares = call->width / KEYS_FOR_A_THREAD;
    return shares < FEWEST_SHARES ? 1 : (int)sl_max(sl_min(call->threads, shares), 1);
}

static bool takes_buckets(const sl_call *call) {
    return threads_for(call) > 1 || (PARTS_IN_VECTORS && call->width > CACHED_KEYS);
}

static void plan_sorting(const sl_call *call, sorting *plan) {
    int64_t count = plan->count = call->width;
    int threads = plan->threads = threads_for(call);
    plan->from = call->data[KEYS], plan->to = call->data[SORTED];
    plan->chunks = threads * sl_divide_up(count, (int64_t)threads * CHUNK_KEYS);
    plan->buckets =
        (int)sl_min(sl_max(PARTS_IN_VECTORS ? count / BUCKET_KEYS : 0, 4 * (int64_t)threads), MOST_BUCKETS);
    assert(plan->buckets > 0);
    plan->spare_keys = sl_max(CHUNK_KEYS, count / plan->buckets / LINE * 4 * LINE);
    sl_layout layout = {call->workspace};
    plan->dealt = sl_place(&layout, count, sizeof *plan->dealt);
    plan->starts = sl_place(&layout, plan->chunks * (plan->buckets + 1), sizeof *plan->starts);
    plan->spares = sl_place(&layout, threads * plan->spare_keys, sizeof *plan->spares);
    plan->counts = sl_place(&layout, threads, sizeof *plan->counts);
    plan->bytes = layout.used;
}

// Fails if a key lies far outside the sample's bounds.
static bool count_together(const sorting *plan, bounds sampled) {
    int64_t margin =
        sl_min(sampled.high - sampled.low + 8, (MOST_VALUES - 1 - (sampled.high - sampled.low)) / 2);
    bounds within = {sampled.low - margin, sampled.high + margin};
    int64_t values = within.high - within.low + 1, totals[MOST_VALUES];
    bool counted = true;
#pragma omp parallel for schedule(static) reduction(&& : counted)
    for (int part = 0; part < plan->threads; part++) {
        int64_t begin = sl_share(plan->count, part, plan->threads),
                end = sl_share(plan->count, part + 1, plan->threads);
        counted = count_keys(plan->from + begin, end - begin, within, plan->counts[part]) && counted;
    }
    if (!counted)
        return false;
    memcpy(totals, plan->counts[0], (size_t)values * sizeof *totals);
    for (int part = 1; part < plan->threads; part++)
        for (int64_t value = 0; value < values; value++)
            totals[value] += plan->counts[part][value];
#pragma omp parallel for schedule(static)
    for (int part = 0; part < plan->threads; part++)
        write_counted(totals, within.low, plan->to, sl_share(plan->count, part, plan->threads),
                      sl_share(plan->count, part + 1, plan->threads));
    return true;
}

// A key that fills several buckets' share of the sample gets one bucket to itself.
static void choose_buckets(sorting *plan, const int32_t *sample) {
    int found = 0;
    plan->highs[0] = (int64_t)INT32_MIN - 1;
    for (int64_t i = 1; i < plan->buckets; i++) {
        int64_t key = sample[i * SAMPLE_FOR_A_BUCKET];
        bool repeats = i + 1 < plan->buckets && sample[(i + 1) * SAMPLE_FOR_A_BUCKET] == key;
        if (key - repeats > plan->highs[found] && key - repeats < INT32_MAX)
            plan->highs[++found] = key - repeats;
    }
    plan->highs[++found] = INT32_MAX;
    plan->buckets = found;
}

// Into the buckets from `first` up to `last`.
// NOLINTNEXTLINE(misc-no-recursion): each level halves the buckets
static void deal(const sorting *plan, task keys, int first, int last, const int32_t *chunk, int32_t *starts) {
    for (int middle; last - first > 1; last = middle) {
        middle = (first + last) / 2;
        deal(plan, split_off_highs(&keys, plan->highs[middle]), middle, last, chunk, starts);
    }
    if (keys.from != keys.to)
        memcpy(keys.to, keys.from, (size_t)keys.count * sizeof *keys.to);
    starts[first] = (int32_t)(keys.to - chunk);
}

static void deal_chunk(const sorting *plan, int64_t chunk, int32_t *spare) {
    int64_t begin = sl_share(plan->count, chunk, plan->chunks),
            count = sl_share(plan->count, chunk + 1, plan->chunks) - begin;
    int32_t *starts = plan->starts + chunk * (plan->buckets + 1), *to = plan->dealt + begin;
    deal(plan, (task){plan->from + begin, to, spare, count}, 0, plan->buckets, to, starts);
    starts[plan->buckets] = (int32_t)count;
}

typedef struct {
    const int32_t *keys;
    int64_t count;
} piece;

static piece piece_of(const sorting *plan, int64_t chunk, int bucket) {
    const int32_t *starts = plan->starts + chunk * (plan->buckets + 1) + bucket;
    return (piece){plan->dealt + sl_share(plan->count, chunk, plan->chunks) + starts[0],
                   starts[1] - starts[0]};
}

// The pieces are too short for the CPU's prefetchers to find.
static void gather(const sorting *plan, int bucket, int32_t *to) {
    enum { PIECES_AHEAD = 2, PAGE = 64 * LINE };
    for (int64_t chunk = 0; chunk < plan->chunks; chunk++) {
        piece own = piece_of(plan, chunk, bucket),
              later = piece_of(plan, sl_min(chunk + PIECES_AHEAD, plan->chunks - 1), bucket);
        for (int64_t i = 0; i < sl_min(later.count, PAGE); i += LINE)
            __builtin_prefetch(later.keys + i, 0, 2);
        memcpy(to, own.keys, (size_t)own.count * sizeof *to);
        to += own.count;
    }
}

static int compare_keys(const void *a, const void *b) {
    int32_t first = *(const int32_t *)a, second = *(const int32_t *)b;
    return (first > second) - (first < second);
}

static void sort_bucket(const sorting *plan, int bucket, int32_t *spare) {
    int64_t begin = 0, end = 0;
    for (int64_t chunk = 0; chunk < plan->chunks; chunk++) {
        const int32_t *starts = plan->starts + chunk * (plan->buckets + 1) + bucket;
        begin += starts[0], end += starts[1];
    }
    task keys = {plan->to + begin,
                 plan->to + begin,
                 spare,
                 end - begin,
                 {plan->highs[bucket] + 1, plan->highs[bucket + 1]}};
    gather(plan, bucket, keys.to);
    if (keys.within.low == keys.within.high)
        return;
    // The spare holds four times a bucket's share. Only keys that are arranged against the sample exceed
    // that.
    if (keys.count <= plan->spare_keys)
        sort_alone(keys);
    else
        qsort(keys.to, (size_t)keys.count, sizeof *keys.to, compare_keys);
}

static void sort_in_buckets(const sorting *plan) {
    _Atomic int64_t next_chunk = plan->threads;
    _Atomic int next_bucket = plan->threads;
#pragma omp parallel
    {
#pragma omp for schedule(static)
        for (int part = 0; part < plan->threads; part++)
            for (int64_t chunk = part; chunk < plan->chunks; chunk = next_chunk++)
                deal_chunk(plan, chunk, plan->spares + part * plan->spare_keys);
#pragma omp for schedule(static) nowait
        for (int part = 0; part < plan->threads; part++)
            for (int bucket = part; bucket < plan->buckets; bucket = next_bucket++)
                sort_bucket(plan, bucket, plan->spares + part * plan->spare_keys);
    }
}

static size_t workspace(const sl_call *call) {
    sorting plan;
    plan_sorting(call, &plan);
    return takes_buckets(call) ? plan.bytes : (size_t)call->width * sizeof(int32_t);
}

static void run(sl_call *call) {
    const bounds any = {INT32_MIN, INT32_MAX};
    if (!takes_buckets(call)) {
        sort_alone((task){call->data[KEYS], call->data[SORTED], call->workspace, call->width, any});
        return;
    }
    assert(call->workspace);
    sorting plan;
    plan_sorting(call, &plan);
    int32_t sample[MOST_BUCKETS * SAMPLE_FOR_A_BUCKET];
    int64_t size = (int64_t)plan.buckets * SAMPLE_FOR_A_BUCKET;
    draw_sample(plan.from, plan.count, sample, size);
    sort_alone((task){sample, sample, plan.spares, size, any});
    bounds sampled = {sample[0], sample[size - 1]};
    if (sampled.high - sampled.low < COUNTED_VALUES && count_together(&plan, sampled))
        return;
    choose_buckets(&plan, sample);
    sort_in_buckets(&plan);
}

// Dealing and sorting each read and write the keys. Keys of a few values are only counted and written.
static double traffic(const sl_call *call) {
    bool few = (int64_t)1 << sl_param_integer(call->problem, "bits") <= COUNTED_VALUES;
    return (takes_buckets(call) && !few ? 2 : 1) * call->problem->bytes;
}

SL_VARIANT(.summary = "sample sort, then quicksort in vectors, down to a network in registers",
           .workspace = workspace, .run = run, .traffic = traffic);
