// The peer: CUB's radix sort, which compares nothing and makes four passes.
// needs: cub
#include "cub_sort.cuh"

SL_VARIANT(.summary = "CUB DeviceRadixSort", .workspace = cub_sort_bytes, .run = cub_sort,
           .traffic = cub_sort_traffic);
