// Single precision from three TF32 products, hi hi + hi lo + lo hi, split in registers. TF32 has the range of
// f32, so nothing is scaled, and A and B are read as they are. That suits shapes which are too small or too
// narrow to pay for the passes of halves.cuh. It reaches about the rate of SGEMM, but on narrow tiles too.
#ifndef MATMUL_TF32_PRODUCT_CUH
#define MATMUL_TF32_PRODUCT_CUH

#include "../../common/product/slices.cuh"

// A block's warps stand in a grid, and each sums DOWN x ACROSS fragments of 16 x 8. The padding of the
// pitches keeps a fragment's loads in different banks.
template <int WARPS_DOWN_, int DOWN_, int ACROSS_> struct tf32_tile {
    enum {
        WARPS_DOWN = WARPS_DOWN_,
        DOWN = DOWN_,
        ACROSS = ACROSS_,
        DEPTH = 32,
        BAND = 16 * WARPS_DOWN,
        ROWS = BAND * DOWN,
        COLUMNS = 8 * ACROSS * (PRODUCT_THREADS / 32 / WARPS_DOWN),
        A_PITCH = DEPTH + 4,
        B_PITCH = COLUMNS + 8,
        STAGE = ROWS * A_PITCH + DEPTH * B_PITCH,
        BLOCKS = DOWN * ACROSS <= 2 ? 3 : 2,
        STAGES = (216 << 10) / BLOCKS / (STAGE * sizeof(float))
    };
    static_assert(BAND * B_PITCH <= STAGE, "a band of C leaves through a stage");
};

#if __CUDA_ARCH__ >= 800
// Queues a copy of `rows` x `columns` into shared memory, with zeros beyond them, in runs of WIDTH floats.
template <int ROWS, int COLUMNS, int PITCH, int WIDTH>
static __device__ inline void fetch_runs(float *to, const float *from, int64_t pitch, int rows, int columns) {
    enum { RUNS = COLUMNS / WIDTH, AT_ONCE = PRODUCT_THREADS / RUNS };
    const int row = threadIdx.x / RUNS, column = threadIdx.x % RUNS * WIDTH;
    const unsigned place = (unsigned)__cvta_generic_to_shared(to + row * PITCH + column);
    const int filled = column < columns ? rows - row : 0;
    from += row * pitch + column;
#pragma unroll
    for (int i = 0; i < ROWS; i += AT_ONCE, from += AT_ONCE * pitch)
        if (AT_ONCE <= ROWS || row < ROWS)
            asm volatile("{ .reg .pred outside; setp.le.s32 outside, %3, %4; "
                         "cp.async.ca.shared.global [%0], [%1], %2, outside; }" ::"r"(place + 4 * i * PITCH),
                         "l"(from), "n"(4 * WIDTH), "r"(filled), "r"(i)
                         : "memory");
}

template <int ROWS, int COLUMNS, int PITCH>
static __device__ inline void fetch(float *to, const float *from, int64_t pitch, int64_t rows,
                                    int64_t columns) {
    int height = (int)sl_min(rows, ROWS), width = (int)sl_min(columns, COLUMNS);
    if (pitch % 4 == 0 && sl_is_aligned(from))
        fetch_runs<ROWS, COLUMNS, PITCH, 4>(to, from, pitch, height, width);
    else
        fetch_runs<ROWS, COLUMNS, PITCH, 1>(to, from, pitch, height, width);
}

// The tensor cores ignore the last 13 bits of `lo`.
static __device__ inline void split_tf32(float value, unsigned &hi, unsigned &lo) {
    hi = (__float_as_uint(value) + 0x1000) & 0xffffe000;
    lo = __float_as_uint(value - __uint_as_float(hi));
}

static __device__ inline void multiply_add_tf32(float (&sums)[4], const unsigned (&a)[4],
                                                const unsigned (&b)[2]) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

// Tensor cores truncate as they add, so they sum 16 of K only, the small products first. `a` and `b` point at
// the thread's first elements.
template <typename T>
static __device__ inline void sum_sixteen(const float *a, const float *b,
                                          float (&sums)[T::DOWN][T::ACROSS][4]) {
    unsigned a_hi[T::DOWN][2][4], a_lo[T::DOWN][2][4];
#pragma unroll
    for (int i = 0; i < T::DOWN; i++)
#pragma unroll
        for (int at = 0; at < 8; at++)
            split_tf32(a[(i * T::BAND + at % 2 * 8) * T::A_PITCH + at / 2 * 4], a_hi[i][at / 4][at % 4],
                       a_lo[i][at / 4][at % 4]);
#pragma unroll
    for (int j = 0; j < T::ACROSS; j++) {
        unsigned b_hi[2][2], b_lo[2][2];
#pragma unroll
        for (int at = 0; at < 4; at++)
            split_tf32(b[4 * at * T::B_PITCH + 8 * j], b_hi[at / 2][at % 2], b_lo[at / 2][at % 2]);
#pragma unroll
        for (int i = 0; i < T::DOWN; i++) {
            float step[4] = {};
#pragma unroll
            for (int half = 0; half < 2; half++) {
                multiply_add_tf32(step, a_lo[i][half], b_hi[half]);
                multiply_add_tf32(step, a_hi[i][half], b_lo[half]);
            }
            multiply_add_tf32(step, a_hi[i][0], b_hi[0]);
            multiply_add_tf32(step, a_hi[i][1], b_hi[1]);
#pragma unroll
            for (int at = 0; at < 4; at++)
                sums[i][j][at] += step[at];
        }
    }
}

