// As cuda/shared, but a thread loads sixteen bytes at once. The limit moves from the loads to shared memory,
// where lanes whose counts lie in the same bank take turns.
#include "counts.cuh"

static __global__ void count(histogram_shape shape, const uint8_t *bytes, int64_t packs, int64_t length,
                             uint32_t *counts) {
    __shared__ uint32_t own[MOST_CHANNELS * LEVELS];
    clear_own_counts(own, histogram_slots(shape));
    SL_GRID_STRIDE (i, packs) {
        uint4 pack = ((const uint4 *)bytes)[i];
        uint32_t words[] = {pack.x, pack.y, pack.z, pack.w};
        int channel = shape.channels == 3 ? i % 3 : 0; // the others divide 16
#pragma unroll
        for (int k = 0; k < 16; k++) {
            atomicAdd(&own[histogram_slot(shape, channel, words[k / 4] >> k % 4 * 8 & 255)], 1);
            channel = channel + 1 < shape.channels ? channel + 1 : 0;
        }
    }
    SL_GRID_STRIDE (i, length - 16 * packs)
        atomicAdd(&own[histogram_slot(shape, (16 * packs + i) % shape.channels, bytes[16 * packs + i])], 1);
    add_own_counts(counts, own, histogram_slots(shape));
}

static void run(sl_call *call) {
    histogram_shape shape = histogram_shape_of(call);
    const uint8_t *bytes = (const uint8_t *)call->data[PIXELS];
    int64_t length = call->rows * shape.channels, packs = sl_is_aligned(bytes) ? length / 16 : 0;
    uint32_t *counts = cleared_counts(call);
    SL_LAUNCH(call, count, sl_resident_grid(call, packs ? packs : length), sl_block(call), 0, shape, bytes,
              packs, length, counts);
}

SL_VARIANT(.summary = "the same with 16-byte loads", .order = 20, .traits = SL_USES_GRID, .block = {512},
           .run = run);
