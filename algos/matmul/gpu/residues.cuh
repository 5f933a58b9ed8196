// Double precision from bytes, by Ozaki's second scheme. Each line (a row of
// A, a column of B) is scaled and rounded to integers, with a norm just under the root of P / 2. P is the
// product of 14 coprime moduli, and so exceeds twice any element of the integers' product. That product is
// taken exactly modulo each of them, and the Chinese remainder theorem joins the results.
//
// The only error is the rounding to integers: about 2^-55 of the product of the two lines' norms.
#ifndef MATMUL_RESIDUES_CUH
#define MATMUL_RESIDUES_CUH

#include "../../common/product/product.h"
#include "speedlab_cuda.h"

enum { MODULI = 14, RESIDUE_STEP = 128, RESIDUE_THREADS = 256, RESIDUE_LINES = RESIDUE_THREADS / 8 };
enum { NORM_SLICES = 16, INTEGER_TILE_ROWS = 128, INTEGER_TILE_COLUMNS = 256 };
// A thread of the product holds 128 elements of a tile, and stores their residues in runs of 16.
enum { RUNS_IN_TILE = 8 };

typedef struct {
    unsigned value;
    unsigned inverse_32, inverse_39; // 2^32 and 2^39 over the value, rounded up
    unsigned of_bytes[2], offset;    // the residues of 256^0 to 256^6, a byte each; and that of -2^55
    unsigned weight[3];              // the 96 bits after the point of what a residue of 1 adds to c / P
} modulus;

typedef struct {
    modulus at[MODULI];
    double product, norm;
} moduli;

static inline moduli make_moduli(void) {
    typedef unsigned __int128 wide;
    static const unsigned values[MODULI] = {256, 255, 253, 251, 247, 241, 239,
                                            233, 229, 227, 223, 217, 211, 199};
    wide all = 1;
    for (unsigned value : values)
        all *= value;
    moduli made = {{}, (double)all, sqrt((double)all / 2) * (1 - 1e-6)};
    for (int i = 0; i < MODULI; i++) {
        unsigned value = values[i], others = (unsigned)(all / value % value), inverse = 1;
        while (inverse * others % value != 1)
            inverse++;
        uint64_t of_bytes = 0;
        for (int byte = 0; byte < 7; byte++)
            of_bytes |= (1ull << 8 * byte) % value << 8 * byte;
        wide weight = ((wide)inverse << 96) / value;
        made.at[i] = {value,
                      (unsigned)sl_divide_up(1ll << 32, value),
                      (unsigned)sl_divide_up(1ll << 39, value),
                      {(unsigned)of_bytes, (unsigned)(of_bytes >> 32)},
                      value - (unsigned)((1ull << 55) % value),
                      {(unsigned)weight, (unsigned)(weight >> 32), (unsigned)(weight >> 64)}};
    }
    return made;
}

// A or B, seen as lines along K. For each modulus and each step along K, a line has 128 bytes of residues,
// swizzled as in halves.cuh.
typedef struct {
    const double *elements, *factors; // the second from balance.cuh
    int64_t count, line_stride, k_stride;
    int64_t padded, steps;
    double *squares; // their sums, for each slice of K and each line
    double *units;   // what the integer 1 stands for in each line
    uint4 *residues;
} lines;

