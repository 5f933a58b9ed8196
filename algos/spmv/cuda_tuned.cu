// A warp takes slices of 32 rows, one to a lane, which `prepare` stores in one of three forms:
//
// - Diagonals: the entries lie on the same diagonals, as those of stencils do, so one column index serves.
// - Jagged: the first entries of all the rows, then the second ones, and so on. Coalesced, with no padding.
// - Flat: as they were, for rows of unlike lengths. The products reach their rows through shared memory.
//
// Long rows stay where they are, and are cut into chunks of a warp each. So are all the rows of a matrix that
// is too small to fill the GPU otherwise. The limit is bandwidth or, where the columns are scattered, the
// rate at which L2 serves x.
#include "../common/resident.cuh"
#include "speedlab_cuda.h"
#include "spmv.h"

enum { THREADS = 256, WARPS = THREADS / 32, LONGEST_SHORT_ROW = 32, CHUNK = 512, IN_FLIGHT = 8 };
// A warp takes several slices once there would be more warps than this.
enum { WARPS_FOR_EACH_SM = 512, MOST_SLICES_EACH = 8 };
// In a row's byte, above its length in the slice.
enum { IS_LONG = 0x40, IS_FLAT = 0x80, LENGTH_BITS = 0x3f };

typedef struct {
    int64_t begin, row;
    unsigned length, first, count; // the last two say which chunks the row has
} chunk;

typedef struct {
    sl_real *values;
    int32_t *columns;
    int64_t *slices; // where each starts, above a byte with the number of its diagonals
    uint8_t *lengths;
    chunk *chunks;
    sl_real *chunk_sums;
    unsigned *arrivals; // at each long row's first chunk
    unsigned *chunk_count;
    int64_t rows;
    int longest_short_row;
    size_t bytes;
} sliced;

static unsigned chunk_count;

static sliced sliced_of(const sl_call *call) {
    int64_t entries = call->problem->buffers[VALUES].rows, slices = sl_divide_up(call->rows, 32);
    sl_layout layout = {call->workspace};
    sliced a;
    a.longest_short_row = slices <= sl_cuda_device()->multiprocessors ? 0 : LONGEST_SHORT_ROW;
    int64_t most_chunks = sl_min(entries / (a.longest_short_row + 1), call->rows + entries / CHUNK);
    a.values = (sl_real *)sl_place(&layout, entries, sizeof *a.values);
    a.columns = (int32_t *)sl_place(&layout, entries, sizeof *a.columns);
    a.slices = (int64_t *)sl_place(&layout, slices, sizeof *a.slices);
    a.lengths = (uint8_t *)sl_place(&layout, 32 * slices, sizeof *a.lengths);
    a.chunks = (chunk *)sl_place(&layout, most_chunks, sizeof *a.chunks);
    a.chunk_sums = (sl_real *)sl_place(&layout, most_chunks, sizeof *a.chunk_sums);
    a.arrivals = (unsigned *)sl_place(&layout, most_chunks, sizeof *a.arrivals);
    a.chunk_count = (unsigned *)sl_place(&layout, 1, sizeof *a.chunk_count);
    a.rows = call->rows, a.bytes = layout.used;
    return a;
}

// Where this lane's entry lies, if it `has` one, in the jagged diagonal that begins `at`. Moves on to the
// next.
static __device__ inline int next_place(int *at, bool has) {
    unsigned lanes = __ballot_sync(0xffffffffu, has);
    int place = *at + __popc(lanes & (1u << threadIdx.x % 32) - 1);
    *at += __popc(lanes);
    return place;
}

static __device__ inline int sum_of_earlier_lanes(int own) {
    int sum = own;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        int before = __shfl_up_sync(0xffffffffu, sum, distance);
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
            __shfl_sync(0xffffffffu, threadIdx.x % 32 ? 0 : atomicAdd(a.chunk_count, count), 0);
        for (unsigned i = threadIdx.x % 32; i < count; i += 32) {
            int64_t at = begin + (int64_t)i * CHUNK;
            a.chunks[first + i] = {at, row, (unsigned)sl_min(end - at, CHUNK), first, count};
            a.arrivals[first + i] = 0;
        }
    }
}

