// A thread filters 16 x 8 pixels in registers, two pixels to an instruction. Hopper has minima and maxima of
// two 16-bit halves but emulates those of four bytes; so a pixel is the high byte of a half, and whatever
// lies in the low byte cannot change which pixel wins. The limit is integer arithmetic, about nine
// instructions a pixel.
#include "median.h"
#include "speedlab_cuda.h"

typedef unsigned lanes;

static __device__ __forceinline__ lanes least(lanes a, lanes b) {
    return __vminu2(a, b);
}

static __device__ __forceinline__ lanes most(lanes a, lanes b) {
    return __vmaxu2(a, b);
}

// The compiler cannot know these, so sums with them go to the multipliers, which are otherwise idle.
static __constant__ unsigned signs[2] = {1, ~0u};

// The sum of the three less the extremes. Whatever one half carries into the other, it borrows back.
static __device__ __forceinline__ lanes between(lanes a, lanes b, lanes c) {
    lanes rest = least(least(a, b), c) * signs[1] + a, other = most(most(a, b), c) * signs[1] + b;
    return (rest * signs[0] + other) * signs[0] + c;
}

#include "network.h"

enum { WORDS = 4, BYTES = 4 * WORDS, ROWS = 8, MOST_THREADS = 256 };

// Where a strip's rows lie, from the one above it (0) to the one below (the last). Rows beyond the picture or
// the piece's halo are never needed, so the nearest stands in for them.
template <int COUNT>
static __device__ __forceinline__ void find_rows(const median_piece &piece, int64_t top, int64_t x,
                                                 const uint8_t *(&rows)[COUNT]) {
    const int below = (int)sl_min(sl_min(piece.bottom, piece.rows) - top, COUNT - 2);
    rows[1] = piece.from + top * piece.columns + x;
    rows[0] = top > piece.top ? rows[1] - piece.columns : rows[1];
#pragma unroll
    for (int y = 1; y <= COUNT - 2; y++) {
        rows[y + 1] = rows[y];
        if (y <= below)
            rows[y + 1] += piece.columns;
    }
}

// Copies the picture's first and last rows over what the strip has written there.
template <typename T> static __device__ void copy_borders(const median_piece &piece, int64_t top, int64_t x) {
    if (top == piece.top)
        *(T *)(piece.to + x) = *(const T *)(piece.from + x);
    const int64_t last = piece.bottom * piece.columns + x;
    if (piece.bottom < sl_min(top + ROWS, piece.rows))
        *(T *)(piece.to + last) = *(const T *)(piece.from + last);
}

// Rows y + 1 and y + 2 come first for an even y and for the odd y after it, so the two share their work.
static __device__ __forceinline__ lanes median_in(const sorted *rows, int y) {
    return y % 2 ? median_of_rows(rows[y], rows[y + 1], rows[y + 2])
                 : median_of_rows(rows[y + 1], rows[y + 2], rows[y]);
}

// One channel, and rows that start at a multiple of 16 bytes.
static __global__ void __launch_bounds__(MOST_THREADS, 2) filter_words(median_piece piece) {
    SL_GRID_STRIDE_Y (strip, sl_divide_up(piece.rows, ROWS))
        SL_GRID_STRIDE (column, piece.columns / BYTES) {
            const int64_t left = column * BYTES, top = strip * ROWS;
            const bool first = left == 0, last = left + BYTES == piece.columns;
            const int count = (int)sl_min(piece.rows - top, ROWS);
            const uint8_t *starts[ROWS + 2];
            find_rows(piece, top, left, starts);
            unsigned in[ROWS + 2][WORDS + 2], out[ROWS][WORDS];
#pragma unroll
            for (int y = 0; y < ROWS + 2; y++) {
                const unsigned *words = (const unsigned *)starts[y];
                uint4 own = __ldg((const uint4 *)words);
                in[y][0] = first ? 0 : __ldg(words - 1);
                in[y][1] = own.x, in[y][2] = own.y, in[y][3] = own.z, in[y][4] = own.w;
                in[y][WORDS + 1] = last ? 0 : __ldg(words + WORDS);
            }
#pragma unroll
            for (int x = 0; x < WORDS; x++) {
                sorted even[ROWS + 2], odd[ROWS + 2]; // around bytes 0 and 2 of the word, and around 1 and 3
#pragma unroll
                for (int y = 0; y < ROWS + 2; y++) {
                    unsigned word = in[y][x + 1];
                    even[y] = sort_three(word, word << 8, __funnelshift_l(in[y][x], word, 16));
                    odd[y] = sort_three(word, word << 8, __funnelshift_r(word, in[y][x + 2], 8));
                }
                const unsigned copied = x == 0 && first ? 0xffu : x == WORDS - 1 && last ? 0xff000000u : 0;
#pragma unroll
                for (int y = 0; y < ROWS; y++)
                    out[y][x] = (__byte_perm(median_in(even, y), median_in(odd, y), 0x7351) & ~copied) |
                                (in[y + 1][x + 1] & copied);
            }
            uint8_t *to = piece.to + top * piece.columns + left;
#pragma unroll
            for (int y = 0; y < ROWS; y++, to += piece.columns)
                if (y < count)
                    *(uint4 *)to = uint4{out[y][0], out[y][1], out[y][2], out[y][3]};
            copy_borders<uint4>(piece, top, left);
        }
}

