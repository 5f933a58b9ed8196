// One pass with decoupled look-back: a block publishes its tile's sum, and adds up those before it until it
// meets a finished prefix. While it waits it moves no data, so tiles are large, and stay in registers as
// 32-bit values until the prefix is known. The limit is bandwidth: 4 bytes read and 8 written for each value.
// needs: cub
#include "../common/resident.cuh"
#include "scan.h"
#include "speedlab_cuda.h"

#include <cooperative_groups.h>

enum { UNKNOWN, OWN_SUM, PREFIX };

// Each half of the sum travels in one word with the state, so a reader can tell when it has both.
static __device__ inline void publish(ulonglong2 *to, unsigned long long state, int64_t sum) {
    asm volatile("st.volatile.global.v2.u64 [%0], {%1, %2};" ::"l"(to), "l"(state << 32 | (uint32_t)sum),
                 "l"(state << 32 | (uint64_t)sum >> 32));
}

static __device__ inline int read_state(const ulonglong2 *from, int64_t *sum) {
    unsigned long long low, high;
    asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];" : "=l"(low), "=l"(high) : "l"(from));
    *sum = (int64_t)(high << 32 | (uint32_t)low);
    return low >> 32 == high >> 32 ? (int)(low >> 32) : UNKNOWN;
}

// By one warp. Blocks start in the order of their numbers, so those that it waits for are running.
static __device__ inline int64_t sum_before(const ulonglong2 *states) {
    int64_t total = 0;
    for (int64_t tile = (int64_t)blockIdx.x - 1 - threadIdx.x;; tile -= 32) {
        int64_t sum = 0;
        int state = tile < 0 ? PREFIX : UNKNOWN;
        unsigned finished = 0, needed = 0;
        do {
            if (state == UNKNOWN)
                state = read_state(states + tile, &sum);
            finished = __ballot_sync(0xffffffffu, state == PREFIX);
            needed = finished ^ (finished - 1);
        } while (__ballot_sync(0xffffffffu, state == UNKNOWN) & needed);
        total += needed >> threadIdx.x & 1 ? sum : 0;
        if (finished)
            return sl_warp_sum(total);
    }
}

static __device__ inline int64_t warp_prefix(int64_t sum) {
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        int64_t before = __shfl_up_sync(0xffffffffu, sum, distance);
        sum += threadIdx.x % 32 >= distance ? before : 0;
    }
    return sum;
}

// A warp has a stretch of its own, in which its threads take turns with two values each. Blocks that all run
// `TOGETHER` clear their own states, which saves a launch.
template <int THREADS, int PAIRS, int BLOCKS, bool TOGETHER>
static __global__ void __launch_bounds__(THREADS, BLOCKS)
    scan(const int32_t *__restrict__ values, int64_t *__restrict__ sums, int64_t count, ulonglong2 *states) {
    __shared__ int64_t of_warp[THREADS / 32];
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const int64_t first = ((int64_t)blockIdx.x * (THREADS / 32) + warp) * 64 * PAIRS + 2 * lane;
    const int length = (int)sl_min(count - first, 64 * PAIRS);
    values += first, sums += first;
    if (TOGETHER && threadIdx.x == 0)
        publish(states + blockIdx.x, UNKNOWN, 0);
    int2 held[PAIRS];
    int64_t sum = 0;
#pragma unroll
    for (int i = 0; i < PAIRS; i++)
        held[i] = 64 * i + 1 < length ? __ldcs((const int2 *)values + 32 * i) : int2{};
    if (length % 64 == 1)
#pragma unroll
        for (int i = 0; i < PAIRS; i++)
            held[i].x = i == length / 64 ? values[length - 1] : held[i].x;
#pragma unroll
    for (int i = 0; i < PAIRS; i++)
        sum += (int64_t)held[i].x + held[i].y;
    sum = sl_warp_sum(sum);
    if (lane == 0)
        of_warp[warp] = sum;
    if (TOGETHER)
        cooperative_groups::this_grid().sync();
    else
        __syncthreads();
    if (warp == 0) {
        int64_t own = lane < THREADS / 32 ? of_warp[lane] : 0, through = warp_prefix(own), before = 0;
        if (blockIdx.x > 0) {
            if (lane == 31)
                publish(states + blockIdx.x, OWN_SUM, through);
            before = sum_before(states);
        }
        if (lane == 31)
            publish(states + blockIdx.x, PREFIX, before + through);
        if (lane < THREADS / 32)
            of_warp[lane] = before + through - own;
    }
    __syncthreads();
    sum = of_warp[warp];
#pragma unroll
    for (int i = 0; i < PAIRS; i++) {
        // Keeps the compiler from holding the wide sums of the first loop in registers.
        asm volatile("" : "+r"(held[i].x), "+r"(held[i].y));
        sum += warp_prefix((int64_t)held[i].x + held[i].y);
        if (64 * i + 1 < length)
            __stcs((longlong2 *)sums + 32 * i, longlong2{sum - held[i].y, sum});
        else if (64 * i < length)
            sums[64 * i] = sum;
        sum = __shfl_sync(0xffffffffu, sum, 31);
    }
}

enum { SMALLEST_TILE = 8192 };

static size_t workspace(const sl_call *call) {
    return (size_t)sl_divide_up(call->width, SMALLEST_TILE) * sizeof(ulonglong2);
}

template <int THREADS, int PAIRS, int BLOCKS> static void launch(const sl_call *call) {
    int64_t tiles = sl_divide_up(call->width, THREADS * 2 * PAIRS);
    const int32_t *values = (const int32_t *)call->data[VALUES];
    int64_t *sums = (int64_t *)call->data[SUMS];
    ulonglong2 *states = (ulonglong2 *)call->workspace;
    if (tiles > 1 && tiles <= BLOCKS * sl_cuda_device()->multiprocessors &&
        blocks_can_wait_for_each_other()) {
        SL_LAUNCH_TOGETHER(call, (scan<THREADS, PAIRS, BLOCKS, true>), (unsigned)tiles, THREADS, 0, values,
                           sums, call->width, states);
        return;
    }
    if (tiles > 1)
        SL_CUDA(call, cudaMemsetAsync(states, 0, (size_t)tiles * sizeof *states, sl_stream(call)));
    SL_LAUNCH(call, (scan<THREADS, PAIRS, BLOCKS, false>), (unsigned)tiles, THREADS, 0, values, sums,
              call->width, states);
}

static void run(sl_call *call) {
    // One tile needs no clearing of the states. A few are done sooner by more threads.
    int64_t tiles = sl_divide_up(call->width, SMALLEST_TILE);
    if (tiles != 2 && tiles <= sl_cuda_device()->multiprocessors)
        launch<1024, 4, 1>(call);
    else
        launch<512, 16, 2>(call);
}

SL_VARIANT(.summary = "decoupled look-back over large tiles in registers", .workspace = workspace,
           .run = run);
