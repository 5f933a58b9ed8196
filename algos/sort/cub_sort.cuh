// The call's keys through CUB's radix sort.
#ifndef SORT_CUB_SORT_CUH
#define SORT_CUB_SORT_CUH

#include "sort.h"
#include "speedlab_cuda.h"

#include <cub/device/device_radix_sort.cuh>

// With no workspace, CUB only says how large one must be.
static inline size_t cub_sort_in(const sl_call *call, void *space, size_t bytes) {
    SL_CUDA(call, cub::DeviceRadixSort::SortKeys(space, bytes, (const int32_t *)call->data[KEYS],
                                                 (int32_t *)call->data[SORTED], call->width, 0, 32,
                                                 sl_stream(call)));
    return bytes;
}

static inline size_t cub_sort_bytes(const sl_call *call) {
    return cub_sort_in(call, NULL, 0);
}

static inline void cub_sort(sl_call *call) {
    cub_sort_in(call, call->workspace, cub_sort_bytes(call));
}

// Before the four passes, it reads the keys to count their digits.
static inline double cub_sort_traffic(const sl_call *call) {
    return 4.5 * call->problem->bytes;
}

#endif
