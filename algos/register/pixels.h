// What the variants do at one pixel, on the CPU and on the GPU alike.
#ifndef REGISTER_PIXELS_H
#define REGISTER_PIXELS_H

#include "register.h"

// A pixel of the next level is foreground if any of its four is, so that thin shapes do not vanish. Both
// shapes grow alike, and the full size has the last word.
SL_SHARED_CODE uint8_t halved_pixel(distance_map larger, int x, int y) {
    const uint8_t *at = larger.mask + (int64_t)2 * y * larger.width + (int64_t)2 * x;
    int right = 2 * x + 1 < larger.width, down = 2 * y + 1 < larger.height ? larger.width : 0;
    return at[0] | at[right] | at[down] | at[down + right];
}

typedef struct {
    float u, v;
} spot;

SL_SHARED_CODE spot spot_in_moving(placement where, int x, int y) {
    spot at = {where.a * (float)x + where.b * (float)y + where.u,
               where.a * (float)y - where.b * (float)x + where.v};
    return at;
}

// S says nothing about what lies beyond its edges, so those pixels are left out of every sum.
SL_SHARED_CODE bool is_in_view(distance_map moving, spot at) {
    return at.u >= 0 && at.u < (float)(moving.width - 1) && at.v >= 0 && at.v < (float)(moving.height - 1);
}

SL_SHARED_CODE float phi(distance_map map, int x, int y) {
    float square = (float)((const int32_t *)map.squares)[(int64_t)y * map.width + x];
    return copysignf(sqrtf(fabsf(square)), square);
}

// A signed distance and its gradient.
typedef struct {
    float value, dx, dy;
} sloped;

// Returns how far the pixel is from the band; unless that is positive, its terms are added to the sums.
SL_SHARED_CODE float add_terms(placement where, int x, int y, float fixed, sloped warped, bool gauss_newton,
                               float *sums) {
    float nearest = fabsf(fixed) < fabsf(warped.value) ? fabsf(fixed) : fabsf(warped.value);
    if (nearest > where.delta)
        return nearest - where.delta;
    float qx = (float)x - where.pivot_x, qy = (float)y - where.pivot_y, residual = fixed - warped.value;
    // How phi_W changes with each part of a step.
    float rates[PARTS] = {warped.dx * qy - warped.dy * qx, warped.value - warped.dx * qx - warped.dy * qy,
                          warped.dx, warped.dy};
    // A speck of dirt in one image, or a part that is cut off, must not pull the whole shape towards it.
    // These are Geman and McClure's weights.
    float excess = residual / where.outlier, doubt = 1 + excess * excess;
    float weight = gauss_newton ? 1 / (doubt * doubt) : 1;
    sums[ENERGY] += residual * residual;
    sums[PIXELS] += 1;
    sums[SQUARED_RADII] += qx * qx + qy * qy;
    for (int i = 0; i < PARTS; i++) {
        sums[DESCENT + i] += weight * residual * rates[i];
        for (int j = 0; gauss_newton && j <= i; j++)
            sums[NORMAL + i * (i + 1) / 2 + j] += weight * rates[i] * rates[j];
    }
    return 0;
}

// ---- Gradient descent: W is drawn and transformed anew in each iteration ----

// The nearest pixel of S. Its edges are drawn out, so that they make no boundary in W.
SL_SHARED_CODE uint8_t warped_pixel(distance_map moving, placement where, int x, int y) {
    spot at = spot_in_moving(where, x, y);
    int u = (int)fminf(fmaxf(at.u + 0.5f, 0), (float)(moving.width - 1));
    int v = (int)fminf(fmaxf(at.v + 0.5f, 0), (float)(moving.height - 1));
    return moving.mask[(int64_t)v * moving.width + u];
}

SL_SHARED_CODE void add_descent_terms(const level_maps *images, placement where, int x, int y, float *sums) {
    if (!is_in_view(images->moving, spot_in_moving(where, x, y)))
        return;
    distance_map w = images->warped;
    int left = x - (x > 0), right = x + (x + 1 < w.width), up = y - (y > 0), down = y + (y + 1 < w.height);
    sloped warped = {phi(w, x, y), (phi(w, right, y) - phi(w, left, y)) / 2,
                     (phi(w, x, down) - phi(w, x, up)) / 2};
    add_terms(where, x, y, phi(images->fixed, x, y), warped, false, sums);
}

// ---- Gauss-Newton: phi_W is read from phi_S, which is computed once ----

// Returns how far the pixel is from the band, or 0.
SL_SHARED_CODE float add_newton_terms(const level_maps *images, placement where, int x, int y, float *sums) {
    // Boundary pixels lie this far inside the true outline on average, in either image. That does not scale.
    const float inset = 0.45f;
    spot at = spot_in_moving(where, x, y);
    if (!is_in_view(images->moving, at))
        return 0;
    int u = (int)at.u, v = (int)at.v;
    float across = at.u - (float)u, down = at.v - (float)v;
    float top_left = phi(images->moving, u, v), top_rise = phi(images->moving, u + 1, v) - top_left;
    float low_left = phi(images->moving, u, v + 1), low_rise = phi(images->moving, u + 1, v + 1) - low_left;
    float top = top_left + across * top_rise, dv = low_left + across * low_rise - top;
    float du = top_rise + down * (low_rise - top_rise);
    sloped warped = {where.scale * (top + down * dv + inset) - inset,
                     where.scale * (where.a * du - where.b * dv),
                     where.scale * (where.b * du + where.a * dv)};
    return add_terms(where, x, y, phi(images->fixed, x, y), warped, true, sums);
}

#endif
