// The signed maps of D and of S warped onto it, by the plain transform, for the check and the pictures.
#include "../common/distance/plain_transform.h"
#include "problem.h"

double register_check_bytes(extent fixed) {
    return 10.0 * fixed.width * fixed.height + plain_transform_bytes(fixed.width, fixed.height);
}

// Beyond S's edges, W repeats the edge, so that they make no boundary.
static void draw_warped(distance_map fixed, distance_map moving, pose a, uint8_t *warped, uint8_t *in_view) {
    double half_width = (moving.width - 1) / 2.0, half_height = (moving.height - 1) / 2.0;
    for (int y = 0; y < fixed.height; y++)
        for (int x = 0; x < fixed.width; x++) {
            point p = apply_pose(a, from_centre(fixed, x, y));
            point within = {fmax(-half_width, fmin(p.x, half_width)),
                            fmax(-half_height, fmin(p.y, half_height))};
            *warped++ = moving.mask[pixel_near(moving, within)];
            *in_view++ = pixel_near(moving, p) >= 0;
        }
}

bool register_align_maps(sl_problem *problem, pose a, aligned_maps *maps) {
    distance_map fixed = shape_of(problem, FIXED), warped = fixed;
    size_t pixels = (size_t)pixels_of(fixed);
    int32_t *squares = calloc(pixels, 2 * sizeof *squares + 2);
    if (!squares) {
        sl_cannot(problem, "no memory to check the fit; use smaller images");
        return false;
    }
    uint8_t *masks = (uint8_t *)(squares + 2 * pixels);
    fixed.squares = squares;
    warped.squares = squares + pixels;
    warped.mask = masks;
    draw_warped(fixed, shape_of(problem, MOVING), a, masks, masks + pixels);
    *maps = (aligned_maps){fixed, warped, masks + pixels};
    if (plain_transform(problem, fixed) && plain_transform(problem, warped))
        return true;
    register_free_maps(maps);
    return false;
}

void register_free_maps(aligned_maps *maps) {
    free(maps->fixed.squares);
}
