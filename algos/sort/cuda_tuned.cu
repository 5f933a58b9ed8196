// A bucket sort: one pass counts the keys, one or two divide them into buckets (buckets.cuh), and a block
// sorts each (block_sort.cuh). Keys with few values are only counted. Keys too uneven for buckets of equal
// width go to CUB, and the row says so. The limit is shared memory's rate for scattered accesses.
// needs: cub
#include "../common/resident.cuh"
#include "buckets.cuh"
#include "cub_sort.cuh"

// The reads and writes of each key in the last call.
static double accesses;

static __global__ void __launch_bounds__(BLOCKS_OF(SORT_THREADS, 3))
    sort_buckets(const int32_t *from, int32_t *to, const unsigned *starts, unsigned count) {
    const unsigned begin = starts ? starts[blockIdx.x] : 0, end = starts ? starts[blockIdx.x + 1] : count;
    if (begin < end)
        sort_in_block(from + begin, to + begin, (int)(end - begin));
}

static size_t workspace(const sl_call *call) {
    sl_layout layout = {};
    sl_place(&layout, 1, sizeof(bucket_table));
    sl_place(&layout, call->width, sizeof(int32_t));
    return (size_t)sl_max((int64_t)layout.used, (int64_t)cub_sort_bytes(call));
}

// Waits for the GPU.
static census take_census(const sl_call *call, bucket_table *table) {
    const sl_cuda_limits *device = sl_cuda_device();
    unsigned most =
        (unsigned)sl_min(MOST_BUCKETS, (int64_t)(device->shared_per_block / sizeof(unsigned)) - 1024);
    most = (unsigned)sl_min(most, call->width / 64);
    unsigned grid = (unsigned)sl_min(device->multiprocessors, sl_divide_up(call->width, 16 * COUNT_THREADS));
    SL_CUDA(call, cudaMemsetAsync(table, 0, sizeof(census) + most * sizeof(unsigned), sl_stream(call)));
    SL_LAUNCH(call, count_buckets, grid, COUNT_THREADS, most * sizeof(unsigned),
              (const int32_t *)call->data[KEYS], (unsigned)call->width, most, table);
    census found = {};
    SL_CUDA(call, cudaMemcpyAsync(&found, table, sizeof found, cudaMemcpyDeviceToHost, sl_stream(call)));
    SL_CUDA(call, cudaStreamSynchronize(sl_stream(call)));
    return found;
}

static void hand_over(sl_call *call, const char *note) {
    sl_note(call, note);
    accesses = 9;
    cub_sort(call);
}

static void run(sl_call *call) {
    const int32_t *keys = (const int32_t *)call->data[KEYS];
    int32_t *sorted = (int32_t *)call->data[SORTED];
    const unsigned count = (unsigned)call->width, tiles = (unsigned)sl_divide_up(count, BLOCK_KEYS);
    accesses = 2;
    if (call->width <= BLOCK_KEYS) {
        SL_LAUNCH(call, sort_buckets, 1, SORT_THREADS, BLOCK_SORT_BYTES, keys, sorted, NULL, count);
        return;
    }
    if (call->width > INT32_MAX)
        return hand_over(call, "went to CUB, because the buckets count in 32 bits");
    sl_layout layout = {call->workspace};
    bucket_table *table = (bucket_table *)sl_place(&layout, 1, sizeof(bucket_table));
    int32_t *divided = (int32_t *)sl_place(&layout, count, sizeof(int32_t));
    const census found = take_census(call, table);
    if (sl_failed(call))
        return;
    if (!found.by.scale && !found.has_outliers) {
        SL_LAUNCH(call, write_values, tiles, SORT_THREADS, 0, sorted, count, found.by, table->starts);
        return;
    }
    if (found.fullest > BLOCK_KEYS)
        return hand_over(call, "went to CUB, because these keys are too many or too uneven for its buckets");
    const bool grouped = found.by.count > DIGITS;
    accesses = grouped ? 7 : 5;
    if (grouped)
        SL_LAUNCH(call, partition, tiles, SORT_THREADS, 0, keys, sorted, count, found.by, GROUP_BITS, false,
                  table->next_in_group);
    SL_LAUNCH(call, partition, tiles, SORT_THREADS, 0, grouped ? sorted : keys, divided, count, found.by, 0,
              grouped, table->next_in_bucket);
    SL_LAUNCH(call, sort_buckets, found.by.count, SORT_THREADS, BLOCK_SORT_BYTES, divided, sorted,
              table->starts, count);
}

static double traffic(const sl_call *call) {
    return accesses * sizeof(int32_t) * (double)call->width;
}

SL_VARIANT(.summary = "buckets by value, each sorted in shared memory; CUB for very uneven keys",
           .workspace = workspace, .run = run, .traffic = traffic);
