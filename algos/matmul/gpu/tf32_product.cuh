// Single precision from three TF32 products, hi hi + hi lo + lo hi. TF32 has the range of f32, so nothing is
// scaled, and A and B are read once and as they are. That suits shapes which are too small or too narrow to
// pay for the passes of halves.cuh.
//
// A tile has a long side and a short one. The long side's operand, be it A or B, is split in the registers of
// the warps that multiply it. The short side's is split once for the whole block, into shared memory.
#ifndef MATMUL_TF32_PRODUCT_CUH
#define MATMUL_TF32_PRODUCT_CUH

#include "stages.cuh"

#include <type_traits>

enum { LONG_SIDE = 128 };

template <bool IS_TALL_, int SHORT_SIDE_> struct tf32_tile {
    enum {
        IS_TALL = IS_TALL_,
        SHORT_SIDE = SHORT_SIDE_,
        // What a multiprocessor's registers and shared memory have room for.
        BLOCKS = SHORT_SIDE_ == 16 ? 3 : 2,
        STAGES = SHORT_SIDE_ == 32 ? 3 : 2,
        ROWS = IS_TALL ? (int)LONG_SIDE : SHORT_SIDE_,
        COLUMNS = IS_TALL ? SHORT_SIDE_ : (int)LONG_SIDE,
        C_PITCH = COLUMNS + (IS_TALL ? 2 : 1) // free of bank conflicts
    };
    typedef staged_a<ROWS> a;
    typedef staged_b<COLUMNS> b;
    typedef std::conditional_t<IS_TALL_, a, b> long_side;
    typedef std::conditional_t<IS_TALL_, b, a> short_side;
    // Shared memory has the tile of C, whose start also holds the split operand, and then the stages.
    enum { STAGE = a::FLOATS + b::FLOATS, BYTES = 4 * (ROWS * C_PITCH + STAGES * STAGE) };
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// A wide product's jobs are cut from its transpose (`tf32_tiling`), so their corners are transposed back.
template <typename T>
static __device__ inline tile_job tf32_job(const product &p, const tiling &cut, unsigned index) {
    const tile_job job = job_at(p, cut, index);
    return T::IS_TALL ? job : tile_job{job.left, job.top, job.begin, job.end, job.c};
}

// The tensor cores ignore the last 13 bits of `lo`.
static __device__ inline void split_tf32(float value, unsigned &hi, unsigned &lo) {
    hi = (__float_as_uint(value) + 0x1000) & 0xffffe000;
    lo = __float_as_uint(value - __uint_as_float(hi));
    settle(hi), settle(lo);
}

// A thread's places in a stage, and in the split operand. That has lines of 128 bytes with the 128-byte
// swizzle: all the hi, and then all the lo.
typedef struct {
    int in_long, in_short, in_split;
} split_places;

// Pairs of warps take eight lines of the short side each, and a warp one half of K.
template <typename T> static __device__ inline split_places places_of(const product &p) {
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32, line = warp / 2 * 8 + lane % 8;
    return {kept(T::long_side::place_of(p, 16 * warp + lane / 4, lane % 4) + (T::IS_TALL ? 0 : T::a::FLOATS)),
            kept(T::short_side::place_of(p, line, lane / 8) + warp % 2 * T::short_side::NEXT_HALF +
                 (T::IS_TALL ? T::a::FLOATS : 0)),
            kept(8 * line + (warp % 2 * 4 + lane / 8 ^ lane % 8))};
}

template <typename T>
static __device__ inline void split_short_side(const product &p, const float *stage, const split_places &own,
                                               uint4 *split) {
#pragma unroll
    for (int line = 0; line < T::SHORT_SIDE && (T::SHORT_SIDE >= 32 || threadIdx.x < 8 * T::SHORT_SIDE);
         line += 32) {
        const int first = threadIdx.x / 64 * 8;
        const int further =
            T::short_side::place_of(p, first + line, 0) - T::short_side::place_of(p, first, 0);
        const float4 values = T::short_side::read(p, stage + own.in_short + further);
        uint4 hi, lo, *to = split + own.in_split + 8 * line;
        split_tf32(values.x, hi.x, lo.x), split_tf32(values.y, hi.y, lo.y);
        split_tf32(values.z, hi.z, lo.z), split_tf32(values.w, hi.w, lo.w);
        to[0] = hi, to[8 * T::SHORT_SIDE] = lo;
    }
    publish_shared();
}

// Into the fragments for each 8 of K.
template <typename T, int EIGHTS>
static __device__ inline void split_long_side(const product &p, const float *at, uint4 (&hi)[EIGHTS],
                                              uint4 (&lo)[EIGHTS]) {
    typedef typename T::long_side side;
#pragma unroll
    for (int i = 0; i < EIGHTS; i += 2, at += side::NEXT_HALF) {
        const float4 upper = side::read(p, at), lower = side::read(p, at + 8 * side::NEXT_LINE);
        split_tf32(upper.x, hi[i].x, lo[i].x), split_tf32(lower.x, hi[i].y, lo[i].y);
        split_tf32(upper.y, hi[i].z, lo[i].z), split_tf32(lower.y, hi[i].w, lo[i].w);
        split_tf32(upper.z, hi[i + 1].x, lo[i + 1].x), split_tf32(lower.z, hi[i + 1].y, lo[i + 1].y);
        split_tf32(upper.w, hi[i + 1].z, lo[i + 1].z), split_tf32(lower.w, hi[i + 1].w, lo[i + 1].w);
    }
}

// Adds the products of this many times 8 of K to `sums`, and calls `refill` once the stage is free. Tensor
// cores truncate as they add, so they sum one step only, the small products first.
template <typename T, int EIGHTS, typename F>
static __device__ inline void sum_step(const product &p, const float *at, const uint4 *split,
                                       float (&sums)[T::SHORT_SIDE / 2], F refill) {
    // In units of 16 bytes: the next 8 of K, and the lo lines.
    const int NEXT = 2, LO = 8 * T::SHORT_SIDE;
    const uint64_t other = describe_tile((unsigned)__cvta_generic_to_shared(split));
    uint4 hi[EIGHTS], lo[EIGHTS];
    float step[T::SHORT_SIDE / 2];
    split_long_side<T>(p, at, hi, lo);
    __syncthreads();
    refill();
    begin_multiplying();
#pragma unroll
    for (int i = 0; i < EIGHTS; i++) {
        multiply_add(step, lo[i], other + i * NEXT, i);
        multiply_add(step, hi[i], other + i * NEXT + LO, 1);
    }
#pragma unroll
    for (int i = 0; i < EIGHTS; i++)
        multiply_add(step, hi[i], other + i * NEXT, 1);
    end_multiplying();
    await_products(step);
#pragma unroll
    for (int i = 0; i < T::SHORT_SIDE / 2; i++)
        sums[i] += step[i];
}

// Passes the sums through shared memory, so that a warp writes neighbouring elements, and clears them.
template <typename T>
static __device__ inline void store_sums(const product &p, const tile_job &job, float *tile,
                                         float (&sums)[T::SHORT_SIDE / 2]) {
    enum { AT_ONCE = PRODUCT_THREADS / T::COLUMNS };
    const int along = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4, across = threadIdx.x % 4 * 2;
    // A thread's further lines never carry into the upper bits of its first, so their rows add up.
    float *own =
        tile + T::a::row_in(T::IS_TALL ? along : across) * T::C_PITCH + (T::IS_TALL ? across : along);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < T::SHORT_SIDE / 2; i++) {
        const int more_along = i / 2 % 2 * 8, more_across = i / 4 * 8 + i % 2;
        own[T::a::row_in(T::IS_TALL ? more_along : more_across) * T::C_PITCH +
            (T::IS_TALL ? more_across : more_along)] = sums[i];
        sums[i] = 0;
    }
    __syncthreads();
    const int row = threadIdx.x / T::COLUMNS, column = threadIdx.x % T::COLUMNS;
    const int rows = job.left + column < p.n ? (int)sl_min(p.m - job.top, T::ROWS) - row : 0;
    float *c = job.c + (job.top + row) * p.n + job.left + column;
#pragma unroll
    for (int below = 0; below < T::ROWS; below += AT_ONCE, c += AT_ONCE * p.n) {
        const float sum = tile[(row + below) * T::C_PITCH + column];
        if (below < rows)
            *c = sum;
    }
}

