// The buffers and settings of register, and the search that all its variants share.
#ifndef REGISTER_H
#define REGISTER_H

#include "../common/distance/map.h"

#ifdef __cplusplus
extern "C" {
#endif

// The shapes D and S as masks, and the answer as a `pose`.
enum { FIXED, MOVING, POSE };

// A(x, y) = ((x cos theta + y sin theta) / scale + tx, (-x sin theta + y cos theta) / scale + ty), from D's
// centre to S's.
typedef struct {
    double theta, scale, tx, ty;
} pose;

typedef struct {
    double x, y;
} point;

typedef struct {
    int width, height;
} extent;

// The pyramid's levels: each has half the sides of the one before, and level 0 is the full size.
enum { LEVELS = 3 };

// The outcomes that give the result at one of the smaller levels.
typedef struct {
    const char *theta, *scale, *tx, *ty, *iterations, *seconds;
} level_outcomes;

static inline level_outcomes outcomes_at(int depth) {
    static const level_outcomes names[LEVELS - 1] = {
        {"half_theta", "half_scale", "half_tx", "half_ty", "half_iterations", "half_s"},
        {"quarter_theta", "quarter_scale", "quarter_tx", "quarter_ty", "quarter_iterations", "quarter_s"}};
    return names[depth - 1];
}

typedef struct {
    extent sizes[2]; // of FIXED and MOVING
    double delta, tolerance;
    int max_iterations;
    int levels; // that a search may use; no small shape gets all of them

    // The start, which is the same for every variant.
    pose start;
    point pivot;  // D's centroid, about which steps turn and scale
    double reach; // from there to D's farthest pixel
} register_settings;

static inline point apply_pose(pose a, point p) {
    point image = {(p.x * cos(a.theta) + p.y * sin(a.theta)) / a.scale + a.tx,
                   (-p.x * sin(a.theta) + p.y * cos(a.theta)) / a.scale + a.ty};
    return image;
}

// The pose with this angle and scale that takes one point to another.
static inline pose pose_through(double theta, double scale, point from, point to) {
    pose a = {theta, scale, 0, 0};
    point unshifted = apply_pose(a, from);
    a.tx = to.x - unshifted.x;
    a.ty = to.y - unshifted.y;
    return a;
}

// A pose in one level's pixels: D's column x and row y lie at (a x + b y + u, a y - b x + v) in S.
typedef struct {
    float a, b, u, v;
    float scale, pivot_x, pivot_y, delta;
    float outlier; // a residual of this size has a quarter of the weight in a Gauss-Newton step
} placement;

// What a variant adds up over the band. A step has four parts: a turn and a growth about the pivot, and a
// shift along each of D's axes. Only Gauss-Newton needs the normal matrix, whose lower triangle is stored by
// rows.
enum { PARTS = 4 };
enum {
    ENERGY,
    PIXELS,
    SQUARED_RADII,
    DESCENT,
    NORMAL = DESCENT + PARTS,
    SUMS = NORMAL + PARTS * (PARTS + 1) / 2
};

typedef struct {
    distance_map fixed, moving; // the masks, with room for their signed maps
    distance_map warped;        // likewise for W; only gradient descent has it
} level_maps;

typedef struct {
    level_maps levels[LEVELS];
    void *scratch; // the variant's own
} pyramid;

typedef struct {
    bool gauss_newton;
    // Makes `smaller` from `larger`, with halved_pixel.
    void (*halve)(const sl_call *call, distance_map larger, distance_map smaller);
    void (*transform)(const sl_call *call, distance_map map, void *scratch);
    // Adds to the sums, which start at zero.
    void (*measure)(const sl_call *call, const level_maps *images, placement where, void *scratch,
                    double *sums);
} register_method;

// The signed map of FIXED or MOVING at a level, as yet without memory.
distance_map register_map(const sl_call *call, int buffer, int depth);
size_t register_workspace(const sl_call *call, const register_method *method, size_t scratch_bytes);
// A variant's `traffic`, if each iteration goes over whole images.
double register_traffic(const sl_call *call, const register_method *method);
// Iterates from the start, coarse to fine, and records each level's result and the energy's trace.
pose register_search(const sl_call *call, const register_method *method);

#ifdef __cplusplus
}
#endif
#endif
