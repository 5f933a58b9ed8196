// Four vectors of neighbouring pixels step together, which hides the latency of a multiply-add. They leap 16
// steps with no test for escape, and go back to walk only a leap in which one of them escaped. Every step is
// still taken. The limit is arithmetic: four instructions for a step, where walking takes eight.
#include "mandelbrot.h"
#include "speedlab_vector.h"

enum { VECTORS = 4, GROUP = VECTORS * SL_LANES, WALK = 4, LEAP = 16 };

// As wide as sl_real. Comparing vectors gives these: -1 where it holds, else 0.
#ifdef SL_F64
typedef int64_t lane_integer;
#else
typedef int32_t lane_integer;
#endif
typedef lane_integer lane_integers __attribute__((vector_size(SL_VECTOR_BYTES)));

typedef struct {
    sl_vector x[VECTORS], y[VECTORS];
} points;

typedef struct {
    points z;
    sl_vector c_x[VECTORS], c_y;
    lane_integers inside[VECTORS], counts[VECTORS];
} group;

static inline sl_vector fused(sl_vector a, sl_vector b, sl_vector c) {
#pragma omp simd
    for (int lane = 0; lane < SL_LANES; lane++)
        c[lane] = sl_fma(a[lane], b[lane], c[lane]);
    return c;
}

static inline bool any(lane_integers mask) {
    int64_t words[SL_VECTOR_BYTES / 8], bits = 0;
    memcpy(words, &mask, sizeof mask);
    for (int i = 0; i < SL_VECTOR_BYTES / 8; i++)
        bits |= words[i];
    return bits != 0;
}

static inline void step(points *z, const group *pixels) {
    for (int v = 0; v < VECTORS; v++) {
        sl_vector x = z->x[v], y = z->y[v];
        z->x[v] = fused(x, x, fused(-y, y, pixels->c_x[v]));
        z->y[v] = fused(x + x, y, pixels->c_y);
    }
}

static inline sl_vector norm(const points *z, int v) {
    return fused(z->x[v], z->x[v], z->y[v] * z->y[v]);
}

// Returns whether any pixel is still inside.
static inline bool walk(group *pixels, int64_t steps) {
    lane_integers left = {0};
    for (int64_t i = 0; i < steps; i++) {
        step(&pixels->z, pixels);
        for (int v = 0; v < VECTORS; v++) {
            pixels->counts[v] -= pixels->inside[v];
            pixels->inside[v] &= norm(&pixels->z, v) <= 4;
        }
    }
    for (int v = 0; v < VECTORS; v++)
        left |= pixels->inside[v];
    return any(left);
}

// Changes nothing, and returns false, if a pixel escapes on the way.
static inline bool leap(group *pixels) {
    points z = pixels->z;
    lane_integers escaped = {0};
    for (int i = 0; i < LEAP; i++)
        step(&z, pixels);
    for (int v = 0; v < VECTORS; v++)
        escaped |= pixels->inside[v] & ~(norm(&z, v) <= 4);
    if (any(escaped))
        return false;
    pixels->z = z;
    for (int v = 0; v < VECTORS; v++)
        pixels->counts[v] += pixels->inside[v] & LEAP;
    return true;
}

static void count_group(mandelbrot_view view, int64_t left, int64_t row, int32_t *counts, int64_t columns) {
    sl_real c_x[GROUP], c_y = mandelbrot_point_at(view, left, row).y;
    int may_return = 0;
    for (int i = 0; i < GROUP; i++) {
        mandelbrot_point c = mandelbrot_point_at(view, left + i, row);
        c_x[i] = c.x;
        may_return |= mandelbrot_norm(c) >= MANDELBROT_NO_RETURN;
    }
    group pixels;
    pixels.c_y = c_y - (sl_vector){0};
    for (int64_t v = 0; v < VECTORS; v++) {
        pixels.c_x[v] = sl_load_vector(c_x + v * SL_LANES);
        pixels.z.x[v] = pixels.z.y[v] = (sl_vector){0};
        pixels.counts[v] = (lane_integers){0};
        pixels.inside[v] = ~pixels.counts[v];
    }
    // Most pixels escape in the first few steps.
    for (int64_t done = 0, steps; done < view.max_iterations; done += steps) {
        steps = sl_min(done < LEAP ? WALK : LEAP, view.max_iterations - done);
        if (!(steps == LEAP && !may_return && leap(&pixels)) && !walk(&pixels, steps))
            break;
    }
    lane_integer found[GROUP];
    for (int64_t v = 0; v < VECTORS; v++)
        memcpy(found + v * SL_LANES, &(lane_integers[]){pixels.counts[v]}, sizeof(lane_integers));
    for (int64_t i = 0; i < columns; i++)
        counts[i] = (int32_t)found[i];
}

static void run(sl_call *call) {
    const mandelbrot_view view = *(const mandelbrot_view *)call->settings;
    int32_t *counts = call->data[COUNTS];
#pragma omp parallel for schedule(dynamic)
    for (int64_t row = 0; row < call->rows; row++)
        for (int64_t left = 0; left < call->width; left += GROUP)
            count_group(view, left, call->first_row + row, counts + row * call->width + left,
                        sl_min(GROUP, call->width - left));
}

SL_VARIANT(.summary = "vectors, with a test for escape every 16 steps", .run = run);