// Any other image is filtered in words too, between margins. A thread works on 20 bytes of each row, and
// writes the 16 among them that start at a whole word. It reads up to 7 bytes before them and 9 after.
enum { MARGIN = 8, REACH = BYTES + 13 };

// The piece's rows other than the picture's first and last.
SL_SHARED_CODE int64_t inner_rows(median_piece piece) {
    return sl_max(sl_min(piece.bottom, piece.rows) - (piece.top == 0), 0);
}

template <int HEIGHT>
static __device__ __forceinline__ void filter_shifted(const median_piece &piece, int64_t top, int64_t left) {
    const int count = (int)sl_min(sl_min(piece.bottom, piece.rows) - top, HEIGHT);
    const uint8_t *starts[HEIGHT + 2];
    find_rows(piece, top, left - 4, starts);
    unsigned in[HEIGHT + 2][WORDS + 3], out[HEIGHT][WORDS + 1];
#pragma unroll
    for (int y = 0; y < HEIGHT + 2; y++) {
        const unsigned excess = (uintptr_t)starts[y] % 4, *words = (const unsigned *)(starts[y] - excess);
#pragma unroll
        for (int x = 0; x < WORDS + 3; x++)
            in[y][x] = __funnelshift_r(__ldg(words + x), __ldg(words + x + 1), 8 * excess);
    }
    // For __byte_perm: these bring the neighbours of bytes 0 and 2 to the halves' high bytes.
    const unsigned ODD = 0x1010, before = 0x6040 - piece.gap * ODD, after = 0x2000 + piece.gap * ODD;
#pragma unroll
    for (int x = 0; x <= WORDS; x++) {
        sorted even[HEIGHT + 2], odd[HEIGHT + 2];
#pragma unroll
        for (int y = 0; y < HEIGHT + 2; y++) {
            const unsigned *words = &in[y][x];
            even[y] = sort_three(__byte_perm(words[0], words[1], before), words[1] << 8,
                                 __byte_perm(words[1], words[2], after));
            odd[y] = sort_three(__byte_perm(words[0], words[1], before + ODD), words[1],
                                __byte_perm(words[1], words[2], after + ODD));
        }
#pragma unroll
        for (int y = 0; y < HEIGHT; y++)
            out[y][x] = __byte_perm(median_in(even, y), median_in(odd, y), 0x7351);
    }
    uint8_t *to = piece.to + top * piece.columns + left;
#pragma unroll
    for (int y = 0; y < HEIGHT; y++, to += piece.columns) {
        const unsigned lack = -(uintptr_t)to % 4;
#pragma unroll
        for (int x = 0; x < WORDS; x++)
            if (y < count)
                ((unsigned *)(to + lack))[x] = __funnelshift_r(out[y][x], out[y][x + 1], 8 * lack);
    }
}

