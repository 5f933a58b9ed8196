// Judges a transform: against the true one for generated shapes, and by the overlap for users' files. The
// energy is computed here too, by its definition, so that it means the same for every variant.
#include "../common/distance/masks.h"
#include "problem.h"

typedef struct {
    double overlap; // intersection over union, where S has pixels to compare
    double in_view; // the share of D's shape that lies there
    double energy, map_difference;
} fit;

static fit compare_maps(const aligned_maps *maps, double delta) {
    distance_map fixed = maps->fixed, warped = maps->warped;
    double both = 0, either = 0, area = 0, seen = 0, energy = 0, largest = 0;
    for (int64_t pixel = 0; pixel < pixels_of(fixed); pixel++) {
        area += fixed.mask[pixel];
        if (!maps->in_view[pixel])
            continue;
        seen += fixed.mask[pixel];
        both += fixed.mask[pixel] & warped.mask[pixel];
        either += fixed.mask[pixel] | warped.mask[pixel];
        double d = distance_at(fixed, pixel), w = distance_at(warped, pixel);
        energy += fabs(d) <= delta || fabs(w) <= delta ? (d - w) * (d - w) : 0;
        largest = fmax(largest, fabs(d - w));
    }
    return (fit){both / fmax(either, 1), seen / area, energy, largest};
}

static bool check_overlap(sl_problem *problem, fit found) {
    double least = sl_param_number(problem, "min_overlap");
    sl_set_error(problem, 1 - found.overlap);
    if (found.in_view < 0.5)
        return sl_wrong(problem,
                        "no fit found: the best transform leaves most of the first shape outside the "
                        "second image; check that both files show the same shape");
    return found.overlap >= least ||
           sl_wrong(problem,
                    "no fit found: the aligned shapes overlap by only %.3f, and `min_overlap` is %g; check "
                    "`threshold` and `invert`, or lower `min_overlap` for shapes that differ or are thin",
                    found.overlap, least);
}

static bool check_against_truth(sl_problem *problem, pose a, double energy) {
    double side = shorter_side(problem), worst = 0;
    for (int degrees = 0; degrees < 360; degrees++) {
        double angle = degrees * M_PI / 180, radius = side * shape_radius(angle);
        point edge = {radius * cos(angle), register_mirror(problem).y * radius * sin(angle)};
        point got = apply_pose(a, edge), wanted = apply_pose(register_true_pose(problem), edge);
        worst = fmax(worst, hypot(got.x - wanted.x, got.y - wanted.y));
    }
    sl_set_error(problem, worst);
    // Only a tolerance that can have ended the search excuses anything. Gauss-Newton goes by an estimate of
    // the energy, which lacks the noise of W's pixels and so is lower.
    bool stops_early = energy < 4 * sl_param_number(problem, "tolerance");
    double allowed = stops_early ? fmax(1, side / 100) : 1;
    return worst <= allowed ||
           sl_wrong(
               problem,
               "no fit found: the shape's edge is %.2f pixels from its true place, and %g is allowed; %s",
               worst, allowed, stops_early ? "lower `tolerance`" : "raise `max_iterations`");
}

bool register_check(sl_problem *problem) {
    pose a = *(const pose *)problem->buffers[POSE].data;
    if (!isfinite(a.theta) || !isfinite(a.scale) || !isfinite(a.tx) || !isfinite(a.ty) || a.scale <= 0)
        return sl_wrong(
            problem,
            "no fit found: theta %g, scale %g, shift (%g, %g) is no transform (or was never written)",
            a.theta, a.scale, a.tx, a.ty);
    aligned_maps maps;
    if (!register_align_maps(problem, a, &maps))
        return false;
    fit found = compare_maps(&maps, sl_param_number(problem, "delta"));
    register_free_maps(&maps);
    sl_set_outcome(problem, "theta", remainder(a.theta, 2 * M_PI));
    sl_set_outcome(problem, "scale", a.scale);
    sl_set_outcome(problem, "tx", a.tx);
    sl_set_outcome(problem, "ty", a.ty);
    sl_set_outcome(problem, "energy", found.energy);
    sl_set_outcome(problem, "overlap", found.overlap);
    sl_set_outcome(problem, "map_difference", found.map_difference);
    return problem->input_count ? check_overlap(problem, found)
                                : check_against_truth(problem, a, found.energy);
}