// Walks through the steps of all a block's jobs, and queues their copies.
template <typename T> struct fetcher {
    typename T::a::copier a;
    typename T::b::copier b;
    unsigned index;
    int rest, rows, columns; // the first of K

    __device__ void start(const product &p, const tiling &cut, unsigned job_index) {
        const tile_job job = tf32_job<T>(p, cut, index = job_index);
        rest = (int)(job.end - job.begin);
        rows = (int)sl_min(p.m - job.top, T::ROWS), columns = (int)sl_min(p.n - job.left, LONG_SIDE + 4);
        a.aim_at(p.a + job.top * p.k + job.begin, p.k);
        b.aim_at(p.b + job.begin * p.n + job.left, p.n);
    }

    __device__ void fetch(const product &p, const tiling &cut, float *stage) {
        if (index < cut.tiles * cut.slices) {
            a.fetch(stage, p.k, rows, rest);
            b.fetch(stage + T::a::FLOATS, p.n, rest, columns);
            if (rest < STAGE_DEPTH)
                T::b::clear_from(rest, stage + T::a::FLOATS);
            a.from += STAGE_DEPTH, b.from += STAGE_DEPTH * p.n, rest -= STAGE_DEPTH;
            if (rest <= 0)
                start(p, cut, index + gridDim.x);
        }
        end_batch_of_packs();
    }
};
#endif

