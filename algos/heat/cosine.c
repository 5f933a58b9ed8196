// The DCT-II through a Fourier transform of the same length (Makhoul, 1980), and that through a convolution
// whose length is a power of two (Bluestein, 1970). Every step is linear over the complex numbers, so two
// real lines travel as one complex line; and several of those travel side by side, for the vector units.
#include "cosine.h"

#include <complex.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// The problem module is built once for all CPUs, and a large photo spends its whole check in these loops.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define FOR_EACH_CPU __attribute__((target_clones("fma", "default")))
#else
#define FOR_EACH_CPU
#endif

enum { PAIRS = 4, LINES = 2 * PAIRS, MOST_THREADS = 64 };

typedef double lanes __attribute__((vector_size(PAIRS * sizeof(double))));
typedef struct {
    lanes re, im;
} bundle;

typedef struct {
    double *values;
    int64_t lines, length, stride, padded;
    bool inverse;
    double complex *roots;  // at half + k: exp(-i pi k / half), for every power of two `half`
    double complex *chirp;  // exp(-i pi k^2 / length)
    double complex *shift;  // exp(-i pi k / (2 length))
    double complex *filter; // the spectrum of the conjugate chirp, in the order that `scramble` leaves
    atomic_bool lacks_memory;
} transform;

static inline void turn(bundle *value, double complex by) {
    *value = (bundle){value->re * creal(by) - value->im * cimag(by),
                      value->re * cimag(by) + value->im * creal(by)};
}

static inline void split(bundle *a, bundle *b, double complex root) {
    bundle difference = {a->re - b->re, a->im - b->im};
    turn(&difference, root);
    *a = (bundle){a->re + b->re, a->im + b->im};
    *b = difference;
}

// Undoes `split`, but for a factor of two.
static inline void join(bundle *a, bundle *b, double complex root) {
    bundle turned = *b;
    turn(&turned, conj(root));
    *b = (bundle){a->re - turned.re, a->im - turned.im};
    *a = (bundle){a->re + turned.re, a->im + turned.im};
}

// The Fourier transform, with its results in bit-reversed order, which a convolution does not mind. It takes
// two stages for each pass and goes depth first, so that most passes stay in the L1 cache.
FOR_EACH_CPU static void scramble(bundle *line, int64_t count, const double complex *roots) {
    int64_t quarter = count / 4;
    if (count == 2)
        split(line, line + 1, 1);
    for (int64_t k = 0; k < quarter; k++) {
        bundle a = line[k], b = line[quarter + k], c = line[2 * quarter + k], d = line[3 * quarter + k];
        split(&a, &c, roots[2 * quarter + k]);
        split(&b, &d, roots[3 * quarter + k]);
        split(&a, &b, roots[quarter + k]);
        split(&c, &d, roots[quarter + k]);
        line[k] = a, line[quarter + k] = b, line[2 * quarter + k] = c, line[3 * quarter + k] = d;
    }
    for (int part = 0; part < 4 && quarter > 1; part++)
        scramble(line + part * quarter, quarter, roots);
}

// Its inverse, times `count`.
FOR_EACH_CPU static void unscramble(bundle *line, int64_t count, const double complex *roots) {
    int64_t quarter = count / 4;
    for (int part = 0; part < 4 && quarter > 1; part++)
        unscramble(line + part * quarter, quarter, roots);
    if (count == 2)
        join(line, line + 1, 1);
    for (int64_t k = 0; k < quarter; k++) {
        bundle a = line[k], b = line[quarter + k], c = line[2 * quarter + k], d = line[3 * quarter + k];
        join(&a, &b, roots[quarter + k]);
        join(&c, &d, roots[quarter + k]);
        join(&a, &c, roots[2 * quarter + k]);
        join(&b, &d, roots[3 * quarter + k]);
        line[k] = a, line[quarter + k] = b, line[2 * quarter + k] = c, line[3 * quarter + k] = d;
    }
}

// The Fourier transform of the first `length` values, of a line with room for `padded`.
FOR_EACH_CPU static void fourier(const transform *plan, bundle *line) {
    for (int64_t k = 0; k < plan->length; k++)
        turn(&line[k], plan->chirp[k]);
    memset(line + plan->length, 0, (size_t)(plan->padded - plan->length) * sizeof *line);
    scramble(line, plan->padded, plan->roots);
    for (int64_t k = 0; k < plan->padded; k++)
        turn(&line[k], plan->filter[k]);
    unscramble(line, plan->padded, plan->roots);
    for (int64_t k = 0; k < plan->length; k++)
        turn(&line[k], plan->chirp[k]);
}

// Makhoul's order: the even places upwards, then the odd ones downwards.
static int64_t folded(int64_t k, int64_t length) {
    return k % 2 ? length - 1 - k / 2 : k / 2;
}

