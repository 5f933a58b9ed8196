// The layout in which cuda/tuned keeps a matrix, and the kernel that makes it. The rows go in slices of 32. A
// slice's packet has its values and then its columns, in one of two forms:
//
// - Padded, as in sliced ELLPACK: the first entries of all the rows, then the second ones, and so on. Only
//   leaders store columns. Any other row has those of the row above, as within a dense block, or has them
//   shifted by one, as along a stencil's diagonals.
// - Flat: row by row, after which come the rows' lengths. This is for rows of unlike lengths.
//
// Both are padded with zeros to whole steps of 32 values.
//
// Long rows stay where they are, and are cut into chunks of a warp each. So are all the rows of a matrix that
// is too small to fill the GPU otherwise.
#ifndef SPMV_PACKETS_CUH
#define SPMV_PACKETS_CUH

#include "speedlab_cuda.h"
#include "spmv.h"

enum { THREADS = 128, WARPS = THREADS / 32, CHUNK = 512, LINE = 128 };
// A row between these lengths is long if it stands out in its slice, or if there are few slices.
enum { SURELY_SHORT = 32, LONGEST_SHORT = 255 };
// A slice is flat if padding would make it larger by more than one part in this many.
enum { PADDING_PARTS = 4 };

static const unsigned ALL_LANES = 0xffffffffu;

typedef struct __align__(16) {
    unsigned packet;  // where it starts, in lines
    unsigned leaders; // a bit for each; none if the slice is flat
    unsigned long_rows;
    uint16_t steps; // each of 32 values
    uint16_t shift;
}
slice;

typedef struct {
    int64_t begin, row;
    unsigned length, first, count; // the last two say which chunks the row has
} chunk;

typedef struct {
    unsigned lines, chunks;
} totals;

typedef struct {
    char *packets;
    slice *slices;
    chunk *chunks;
    sl_real *chunk_sums;
    unsigned *arrivals; // at each long row's first chunk
    totals *used;
    int64_t rows;
    int longest_short_row;
    size_t bytes;
} sliced;

static inline sliced sliced_of(const sl_call *call) {
    const int64_t entries = call->problem->buffers[VALUES].rows, slices = sl_divide_up(call->rows, 32);
    const sl_cuda_limits *device = sl_cuda_device();
    // No lane gets more than a few times its share of the entries.
    const int64_t share = 4 * entries / (device->multiprocessors * device->threads_per_multiprocessor);
    sl_layout layout = {call->workspace};
    sliced a;
    a.longest_short_row =
        slices <= device->multiprocessors ? 0 : (int)sl_min(sl_max(share, SURELY_SHORT), LONGEST_SHORT);
    const int64_t most_chunks =
        sl_min(entries / (sl_min(a.longest_short_row, SURELY_SHORT) + 1), call->rows + entries / CHUNK);
    const int64_t flat_bytes = (entries + 32 * slices) * (int64_t)(sizeof(sl_real) + 4) + 32 * slices;
    a.packets = (char *)sl_place(&layout, flat_bytes + flat_bytes / PADDING_PARTS + LINE * slices, 1);
    a.slices = (slice *)sl_place(&layout, slices, sizeof *a.slices);
    a.chunks = (chunk *)sl_place(&layout, most_chunks, sizeof *a.chunks);
    a.chunk_sums = (sl_real *)sl_place(&layout, most_chunks, sizeof *a.chunk_sums);
    a.arrivals = (unsigned *)sl_place(&layout, most_chunks, sizeof *a.arrivals);
    a.used = (totals *)sl_place(&layout, 1, sizeof *a.used);
    a.rows = call->rows, a.bytes = layout.used;
    return a;
}

static __device__ inline int packet_bytes(const slice &own) {
    const int of_columns = own.leaders ? own.steps * __popc(own.leaders) * 4 : own.steps * 32 * 4 + 32;
    return own.steps * 32 * (int)sizeof(sl_real) + of_columns;
}

static __device__ inline sl_real *values_of(const sliced &a, const slice &own) {
    return (sl_real *)(a.packets + (size_t)own.packet * LINE);
}

static __device__ inline int32_t *columns_of(const sliced &a, const slice &own) {
    return (int32_t *)(values_of(a, own) + 32 * own.steps);
}

static __device__ inline uint8_t *lengths_of(const sliced &a, const slice &own) {
    return (uint8_t *)(columns_of(a, own) + 32 * own.steps);
}

// This lane's leader is the last of these.
static __device__ inline unsigned leaders_so_far(const slice &own) {
    return own.leaders & ALL_LANES >> (31 - threadIdx.x % 32);
}

static __device__ inline int sum_of_earlier_lanes(int own) {
    int sum = own;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        int before = __shfl_up_sync(ALL_LANES, sum, distance);
        sum += threadIdx.x % 32 >= distance ? before : 0;
    }
    return sum - own;
}