static __global__ void __launch_bounds__(THREADS) rearrange(csr_rows from, sliced a) {
    const int64_t row = (int64_t)blockIdx.x * THREADS + threadIdx.x;
    const int lane = threadIdx.x % 32;
    if (row - lane >= a.rows)
        return;
    const int64_t begin = from.offsets[sl_min(row, a.rows)], start = from.offsets[row - lane];
    const bool is_long = from.offsets[sl_min(row + 1, a.rows)] - begin > a.longest_short_row;
    const int length = is_long ? 0 : (int)(from.offsets[sl_min(row + 1, a.rows)] - begin);
    list_chunks(from, a, row - lane, __ballot_sync(0xffffffffu, is_long));
    bool on_diagonals = __all_sync(0xffffffffu, length == __shfl_sync(0xffffffffu, length, 0));
    for (int i = 0; on_diagonals && i < length; i++) {
        int32_t first = from.columns[begin + i] - lane;
        on_diagonals = __all_sync(0xffffffffu, first == __shfl_sync(0xffffffffu, first, 0));
    }
    const int earlier = sum_of_earlier_lanes(length),
              entries = __shfl_sync(0xffffffffu, earlier + length, 31);
    const bool is_flat = __any_sync(0xffffffffu, 32 * length > 2 * entries);
    for (int i = 0, at = 0; __any_sync(0xffffffffu, i < length); i++) {
        int place = is_flat ? earlier + i : next_place(&at, i < length);
        if (i < length)
            a.values[start + place] = from.values[begin + i];
        if (i < length && (!on_diagonals || lane == 0))
            a.columns[start + (on_diagonals ? i : place)] = from.columns[begin + i];
    }
    a.lengths[row] = (uint8_t)(length | is_long * IS_LONG | is_flat * IS_FLAT);
    if (lane == 0)
        a.slices[row / 32] = start << 8 | (on_diagonals ? length : 0);
}

// Lane i has brought the first column of diagonal i.
static __device__ inline sl_real sum_diagonals(const sl_real *values, int32_t own, int length,
                                               const sl_real *x) {
    const int lane = threadIdx.x % 32;
    sl_real sum = 0;
#pragma unroll 1
    for (int first = 0; first < length; first += IN_FLIGHT) {
        sl_real held[IN_FLIGHT], factors[IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            held[i] = first + i < length ? __ldcs(values + 32 * (first + i) + lane) : 0;
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            int column = __shfl_sync(0xffffffffu, own, first + i) + lane;
            factors[i] = first + i < length ? __ldg(x + column) : 0;
        }
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            sum += held[i] * factors[i];
    }
    return sum;
}

// The products of the entries at these places, or zeros where a place is negative.
static __device__ inline void multiply_entries(const sl_real *values, const int32_t *columns,
                                               const int (&places)[IN_FLIGHT], const sl_real *x,
                                               sl_real (&products)[IN_FLIGHT]) {
    int32_t where[IN_FLIGHT];
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++) {
        where[i] = places[i] >= 0 ? __ldcs(columns + places[i]) : -1;
        products[i] = places[i] >= 0 ? __ldcs(values + places[i]) : 0;
    }
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++)
        products[i] *= where[i] >= 0 ? __ldg(x + where[i]) : 0;
}

// The lanes take turns at the entries from `first` on.
static __device__ inline void multiply_run(const sl_real *values, const int32_t *columns, int first, int end,
                                           const sl_real *x, sl_real (&products)[IN_FLIGHT]) {
    int places[IN_FLIGHT];
#pragma unroll
    for (int i = 0, at = first + threadIdx.x % 32; i < IN_FLIGHT; i++, at += 32)
        places[i] = at < end ? at : -1;
    multiply_entries(values, columns, places, x, products);
}

