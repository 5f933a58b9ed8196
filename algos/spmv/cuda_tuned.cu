// A warp takes slices of 32 rows, one to a lane, from the packets that `prepare` has made; see packets.cuh.
// The limit is bandwidth or, where the columns are scattered, the rate at which L2 serves x.
#include "../common/resident.cuh"
#include "packets.cuh"

// As many loads in flight, and blocks on a multiprocessor, as the registers allow.
enum { IN_FLIGHT = sizeof(sl_real) == 4 ? 10 : 8, BLOCKS = sizeof(sl_real) == 4 ? 10 : 8 };
// In a large matrix a warp takes several narrow slices, or it would mostly wait for its first load.
enum { BYTES_FOR_A_WARP = 3072, FEWEST_WARPS_FOR_EACH_SM = 28 };

static totals used;

// A lane's place among the entries. From one step to the next, its values lie 32 apart.
typedef struct {
    const sl_real *values;
    const int32_t *columns;
    int columns_apart, shift;
} cursor;

// Takes `steps` steps, or MOST if that is fewer, and hands `take` each one's number and product. Each count
// has its own code, since with a test at every load the compiler does not keep them all in flight. The
// barriers hold it to that order.
template <int MOST, typename F>
static __device__ inline void multiply_steps(cursor *at, int steps, const sl_real *x, F take) {
    if (MOST > 1 && steps < MOST)
        return multiply_steps<MOST - (MOST > 1)>(at, steps, x, take);
    int32_t columns[MOST];
    sl_real values[MOST], factors[MOST];
#pragma unroll
    for (int i = 0; i < MOST; i++, at->values += 32, at->columns += at->columns_apart)
        columns[i] = __ldcs(at->columns), values[i] = __ldcs(at->values);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < MOST; i++)
        factors[i] = __ldg(x + (columns[i] + at->shift));
    __syncwarp();
#pragma unroll
    for (int i = 0; i < MOST; i++)
        take(i, values[i] * factors[i]);
}

static __device__ inline sl_real sum_steps(cursor at, int steps, const sl_real *x) {
    sl_real sum = 0;
#pragma unroll 1
    for (; steps > 0; steps -= IN_FLIGHT)
        multiply_steps<IN_FLIGHT>(&at, steps, x, [&](int, sl_real product) { sum += product; });
    return sum;
}

static __device__ inline sl_real sum_padded(const sliced &a, const slice &own, const sl_real *x) {
    const int lane = threadIdx.x % 32, leader = 31 - __clz(leaders_so_far(own));
    return sum_steps({values_of(a, own) + lane, columns_of(a, own) + __popc(leaders_so_far(own)) - 1,
                      __popc(own.leaders), own.shift * (lane - leader)},
                     own.steps, x);
}

// The products reach their rows through shared memory.
static __device__ inline sl_real sum_flat(const sliced &a, const slice &own, const sl_real *x) {
    __shared__ sl_real of_warps[WARPS][32 * IN_FLIGHT];
    sl_real *passed = of_warps[threadIdx.x / 32], sum = 0;
    const int lane = threadIdx.x % 32, length = lengths_of(a, own)[lane];
    cursor at = {values_of(a, own) + lane, columns_of(a, own) + lane, 32};
#pragma unroll 1
    for (int step = 0; step < own.steps; step += IN_FLIGHT) {
        multiply_steps<IN_FLIGHT>(&at, own.steps - step, x,
                                  [&](int i, sl_real product) { passed[32 * i + lane] = product; });
        __syncwarp();
        const int begin = sum_of_earlier_lanes(length) - 32 * step;
#pragma unroll 4
        for (int i = max(begin, 0); i < min(begin + length, 32 * IN_FLIGHT); i++)
            sum += passed[i];
    }
    return sum;
}

// The last of a row's warps to finish adds up their sums, always in the same order.
static __device__ inline void multiply_chunk(const csr_rows &from, const sliced &a, unsigned index,
                                             const sl_real *x, sl_real *y) {
    const chunk own = a.chunks[index];
    const unsigned lane = threadIdx.x % 32, tail = own.length / 32 * 32;
    const cursor at = {from.values + own.begin + lane, from.columns + own.begin + lane, 32};
    const bool has_tail = tail + lane < own.length;
    const int32_t last_column = has_tail ? __ldcs(at.columns + tail) : 0;
    const sl_real last_value = has_tail ? __ldcs(at.values + tail) : 0;
    sl_real sum = sum_steps(at, own.length / 32, x);
    sum += has_tail ? last_value * __ldg(x + last_column) : 0;
    sum = sl_warp_sum(sum);
    if (own.count > 1) {
        unsigned earlier = 0;
        if (lane == 0) {
            a.chunk_sums[index] = sum;
            __threadfence();
            earlier = atomicInc(a.arrivals + own.first, own.count - 1);
        }
        if (__shfl_sync(ALL_LANES, earlier, 0) != own.count - 1)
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

// The chunks come first, so that their last additions overlap the slices.
static __global__ void __launch_bounds__(BLOCKS_OF(THREADS, BLOCKS))
    multiply(csr_rows from, sliced a, unsigned chunks, unsigned each, const sl_real *x, sl_real *y) {
    const unsigned warp = blockIdx.x * WARPS + threadIdx.x / 32;
    if (warp < chunks)
        return multiply_chunk(from, a, warp, x, y);
    const unsigned lane = threadIdx.x % 32, slices = (unsigned)sl_divide_up(a.rows, 32);
    const unsigned first = (warp - chunks) * each, end = min(first + each, slices);
#pragma unroll 1
    for (unsigned index = first; index < end; index++) {
        const slice own = a.slices[index];
        const sl_real sum = own.leaders ? sum_padded(a, own, x) : sum_flat(a, own, x);
        const int64_t row = 32 * (int64_t)index + lane;
        if (row < a.rows && !(own.long_rows >> lane & 1))
            y[row] = sum;
    }
}

static size_t workspace(const sl_call *call) {
    return sliced_of(call).bytes;
}

static void prepare(sl_call *call) {
    sliced a = sliced_of(call);
    SL_CUDA(call, cudaMemsetAsync(a.used, 0, sizeof used, sl_stream(call)));
    SL_LAUNCH(call, make_packets, sl_blocks_for(a.rows, THREADS), THREADS, 0, csr_of(call), a);
    SL_CUDA(call, cudaMemcpyAsync(&used, a.used, sizeof used, cudaMemcpyDeviceToHost, sl_stream(call)));
    SL_CUDA(call, cudaStreamSynchronize(sl_stream(call)));
}

static void run(sl_call *call) {
    const int64_t slices = sl_divide_up(call->rows, 32);
    const int64_t wanted = BYTES_FOR_A_WARP * slices / (LINE * sl_max(used.lines, slices));
    const int64_t spare = slices / (FEWEST_WARPS_FOR_EACH_SM * sl_cuda_device()->multiprocessors);
    const unsigned each = (unsigned)sl_max(sl_min(sl_min(wanted, spare), 8), 1);
    SL_LAUNCH(call, multiply, sl_blocks_for(used.chunks + sl_divide_up(slices, each), WARPS), THREADS, 0,
              csr_of(call), sliced_of(call), used.chunks, each, (const sl_real *)call->data[X],
              (sl_real *)call->data[Y]);
}

SL_VARIANT(.summary = "slices of 32 rows that share their columns where they can, and long rows in chunks",
           .traits = SL_ALL_ROWS, .workspace = workspace, .run = run, .prepare = prepare);