// The copies run ahead of the sums, also from one job into the next.
template <typename T>
static __global__ void __launch_bounds__(PRODUCT_THREADS, T::BLOCKS) multiply_tf32(product p, tiling cut) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ __align__(1024) float tile[]; // for the swizzle
    float *stages = tile + T::ROWS * T::C_PITCH;
    fetcher<T> ahead = {{p.a, p.k}, {p.b, p.n}};
    ahead.start(p, cut, blockIdx.x);
#pragma unroll 1
    for (int i = 0; i < T::STAGES; i++)
        ahead.fetch(p, cut, stages + i * T::STAGE);
    const split_places own = places_of<T>(p);
    float sums[T::SHORT_SIDE / 2] = {};
#pragma unroll 1
    for (unsigned index = blockIdx.x, oldest = 0; index < cut.tiles * cut.slices; index += gridDim.x) {
        const tile_job job = job_at(p, cut, index);
#pragma unroll 1
        for (int rest = (int)(job.end - job.begin); rest > 0; rest -= STAGE_DEPTH) {
            float *stage = stages + oldest * T::STAGE;
            auto refill = [&] { ahead.fetch(p, cut, stage); };
            oldest = oldest + 1 == T::STAGES ? 0 : oldest + 1;
            await_packs<T::STAGES - 1>();
            __syncthreads();
            split_short_side<T>(p, stage, own, (uint4 *)tile);
            if (rest > STAGE_DEPTH / 2)
                sum_step<T, 4>(p, stage + own.in_long, (uint4 *)tile, sums, refill);
            else
                sum_step<T, 2>(p, stage + own.in_long, (uint4 *)tile, sums, refill);
        }
        store_sums<T>(p, tf32_job<T>(p, cut, index), tile, sums);
    }
    add_slices(p, cut);
#else
    (void)p, (void)cut;
    __trap();
#endif
}

typedef struct {
    void (*kernel)(product p, tiling cut);
    bool is_tall;
    int short_side, blocks;
    size_t shared_bytes;
} tf32_shape;

template <typename T> static inline tf32_shape tf32_shape_of(void) {
    return {multiply_tf32<T>, T::IS_TALL, T::SHORT_SIDE, T::BLOCKS, T::BYTES};
}

// Jobs are cut with the long side down, so that neighbouring ones share the long operand in L2.
static inline tiling tf32_tiling(const product &p, const tf32_shape &shape) {
    const product tall = shape.is_tall ? p : product{p.b, p.a, p.c, p.n, p.m, p.k};
    return cut_into_jobs(tall, LONG_SIDE, shape.short_side, STAGE_DEPTH,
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