FOR_EACH_CPU static void forward(const transform *plan, const bundle *from, bundle *line, bundle *to) {
    int64_t n = plan->length;
    for (int64_t k = 0; k < n; k++)
        line[folded(k, n)] = from[k];
    fourier(plan, line);
    for (int64_t k = 0; k < n; k++) {
        bundle own = line[k], opposite = line[k ? n - k : 0];
        turn(&own, plan->shift[k] / 2);
        turn(&opposite, conj(plan->shift[k]) / 2);
        to[k] = (bundle){own.re + opposite.re, own.im + opposite.im};
    }
}

// An inverse Fourier transform is a forward one, read backwards.
FOR_EACH_CPU static void backward(const transform *plan, const bundle *from, bundle *line, bundle *to) {
    int64_t n = plan->length;
    for (int64_t k = 0; k < n; k++) {
        line[k] = k ? (bundle){from[k].re + from[n - k].im, from[k].im - from[n - k].re} : from[0];
        turn(&line[k], conj(plan->shift[k]) / (double)n);
    }
    fourier(plan, line);
    for (int64_t k = 0; k < n; k++)
        to[k] = line[k ? n - folded(k, n) : 0];
}

// Between the image and a bundle of its lines. Lanes beyond the last line hold zeros.
static void carry(const transform *plan, int64_t first_line, bundle *lines, bool outwards) {
    double *starts[LINES];
    int count = (int)sl_min(LINES, plan->lines - first_line);
    for (int i = 0; i < count; i++)
        starts[i] = plan->values + (first_line + i) / plan->stride * plan->stride * plan->length +
                    (first_line + i) % plan->stride;
    for (int64_t k = 0; k < plan->length; k++) {
        double group[LINES] = {0};
        if (outwards)
            memcpy(group, &lines[k], sizeof group);
        for (int i = 0; i < count; i++)
            if (outwards)
                starts[i][k * plan->stride] = group[i];
            else
                group[i] = starts[i][k * plan->stride];
        memcpy(&lines[k], group, sizeof group);
    }
}

static bundle *new_bundles(int64_t count) {
    return aligned_alloc(sizeof(bundle), (size_t)count * sizeof(bundle));
}

static void transform_bundles(void *context, int64_t begin, int64_t end) {
    transform *plan = context;
    bundle *lines = new_bundles(plan->length + plan->padded);
    if (!lines)
        plan->lacks_memory = true;
    for (int64_t i = begin; lines && i < end; i++) {
        carry(plan, i * LINES, lines, false);
        (plan->inverse ? backward : forward)(plan, lines, lines + plan->length, lines);
        carry(plan, i * LINES, lines, true);
    }
    free(lines);
}

static double complex half_turns(int64_t numerator, int64_t denominator) {
    return cexp(-I * M_PI * (double)numerator / (double)denominator);
}

static void fill_tables(transform *plan, bundle *line) {
    int64_t n = plan->length, padded = plan->padded;
    for (int64_t half = 1; half < padded; half *= 2)
        for (int64_t k = 0; k < half; k++)
            plan->roots[half + k] = half_turns(k, half);
    memset(line, 0, (size_t)padded * sizeof *line);
    // Squares are reduced as integers, because a large angle has lost its last digits.
    for (int64_t k = 0, square = 0; k < n; square = (square + 2 * k + 1) % (2 * n), k++) {
        plan->shift[k] = half_turns(k, 2 * n);
        plan->chirp[k] = half_turns(square, n);
        line[k].re[0] = creal(plan->chirp[k]);
        line[k].im[0] = -cimag(plan->chirp[k]);
        line[(padded - k) % padded] = line[k];
    }
    scramble(line, padded, plan->roots);
    for (int64_t k = 0; k < padded; k++)
        plan->filter[k] = (line[k].re[0] + I * line[k].im[0]) / (double)padded;
}

static int64_t padded_length(int64_t length) {
    int64_t padded = 1;
    while (padded < 2 * length - 1)
        padded *= 2;
    return padded;
}

bool heat_cosine_transform(double *values, int64_t count, int64_t length, int64_t stride, bool inverse) {
    int64_t padded = padded_length(length);
    transform plan = {values, count / length, length, stride, padded, inverse};
    double complex *tables = calloc(2 * (size_t)(padded + length), sizeof *tables);
    bundle *line = new_bundles(padded);
    bool ready = tables && line;
    if (ready) {
        plan.roots = tables;
        plan.filter = plan.roots + padded;
        plan.chirp = plan.filter + padded;
        plan.shift = plan.chirp + length;
        fill_tables(&plan, line);
    }
    free(line);
    if (ready)
        sl_parallel_for(sl_divide_up(plan.lines, LINES), 256 * padded, transform_bundles, &plan);
    free(tables);
    return ready && !plan.lacks_memory;
}

double heat_cosine_bytes(double count, int64_t length) {
    double threads = fmin(ceil(count / (double)length / LINES), MOST_THREADS);
    return (double)(padded_length(length) + length) * (threads * sizeof(bundle) + 2 * sizeof(double complex));
}
