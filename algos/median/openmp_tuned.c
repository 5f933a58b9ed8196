// Minima and maxima of whole vectors of bytes, without a branch, for two rows at a time: 22 operations for 16
// to 64 pixels. The compiler forms the vectors. The limit is memory bandwidth.
#include "median.h"
#include "speedlab_vector.h"

typedef uint8_t lanes;

static inline lanes least(lanes a, lanes b) {
    return a < b ? a : b;
}

static inline lanes most(lanes a, lanes b) {
    return a > b ? a : b;
}

static inline lanes between(lanes a, lanes b, lanes c) {
    return most(least(a, b), least(most(a, b), c));
}

#include "network.h"

static inline sorted sort_around(const uint8_t *centre, int64_t gap) {
    return sort_three(centre[-gap], centre[0], centre[gap]);
}

// `count` values of two rows, which have the rows `above` and `below` beside them.
static inline void filter_run(const uint8_t *above, const uint8_t *first, const uint8_t *second,
                              const uint8_t *below, uint8_t *first_out, uint8_t *second_out, int64_t gap,
                              int64_t begin, int64_t count) {
#pragma omp simd
    for (int64_t x = begin; x < begin + count; x++) {
        uint8_t upper = median_of_rows(sort_around(first + x, gap), sort_around(second + x, gap),
                                       sort_around(above + x, gap));
        uint8_t lower = median_of_rows(sort_around(first + x, gap), sort_around(second + x, gap),
                                       sort_around(below + x, gap));
        second_out[x] = lower;
        first_out[x] = upper;
    }
}

static void copy_row(const median_piece *piece, int64_t y) {
    memcpy(piece->to + y * piece->columns, piece->from + y * piece->columns, (size_t)piece->columns);
}

// Rows y and y + 1, which are not on the border; or row y alone, by writing it twice.
static void filter_rows(const median_piece *piece, int64_t y, bool both) {
    const int64_t columns = piece->columns, gap = piece->gap, inner = columns - 2 * gap;
    const uint8_t *first = piece->from + y * columns, *above = first - columns, *second = first + columns;
    const uint8_t *below = both ? second + columns : above;
    uint8_t *first_out = piece->to + y * columns, *second_out = both ? first_out + columns : first_out;
    // A last vector that overlaps the one before is quicker than finishing the row byte by byte.
    int64_t whole = inner < SL_VECTOR_BYTES ? inner : inner / SL_VECTOR_BYTES * SL_VECTOR_BYTES;
    filter_run(above, first, second, below, first_out, second_out, gap, gap, whole);
    if (whole < inner)
        filter_run(above, first, second, below, first_out, second_out, gap, gap + inner - SL_VECTOR_BYTES,
                   SL_VECTOR_BYTES);
    for (int64_t at = y * columns; at <= (y + both) * columns; at += columns)
        for (int64_t i = 0; i < gap; i++) {
            piece->to[at + i] = piece->from[at + i];
            piece->to[at + columns - gap + i] = piece->from[at + columns - gap + i];
        }
}

static void run(sl_call *call) {
    median_piece piece = median_piece_of(call);
    int64_t begin = sl_max(piece.top + 1, 0), end = sl_min(piece.bottom, piece.rows);
    if (piece.top == 0)
        copy_row(&piece, 0);
    if (piece.bottom < piece.rows)
        copy_row(&piece, piece.bottom);
#pragma omp parallel for if (sl_worth_threads(call, 2 * (double)(piece.rows * piece.columns)))
    for (int64_t y = begin; y < end; y += 2)
        filter_rows(&piece, y, y + 1 < end);
}

SL_VARIANT(.summary = "sorted rows, by minima and maxima of vectors", .run = run);