static __device__ inline sl_real sum_jagged(const sl_real *values, const int32_t *columns, int length,
                                            const sl_real *x) {
    sl_real sum = 0, products[IN_FLIGHT];
#pragma unroll 1
    for (int at = 0; __any_sync(0xffffffffu, length > 0); length -= IN_FLIGHT) {
        int places[IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            places[i] = next_place(&at, i < length) | (i < length ? 0 : -1);
        multiply_entries(values, columns, places, x, products);
#pragma unroll
        for (sl_real product : products)
            sum += product;
    }
    return sum;
}

static __device__ inline sl_real sum_flat(const sl_real *values, const int32_t *columns, int length,
                                          const sl_real *x) {
    __shared__ sl_real of_warps[WARPS][32 * IN_FLIGHT];
    sl_real *passed = of_warps[threadIdx.x / 32], sum = 0, products[IN_FLIGHT];
    const int begin = sum_of_earlier_lanes(length), entries = __shfl_sync(0xffffffffu, begin + length, 31);
#pragma unroll 1
    for (int first = 0; first < entries; first += 32 * IN_FLIGHT) {
        multiply_run(values, columns, first, entries, x, products);
        __syncwarp();
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            passed[32 * i + threadIdx.x % 32] = products[i];
        __syncwarp();
#pragma unroll 2
        for (int at = max(begin - first, 0); at < min(begin + length - first, 32 * IN_FLIGHT); at++)
            sum += passed[at];
    }
    return sum;
}

// The last of a row's warps to finish adds up their sums, always in the same order.
static __device__ inline void multiply_chunk(const csr_rows &from, const sliced &a, unsigned index,
                                             const sl_real *x, sl_real *y) {
    const chunk own = a.chunks[index];
    const unsigned lane = threadIdx.x % 32;
    sl_real sum = 0, products[IN_FLIGHT];
#pragma unroll 1
    for (int first = 0; first < own.length; first += 32 * IN_FLIGHT) {
        multiply_run(from.values + own.begin, from.columns + own.begin, first, own.length, x, products);
#pragma unroll
        for (sl_real product : products)
            sum += product;
    }
    sum = sl_warp_sum(sum);
    if (own.count > 1) {
        unsigned earlier = 0;
        if (lane == 0) {
            a.chunk_sums[index] = sum;
            __threadfence();
            earlier = atomicInc(a.arrivals + own.first, own.count - 1);
        }
        if (__shfl_sync(0xffffffffu, earlier, 0) != own.count - 1)
            return;
        __threadfence();
        sum = 0;
#pragma unroll 8
        for (unsigned i = lane; i < own.count; i += 32)
            sum += __ldcg(a.chunk_sums + own.first + i);
        sum = sl_warp_sum(sum);
    }
    if (lane == 0)
        y[own.row] = sum;
}

// The chunks come first, so that their last additions overlap the slices. A warp asks for a slice's diagonals
// while it works on the one before, or it would wait for memory three times in a row.
static __global__ void __launch_bounds__(BLOCKS_OF(THREADS, sizeof(sl_real) == 4 ? 5 : 4))
    multiply(csr_rows from, sliced a, unsigned chunks, int each, const sl_real *x, sl_real *y) {
    const unsigned warp = blockIdx.x * WARPS + threadIdx.x / 32;
    if (warp < chunks)
        return multiply_chunk(from, a, warp, x, y);
    const int lane = threadIdx.x % 32;
    const int64_t top = (int64_t)(warp - chunks) * each * 32;
    const int count = (int)sl_min(sl_divide_up(a.rows - top, 32), each);
    const int64_t own = lane < count ? a.slices[top / 32 + lane] : 0;
    // The column of a diagonal, or else the row's byte.
    auto look_up = [&](int index) -> int32_t {
        const int64_t slice = __shfl_sync(0xffffffffu, own, index);
        if (slice & 0xff)
            return lane < (slice & 0xff) ? __ldcs(a.columns + (slice >> 8) + lane) : 0;
        return index < count ? a.lengths[top + 32 * index + lane] : 0;
    };
    int32_t next = look_up(0);
#pragma unroll 1
    for (int index = 0; index < count; index++) {
        const int64_t slice = __shfl_sync(0xffffffffu, own, index), row = top + 32 * index + lane;
        const sl_real *values = a.values + (slice >> 8);
        const int32_t *columns = a.columns + (slice >> 8), found = next;
        next = look_up(index + 1);
        if (slice & 0xff) {
            y[row] = sum_diagonals(values, found, (int)(slice & 0xff), x);
            continue;
        }
        const sl_real sum = found & IS_FLAT ? sum_flat(values, columns, found & LENGTH_BITS, x)
                                            : sum_jagged(values, columns, found & LENGTH_BITS, x);
        if (row < a.rows && !(found & IS_LONG))
            y[row] = sum;
    }
}

static size_t workspace(const sl_call *call) {
    return sliced_of(call).bytes;
}

static void prepare(sl_call *call) {
    sliced a = sliced_of(call);
    SL_CUDA(call, cudaMemsetAsync(a.chunk_count, 0, sizeof *a.chunk_count, sl_stream(call)));
    SL_LAUNCH(call, rearrange, sl_blocks_for(a.rows, THREADS), THREADS, 0, csr_of(call), a);
    SL_CUDA(call, cudaMemcpyAsync(&chunk_count, a.chunk_count, sizeof chunk_count, cudaMemcpyDeviceToHost,
                                  sl_stream(call)));
    SL_CUDA(call, cudaStreamSynchronize(sl_stream(call)));
}

static void run(sl_call *call) {
    const int64_t slices = sl_divide_up(call->rows, 32);
    const int64_t each =
        sl_min(slices / (WARPS_FOR_EACH_SM * sl_cuda_device()->multiprocessors) + 1, MOST_SLICES_EACH);
    SL_LAUNCH(call, multiply, sl_blocks_for(chunk_count + sl_divide_up(slices, each), WARPS), THREADS, 0,
              csr_of(call), sliced_of(call), chunk_count, (int)each, (const sl_real *)call->data[X],
              (sl_real *)call->data[Y]);
}

SL_VARIANT(.summary = "slices of 32 rows, by diagonals where they have them, and long rows in chunks",
           .traits = SL_ALL_ROWS, .workspace = workspace, .run = run, .prepare = prepare);