// In both kernels, eight threads take turns at the elements of one line.
static __global__ void __launch_bounds__(RESIDUE_THREADS) sum_squares(lines from, int64_t length) {
    int64_t line = (int64_t)blockIdx.x * RESIDUE_LINES + threadIdx.x / 8;
    int64_t end = line < from.count ? sl_share(length, blockIdx.y + 1, NORM_SLICES) : 0;
    double sum = 0;
#pragma unroll 8
    for (int64_t k = sl_share(length, blockIdx.y, NORM_SLICES) + threadIdx.x % 8; k < end; k += 8) {
        double element = from.elements[line * from.line_stride + k * from.k_stride] * from.factors[k];
        sum += element * element;
    }
    for (int distance = 4; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(0xffffffffu, sum, distance);
    if (threadIdx.x % 8 == 0)
        from.squares[blockIdx.y * from.padded + line] = sum;
}

// The order along K does not matter, so long as A and B have the same.
static __global__ void __launch_bounds__(RESIDUE_THREADS)
    take_residues(lines from, int64_t length, moduli all, unsigned long long *distrusted) {
#if __CUDA_ARCH__ >= 610
    int64_t line = (int64_t)blockIdx.x * RESIDUE_LINES + threadIdx.x / 8, step = blockIdx.y;
    int chunk = threadIdx.x % 8;
    double elements[16], squares = 0;
#pragma unroll
    for (int i = 0; i < 16; i++) {
        int64_t k = step * RESIDUE_STEP + 8 * i + chunk;
        elements[i] = line < from.count && k < length
                          ? from.elements[line * from.line_stride + k * from.k_stride] * from.factors[k]
                          : 0;
    }
    for (int slice = chunk; slice < NORM_SLICES; slice += 8)
        squares += from.squares[slice * from.padded + line];
    for (int distance = 4; distance > 0; distance /= 2)
        squares += __shfl_xor_sync(0xffffffffu, squares, distance);
    bool in_range = squares > 0x1p-800 && squares < 0x1p800;
    double scale = in_range ? all.norm * rsqrt(squares) : 0;
    if (step == 0 && chunk == 0) {
        from.units[line] = 1 / scale;
        if (!in_range && line < from.count)
            *distrusted = 1;
    }
    uint64_t integers[16];
#pragma unroll
    for (int i = 0; i < 16; i++)
        integers[i] = (uint64_t)__double2ll_rn(elements[i] * scale) + (1ull << 55);
    uint4 *to = from.residues + (step * from.padded + line) * 8 + (chunk ^ line % 8);
#pragma unroll 2
    for (int which = 0; which < MODULI; which++) {
        const modulus by = all.at[which];
        unsigned words[4] = {};
#pragma unroll
        for (int i = 0; i < 16; i++) {
            unsigned small = __dp4a((unsigned)integers[i], by.of_bytes[0],
                                    __dp4a((unsigned)(integers[i] >> 32), by.of_bytes[1], by.offset));
            words[i / 4] =
                __funnelshift_r(words[i / 4], small - by.value * __umulhi(small, by.inverse_32), 8);
        }
        *to = make_uint4(words[0], words[1], words[2], words[3]);
        to += from.steps * from.padded * 8;
    }
#else
    (void)from, (void)length, (void)all, (void)distrusted;
    __trap();
#endif
}

// c / P, times 2^64. The weighted residues add up to it and a whole number, which overflows away.
static __device__ inline double join(const unsigned (&words)[MODULI], int byte, const moduli &all) {
    uint64_t low = 0, middle = 0;
    unsigned high = 0;
#pragma unroll
    for (int i = 0; i < MODULI; i++) {
        unsigned residue = __byte_perm(words[i], 0, 0x4440 + byte);
        low += (uint64_t)residue * all.at[i].weight[0];
        middle += (uint64_t)residue * all.at[i].weight[1];
        high += residue * all.at[i].weight[2];
    }
    return (double)(int64_t)(((uint64_t)high << 32) + middle + (low >> 32)) + 0x1p-32 * (unsigned)low;
}

// The bits that are set in any of the lanes at these distances.
static __device__ inline unsigned warp_or(unsigned bits, int nearest, int farthest) {
    for (int distance = nearest; distance <= farthest; distance *= 2)
        bits |= __shfl_xor_sync(0xffffffffu, bits, distance);
    return bits;
}

// A block takes one run from each thread of a tile's product: 32 columns, of which a thread has two in every
// eight, in a row and in the eighth row below it.
//
// With random signs, an element is about the product of its lines' norms over the root of K. If a row's 32
// elements or a column's 16 are all far smaller, the rounding may matter, and the result is distrusted.
static __global__ void __launch_bounds__(RESIDUE_THREADS)
    join_residues(product p, lines a, lines b, const uint4 *residues, moduli all,
                  unsigned long long *distrusted) {
    const int64_t tile = blockIdx.x / RUNS_IN_TILE, across = b.padded / INTEGER_TILE_COLUMNS;
    const int64_t top = tile / across * INTEGER_TILE_ROWS + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
    const int64_t left =
        tile % across * INTEGER_TILE_COLUMNS + blockIdx.x % RUNS_IN_TILE * 32 + threadIdx.x % 4 * 2;
    const double trusted_from = 0x1p60 * rsqrt((double)p.k), unit = 0x1p-64 * all.product;
    unsigned words[4][MODULI], large = 0;
#pragma unroll
    for (int i = 0; i < MODULI; i++) {
        uint4 run = __ldcs(residues + ((int64_t)i * gridDim.x + blockIdx.x) * RESIDUE_THREADS + threadIdx.x);
        words[0][i] = run.x, words[1][i] = run.y, words[2][i] = run.z, words[3][i] = run.w;
    }
#pragma unroll
    for (int i = 0; i < 16; i += 2) {
        int64_t row = top + i % 4 * 4, column = left + i / 4 * 8;
        double pair[2], of_row = unit * a.units[row];
#pragma unroll
        for (int next = 0; next < 2; next++) {
            double joined = join(words[i / 4], i % 4 + next, all);
            large |= (row >= p.m || column + next >= p.n || fabs(joined) >= trusted_from) << (i + next);
            pair[next] = joined * of_row * b.units[column + next];
        }
        double *to = p.c + row * p.n + column;
        if (row < p.m && column + 1 < p.n && sl_is_aligned(to))
            *(double2 *)to = make_double2(pair[0], pair[1]);
        else
            for (int next = 0; next < 2; next++)
                if (row < p.m && column + next < p.n)
                    to[next] = pair[next];
    }
    unsigned in_rows = warp_or(large, 1, 2), in_columns = warp_or(large, 4, 16);
    if (!(in_rows & 0x3333) || !(in_rows & 0xcccc) || ((in_columns | in_columns >> 2) & 0x3333) != 0x3333)
        *distrusted = 1;
}

#endif