// By the whole warp, for the row of each lane in turn that has a long one.
static __device__ inline void list_chunks(const csr_rows &from, const sliced &a, int64_t top,
                                          unsigned lanes) {
    for (; lanes; lanes &= lanes - 1) {
        const int64_t row = top + __ffs(lanes) - 1, begin = from.offsets[row], end = from.offsets[row + 1];
        const unsigned count = (unsigned)sl_divide_up(end - begin, CHUNK);
        const unsigned first =
            __shfl_sync(ALL_LANES, threadIdx.x % 32 ? 0 : atomicAdd(&a.used->chunks, count), 0);
        for (unsigned i = threadIdx.x % 32; i < count; i += 32) {
            int64_t at = begin + (int64_t)i * CHUNK;
            a.chunks[first + i] = {at, row, (unsigned)sl_min(end - at, CHUNK), first, count};
            a.arrivals[first + i] = 0;
        }
    }
}

// The rows whose columns are not those of the row above, shifted by this much.
static __device__ inline unsigned leaders_for(int shift, const int32_t *columns, int length) {
    bool follows = __shfl_up_sync(ALL_LANES, length, 1) == length && threadIdx.x % 32 > 0 && length >= shift;
    // A long row counts as empty, so only rows that lie back to back are compared.
    for (int i = 0; follows && i < length; i++)
        follows = columns[i] == columns[i - length] + shift;
    return __ballot_sync(ALL_LANES, !follows);
}

// All but the packet's place and the long rows.
static __device__ inline slice choose_form(const int32_t *columns, int length) {
    int width = length;
    for (int distance = 16; distance > 0; distance /= 2)
        width = max(width, __shfl_xor_sync(ALL_LANES, width, distance));
    const unsigned in_blocks = leaders_for(0, columns, length),
                   on_diagonals = leaders_for(1, columns, length);
    const bool shifts = __popc(on_diagonals) < __popc(in_blocks);
    const slice padded = {0, shifts ? on_diagonals : in_blocks, 0, (uint16_t)width, shifts};
    const slice flat = {0, 0, 0, (uint16_t)((sl_warp_sum(length) + 31) / 32)};
    return packet_bytes(padded) - packet_bytes(flat) > packet_bytes(flat) / PADDING_PARTS ? flat : padded;
}

static __device__ inline void store_padded(const sliced &a, const slice &own, const sl_real *values,
                                           const int32_t *columns, int length) {
    const int lane = threadIdx.x % 32, rank = __popc(leaders_so_far(own)) - 1;
    for (int i = 0; i < own.steps; i++) {
        values_of(a, own)[32 * i + lane] = i < length ? values[i] : 0;
        if (own.leaders >> lane & 1)
            columns_of(a, own)[__popc(own.leaders) * i + rank] = length ? columns[min(i, length - 1)] : 0;
    }
}

static __device__ inline void store_flat(const sliced &a, const slice &own, const sl_real *values,
                                         const int32_t *columns, int length) {
    const int earlier = sum_of_earlier_lanes(length), padding = sl_warp_sum(length) + threadIdx.x % 32;
    if (padding < 32 * own.steps)
        values_of(a, own)[padding] = 0, columns_of(a, own)[padding] = 0;
    for (int i = 0; i < length; i++) {
        values_of(a, own)[earlier + i] = values[i];
        columns_of(a, own)[earlier + i] = columns[i];
    }
    lengths_of(a, own)[threadIdx.x % 32] = (uint8_t)length;
}

static __global__ void __launch_bounds__(THREADS) make_packets(csr_rows from, sliced a) {
    const int lane = threadIdx.x % 32;
    const int64_t row = (int64_t)blockIdx.x * THREADS + threadIdx.x;
    if (row - lane >= a.rows)
        return;
    const int64_t begin = from.offsets[sl_min(row, a.rows)];
    const int64_t entries = from.offsets[sl_min(row + 1, a.rows)] - begin;
    const int usual = sl_warp_sum(entries > a.longest_short_row ? 0 : (int)entries) / 32;
    const bool is_long = entries > min(a.longest_short_row, max(2 * usual, SURELY_SHORT));
    const int length = is_long ? 0 : (int)entries;
    slice own = choose_form(from.columns + begin, length);
    const unsigned lines = (packet_bytes(own) + LINE - 1) / LINE;
    own.packet = __shfl_sync(ALL_LANES, lane ? 0 : atomicAdd(&a.used->lines, lines), 0);
    own.long_rows = __ballot_sync(ALL_LANES, is_long);
    list_chunks(from, a, row - lane, own.long_rows);
    if (own.leaders)
        store_padded(a, own, from.values + begin, from.columns + begin, length);
    else
        store_flat(a, own, from.values + begin, from.columns + begin, length);
    if (lane == 0)
        a.slices[row / 32] = own;
}

#endif