static __device__ __forceinline__ void filter_bytes(const median_piece &piece, int64_t top, int64_t x) {
    const int gap = x >= piece.gap && x < piece.columns - piece.gap ? piece.gap : 0;
    const int count = (int)sl_min(piece.rows - top, ROWS);
    const uint8_t *starts[ROWS + 2];
    find_rows(piece, top, x, starts);
    sorted rows[ROWS + 2];
    uint8_t own[ROWS + 2];
#pragma unroll
    for (int y = 0; y < ROWS + 2; y++) {
        own[y] = __ldg(starts[y]);
        rows[y] = sort_three(__ldg(starts[y] - gap), own[y], __ldg(starts[y] + gap));
    }
    uint8_t *to = piece.to + top * piece.columns + x;
#pragma unroll
    for (int y = 0; y < ROWS; y++, to += piece.columns)
        if (y < count)
            *to = gap ? (uint8_t)median_in(rows, y) : own[y + 1];
    copy_borders<uint8_t>(piece, top, x);
}

// The jobs are numbered in one run, so that no shape leaves threads idle: `across` runs of words for each
// HEIGHT inner rows, then the `edge` bytes of each strip that they may miss, and then the rest of the
// picture's first and last rows.
template <int HEIGHT>
static __global__ void __launch_bounds__(MOST_THREADS, 2)
    filter_any(median_piece piece, int64_t across, int64_t edge) {
    const int64_t strips = sl_divide_up(piece.rows, ROWS), threads = blockDim.x * blockDim.y;
    const int64_t stride = threads * gridDim.x * gridDim.y;
    const int64_t runs = sl_divide_up(inner_rows(piece), HEIGHT) * across;
    int64_t job =
        ((int64_t)blockIdx.y * gridDim.x + blockIdx.x) * threads + threadIdx.y * blockDim.x + threadIdx.x;
#pragma unroll 1
    for (; job < runs; job += stride)
        filter_shifted<HEIGHT>(piece, (piece.top == 0) + job / across * HEIGHT,
                               MARGIN + job % across * BYTES);
#pragma unroll 1
    for (job -= runs; job < strips * edge; job += stride)
        filter_bytes(piece, job / edge * ROWS,
                     job % edge + (job % edge < MARGIN + 3 ? 0 : piece.columns - edge));
#pragma unroll 1
    for (job -= strips * edge; job < across; job += stride)
#pragma unroll
        for (int i = 0; i < BYTES; i++) {
            const int64_t x = MARGIN + job + i * across;
            if (piece.top == 0)
                piece.to[x] = __ldg(piece.from + x);
            if (piece.bottom < piece.rows)
                piece.to[piece.bottom * piece.columns + x] =
                    __ldg(piece.from + piece.bottom * piece.columns + x);
        }
}

static void run(sl_call *call) {
    median_piece piece = median_piece_of(call);
    int64_t strips = sl_divide_up(piece.rows, ROWS), bytes = piece.rows * piece.columns;
    if (call->width <= 2 || call->height <= 2) { // all border
        SL_CUDA(call, cudaMemcpyAsync(piece.to, piece.from, (size_t)bytes, cudaMemcpyDeviceToDevice,
                                      sl_stream(call)));
        return;
    }
    if (piece.gap == 1 && piece.columns % BYTES == 0 && piece.columns >= 16 * BYTES && strips >= 4 &&
        sl_is_aligned(piece.from) && sl_is_aligned(piece.to)) {
        SL_LAUNCH(call, filter_words, sl_grid_2d(call, piece.columns / BYTES, strips), sl_block(call), 0,
                  piece);
        return;
    }
    // A small image is done sooner by many threads with a byte each.
    int64_t across = bytes < 1 << 19 ? 0 : sl_max(piece.columns - MARGIN - REACH + BYTES, 0) / BYTES;
    int64_t edge = across ? piece.columns - across * BYTES + 3 : piece.columns;
    dim3 block = sl_block(call);
    dim3 grid = call->grid.x ? sl_grid_2d(call, 1, 1)
                             : dim3(sl_blocks_for(strips * (across + edge) + across, block.x * block.y));
    auto filter = inner_rows(piece) <= 2 ? filter_any<2> : filter_any<ROWS>;
    SL_LAUNCH(call, filter, grid, block, 0, piece, across, edge);
}

SL_VARIANT(.summary = "sorted rows in registers, by packed minima and maxima",
           .traits = SL_USES_GRID | SL_STAGES_DATA, .block = {32, 4}, .run = run);
