// A block keeps 32 histograms side by side, a column in each bank of shared memory, and the lanes of a warp
// always count in different columns. So no addition waits for another, whatever the data are. The limit is
// bandwidth, for one pass over the pixels.
//
// Column c counts channel c % CHANNELS, so the channels need no more room. Neighbouring lanes must then be at
// different channels at each step. With three they are, since a lane's 16 bytes start one channel after its
// neighbour's. With two or four, each lane rotates its words.
#include "counts.cuh"

enum { COLUMNS = 32, IN_FLIGHT = 4 };

// The lanes that take part. With three channels, two stay idle.
SL_SHARED_CODE int lanes_for(int channels) {
    return COLUMNS / channels * channels;
}

template <int CHANNELS> static __device__ inline void add_pack(uint32_t *table, uint4 pack, unsigned lane) {
    uint32_t words[] = {pack.x, pack.y, pack.z, pack.w};
#pragma unroll
    for (int k = 0; k < 16; k++) {
        uint32_t word = words[k / 4];
        if (CHANNELS % 2 == 0)
            word = __funnelshift_r(word, word, 8 * lane);
        unsigned column = lane - lane % CHANNELS + (lane + k % CHANNELS) % CHANNELS;
        atomicAdd(&table[__byte_perm(word, 0, 0x4440 + k % 4) * COLUMNS + column], 1);
    }
}

// The next loads are under way while the last are counted.
template <int CHANNELS>
static __device__ inline void add_packs(uint32_t *table, const uint4 *packs, int64_t count) {
    const unsigned lane = threadIdx.x % 32, warps = blockDim.x / 32;
    const int64_t stride = (int64_t)gridDim.x * warps * lanes_for(CHANNELS);
    int64_t at = ((int64_t)blockIdx.x * warps + threadIdx.x / 32) * lanes_for(CHANNELS) + lane;
    uint4 held[IN_FLIGHT] = {};
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++)
        if (at + i * stride < count)
            held[i] = __ldg(packs + at + i * stride);
    for (; at + (2 * IN_FLIGHT - 1) * stride < count; at += IN_FLIGHT * stride) {
        uint4 next[IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            next[i] = __ldg(packs + at + (IN_FLIGHT + i) * stride);
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            add_pack<CHANNELS>(table, held[i], lane);
            held[i] = next[i];
        }
    }
#pragma unroll 1
    for (; at < count; at += stride) {
        uint4 pack = held[0];
#pragma unroll
        for (int i = 1; i < IN_FLIGHT; i++)
            held[i - 1] = held[i];
        if (at + IN_FLIGHT * stride < count)
            held[IN_FLIGHT - 1] = __ldg(packs + at + IN_FLIGHT * stride);
        add_pack<CHANNELS>(table, pack, lane);
    }
}

template <int CHANNELS>
static __global__ void __launch_bounds__(1024)
    count(int bins, const uint8_t *bytes, int64_t packs, int64_t length, uint32_t *counts) {
    __shared__ __align__(16) uint32_t table[LEVELS * COLUMNS];
    for (int i = threadIdx.x; i < LEVELS * COLUMNS / 4; i += blockDim.x)
        ((uint4 *)table)[i] = make_uint4(0, 0, 0, 0);
    __syncthreads();
    if (threadIdx.x % 32 < (unsigned)lanes_for(CHANNELS))
        add_packs<CHANNELS>(table, (const uint4 *)bytes, packs);
    SL_GRID_STRIDE (i, length - 16 * packs)
        atomicAdd(&table[bytes[16 * packs + i] * COLUMNS + (16 * packs + i) % CHANNELS], 1);
    __syncthreads();
    // Neighbouring threads start at different columns, to keep to different banks.
    for (unsigned i = threadIdx.x; i < CHANNELS * LEVELS; i += blockDim.x) {
        const unsigned channel = i / LEVELS, level = i % LEVELS, copies = COLUMNS / CHANNELS;
        uint32_t sum = 0;
#pragma unroll
        for (unsigned copy = 0; copy < copies; copy++)
            sum += table[level * COLUMNS + (level + copy) % copies * CHANNELS + channel];
        if (sum)
            atomicAdd(&counts[histogram_slot({CHANNELS, bins}, channel, level)], sum);
    }
}

static void run(sl_call *call) {
    histogram_shape shape = histogram_shape_of(call);
    const uint8_t *bytes = (const uint8_t *)call->data[PIXELS];
    int64_t length = call->rows * shape.channels, packs = sl_is_aligned(bytes) ? length / 16 : 0;
    // Each block clears and adds up a table, so there are no more than keep the memory busy.
    int64_t most = (int64_t)sl_cuda_device()->multiprocessors * sl_max(1024 / call->block.x, 1);
    dim3 grid = sl_grid(call, sl_min(packs ? packs : length, most * call->block.x));
    void (*const kernels[])(int, const uint8_t *, int64_t, int64_t, uint32_t *) = {count<1>, count<2>,
                                                                                   count<3>, count<4>};
    uint32_t *counts = cleared_counts(call);
    SL_LAUNCH(call, kernels[shape.channels - 1], grid, sl_block(call), 0, shape.bins, bytes, packs, length,
              counts);
}

SL_VARIANT(.summary = "a histogram in each bank of shared memory", .traits = SL_USES_GRID | SL_STAGES_DATA,
           .block = {1024}, .unsupported = sl_needs_whole_warps, .run = run);
