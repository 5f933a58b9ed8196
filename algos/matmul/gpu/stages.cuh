// Brings 32 of K of an f32 tile of A and of B into shared memory, in aligned packs of 16 bytes whatever the
// matrices' pitches. A row so arrives shifted by up to three floats. Rows that are four apart have the same
// shift, and are put in neighbouring slots, so that a warp can read them without bank conflicts.
#ifndef MATMUL_STAGES_CUH
#define MATMUL_STAGES_CUH

#include "../../common/product/slices.cuh"
#include "hopper.cuh"

enum { STAGE_DEPTH = 32 };

// Tiles start at multiples of four rows and columns, so their rows have the shifts of the matrix's first.
static __device__ inline int shift_of(const float *matrix, int64_t pitch, int row) {
    return ((unsigned)(uintptr_t)matrix / 4 + row * (unsigned)pitch) % 4;
}

// A number that the compiler cannot work out again, and so keeps in a register.
static __device__ inline int kept(int number) {
    return __shfl_sync(0xffffffffu, number, threadIdx.x);
}

template <int ROWS, int COLUMNS, int PADDING> struct staged {
    enum {
        PITCH = COLUMNS + PADDING,
        FLOATS = ROWS * PITCH,
        PACKS = COLUMNS / 4 + 1,
        AT_ONCE = PRODUCT_THREADS / PACKS / 4 * 4
    };

    static __device__ int row_in(int slot) {
        return slot % (ROWS / 4) * 4 + slot / (ROWS / 4);
    }

    // A thread's share of the copying: the same pack of every AT_ONCE rows.
    struct copier {
        int row, column, place; // of the first; the last in bytes from the start of the stage
        const float *from;

        __device__ copier(const float *matrix, int64_t pitch) : from(matrix) {
            const int first = threadIdx.x / PACKS, pack = threadIdx.x % PACKS;
            column = kept(4 * pack - shift_of(matrix, pitch, first));
            row = kept(first < AT_ONCE && column < COLUMNS ? first : ROWS); // or else it has none
            place = kept(4 * ((first % 4 * (ROWS / 4) + first / 4) * PITCH + 4 * pack));
        }

        __device__ void aim_at(const float *tile, int64_t pitch) {
            from = tile + row * pitch + column;
        }

        // Queues the copy of `rows` x `columns`, with zeros to their right.
        __device__ void fetch(const float *stage, int64_t pitch, int rows, int columns) const {
            auto copy = [&](int bytes) {
                const float *next = from;
#pragma unroll
                for (int i = 0; i < ROWS; i += AT_ONCE, next += AT_ONCE * pitch)
                    copy_pack((unsigned)__cvta_generic_to_shared(stage) + place + i * PITCH, next, bytes,
                              i < min(rows, ROWS) - row);
            };
            // A size that is not constant takes three times the instructions.
            if (columns >= 4 * PACKS)
                copy(16);
            else
                copy(4 * min(max(columns - column, 0), 4));
        }
    };
};

// A line's elements of K are read in fours. The fours of A and of B, numbered 0 to 3, are the columns and the
// rows of one 4 x 4 square of K. A stage has two such squares, its halves.

// A line of A is a slot.
template <int LINES> struct staged_a : staged<LINES, STAGE_DEPTH, 4> {
    enum { NEXT_LINE = staged_a::PITCH, NEXT_HALF = 16 };

    static __device__ int place_of(const product &p, int line, int four) {
        return line * NEXT_LINE + shift_of(p.a, p.k, line / (LINES / 4)) + four;
    }

    static __device__ float4 read(const product &, const float *at) {
        return make_float4(at[0], at[4], at[8], at[12]);
    }
};

// A line of B is a column.
template <int LINES> struct staged_b : staged<STAGE_DEPTH, LINES, 8> {
    enum { NEXT_LINE = 1, NEXT_HALF = 4 * staged_b::PITCH };

    static __device__ int place_of(const product &, int line, int four) {
        return four * staged_b::PITCH + line;
    }

    static __device__ float4 read(const product &p, const float *at) {
        auto in_row = [&](int row) { return at[8 * row * staged_b::PITCH + shift_of(p.b, p.n, row)]; };
        return make_float4(in_row(0), in_row(1), in_row(2), in_row(3));
    }

    // What lies beyond the end of K meets zeros of A, but might be no number.
    static __device__ void clear_from(int row, float *stage) {
        const int slot = threadIdx.x / 8;
        if (staged_b::row_in(slot) >= row)
#pragma unroll
            for (int pack = 0; pack < staged_b::PACKS; pack += 8)
                if (pack + threadIdx.x % 8 < staged_b::PACKS)
                    ((float4 *)(stage + slot * staged_b::PITCH))[pack + threadIdx.x % 8] = {};
    }
};

#endif
