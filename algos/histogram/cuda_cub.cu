// The peer: CUB's histogram with even bins, for all channels in one pass.
// needs: cub
#include "histogram.h"
#include "speedlab_cuda.h"

#include <cub/device/device_histogram.cuh>

#if CUB_VERSION >= 300000
template <typename T, int CHANNELS> using for_each_channel = cuda::std::array<T, CHANNELS>;
#else
template <typename T, int CHANNELS> using for_each_channel = T[CHANNELS];
#endif

// With no workspace, CUB only says how large one must be.
template <int CHANNELS> static size_t count_channels(const sl_call *call, void *space, size_t bytes) {
    int bins = histogram_shape_of(call).bins;
    for_each_channel<int, CHANNELS> edges, lowest, beyond;
    for_each_channel<uint32_t *, CHANNELS> counts;
    for (int channel = 0; channel < CHANNELS; channel++) {
        counts[channel] = space ? (uint32_t *)call->data[COUNTS] + channel * bins : NULL;
        edges[channel] = bins + 1;
        lowest[channel] = 0;
        beyond[channel] = LEVELS;
    }
    SL_CUDA(call, (cub::DeviceHistogram::MultiHistogramEven<CHANNELS, CHANNELS>(
                      space, bytes, (const uint8_t *)call->data[PIXELS], counts, edges, lowest, beyond,
                      (int)call->rows, sl_stream(call))));
    return bytes;
}

static size_t count(const sl_call *call, void *space, size_t bytes) {
    size_t (*const by_channels[])(const sl_call *, void *, size_t) = {count_channels<1>, count_channels<2>,
                                                                      count_channels<3>, count_channels<4>};
    return by_channels[histogram_shape_of(call).channels - 1](call, space, bytes);
}

static const char *unsupported(const sl_call *call) {
    return call->rows * histogram_shape_of(call).channels > INT32_MAX
               ? "CUB is called with 32-bit offsets here; use a size under 2 GB"
               : NULL;
}

static size_t workspace(const sl_call *call) {
    return count(call, NULL, 0);
}

// Asking for the size again would be timed.
static void setup(sl_call *call) {
    call->state = (void *)workspace(call);
}

static void run(sl_call *call) {
    count(call, call->workspace, (size_t)call->state);
}

SL_VARIANT(.summary = "CUB DeviceHistogram", .order = 70, .unsupported = unsupported, .workspace = workspace,
           .setup = setup, .run = run);