// Passes the sums through shared memory, so that a warp writes neighbouring elements, and clears them.
template <typename T>
static __device__ inline void store_sums(const product &p, const tile_job &job, float *stage, int top,
                                         int left, float (&sums)[T::DOWN][T::ACROSS][4]) {
    enum { AT_ONCE = PRODUCT_THREADS / T::COLUMNS };
    const int lane = threadIdx.x % 32, row = threadIdx.x / T::COLUMNS, column = threadIdx.x % T::COLUMNS;
    const int rows = job.left + column < p.n ? (int)sl_min(p.m - job.top, T::ROWS) - row : 0;
    float *c = job.c + (job.top + row) * p.n + job.left + column;
#pragma unroll
    for (int i = 0; i < T::DOWN; i++) {
        __syncthreads();
#pragma unroll
        for (int j = 0; j < T::ACROSS; j++)
#pragma unroll
            for (int at = 0; at < 4; at += 2) {
                *(float2 *)&stage[(top + lane / 4 + 4 * at) * T::B_PITCH + left + 8 * j + lane % 4 * 2] =
                    make_float2(sums[i][j][at], sums[i][j][at + 1]);
                sums[i][j][at] = sums[i][j][at + 1] = 0;
            }
        __syncthreads();
#pragma unroll
        for (int below = 0; below < T::BAND; below += AT_ONCE, c += AT_ONCE * p.n)
            if (i * T::BAND + below < rows)
                *c = stage[(row + below) * T::B_PITCH + column];
    }
}

// Walks through the steps of all a block's jobs. Its job begins at the step.
struct step_cursor {
    unsigned index;
    tile_job job;

    __device__ void advance(const product &p, const tiling &cut, int depth) {
        job.begin += depth;
        if (job.begin >= job.end)
            job = job_at(p, cut, index += gridDim.x);
    }
};
#endif

// The copies run ahead of the sums, also from one job into the next.
template <typename T>
static __global__ void __launch_bounds__(PRODUCT_THREADS, T::BLOCKS) multiply_tf32(product p, tiling cut) {
#if __CUDA_ARCH__ >= 800
    SL_DYNAMIC_SHARED(float, stages);
    const unsigned jobs = cut.tiles * cut.slices;
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    const int top = warp % T::WARPS_DOWN * 16, left = warp / T::WARPS_DOWN * T::ACROSS * 8;
    step_cursor ahead = {blockIdx.x, job_at(p, cut, blockIdx.x)}, now = ahead;
    float sums[T::DOWN][T::ACROSS][4] = {};
#pragma unroll 1
    for (int filling = 0, waiting = T::STAGES - 1; now.index < jobs;) {
        asm volatile("cp.async.wait_group %0;" ::"n"(T::STAGES - 2) : "memory");
        __syncthreads();
        if (ahead.index < jobs) {
            const tile_job &job = ahead.job;
            float *to = stages + filling * T::STAGE;
            fetch<T::ROWS, T::DEPTH, T::A_PITCH>(to, p.a + job.top * p.k + job.begin, p.k, p.m - job.top,
                                                 job.end - job.begin);
            fetch<T::DEPTH, T::COLUMNS, T::B_PITCH>(to + T::ROWS * T::A_PITCH,
                                                    p.b + job.begin * p.n + job.left, p.n,
                                                    job.end - job.begin, p.n - job.left);
            ahead.advance(p, cut, T::DEPTH);
        }
        asm volatile("cp.async.commit_group;" ::: "memory");
        filling = filling + 1 == T::STAGES ? 0 : filling + 1;
        if (waiting > 0) {
            waiting--;
            continue;
        }
        float *oldest = stages + filling * T::STAGE;
        const float *a = oldest + (top + lane / 4) * T::A_PITCH + lane % 4;
        const float *b = oldest + T::ROWS * T::A_PITCH + lane % 4 * T::B_PITCH + left + lane / 4;
        const int64_t rest = now.job.end - now.job.begin;
        if (now.job.top + top < p.m && now.job.left + left < p.n)
#pragma unroll
            for (int along = 0; along < T::DEPTH; along += 16)
                if (along < rest)
                    sum_sixteen<T>(a + along, b + along * T::B_PITCH, sums);
        if (rest <= T::DEPTH)
            store_sums<T>(p, now.job, oldest, top, left, sums);
        now.advance(p, cut, T::DEPTH);
    }
    add_slices(p, cut);
#else
    (void)p, (void)cut;
    __trap();
#endif
}

typedef struct {
    void (*kernel)(product p, tiling cut);
    int rows, columns, depth, blocks;
    size_t shared_bytes;
} tf32_shape;

template <typename T> static inline tf32_shape tf32_shape_of(void) {
    return {multiply_tf32<T>, T::ROWS, T::COLUMNS, T::DEPTH, T::BLOCKS, T::STAGES * T::STAGE * sizeof(float)};
}

static inline tiling tf32_tiling(const product &p, const tf32_shape &shape) {
    return cut_into_jobs(p, shape.rows, shape.columns, shape.depth,
                         shape.blocks * sl_cuda_device()->multiprocessors, 5);
}

static inline void launch_tf32(const sl_call *call, const product &p, const tf32_shape &shape) {
    tiling cut = tf32_tiling(p, shape);
    cut.partial_sums = (float *)call->workspace;
    unsigned grid =
        (unsigned)sl_min(cut.tiles * cut.slices, shape.blocks * sl_cuda_device()->multiprocessors);
    if (cut.slices == 1)
        SL_LAUNCH(call, shape.kernel, grid, PRODUCT_THREADS, shape.shared_bytes, p, cut);
    else
        SL_LAUNCH_TOGETHER(call, shape.kernel, grid, PRODUCT_THREADS, shape.shared_bytes, p, cut);
}

#endif
