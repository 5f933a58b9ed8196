// The report's pictures of the two shapes and their maps, and the aligned image that `apply` writes.
#include "problem.h"

#include <stdio.h>
#include <string.h>

// Orange and blue add up to white, and can be told apart with any kind of colour vision.
static void overlay(const sl_problem *problem, pose a, uint8_t *rgb) {
    static const uint8_t colours[2][2][3] = {{{0, 0, 0}, {0, 115, 255}}, {{255, 140, 0}, {255, 255, 255}}};
    distance_map fixed = shape_of(problem, FIXED), moving = shape_of(problem, MOVING);
    for (int y = 0; y < fixed.height; y++)
        for (int x = 0; x < fixed.width; x++, rgb += 3) {
            int64_t source = pixel_near(moving, apply_pose(a, from_centre(fixed, x, y)));
            memcpy(rgb, colours[fixed.mask[(int64_t)y * fixed.width + x]][source >= 0 && moving.mask[source]],
                   3);
        }
}

static void show_level(sl_problem *problem, int depth, uint8_t *rgb) {
    level_outcomes names = outcomes_at(depth);
    pose a = {sl_get_outcome(problem, names.theta), sl_get_outcome(problem, names.scale),
              sl_get_outcome(problem, names.tx), sl_get_outcome(problem, names.ty)};
    if (isnan(a.theta))
        return;
    char caption[200];
    snprintf(caption, sizeof caption,
             "After the images %d times smaller: angle %.4f, scale %.4f, shift (%.2f, %.2f)", 1 << depth,
             a.theta, a.scale, a.tx, a.ty);
    overlay(problem, a, rgb);
    sl_picture(problem, depth == 1 ? "half" : "quarter", caption,
               &(sl_image){problem->width, problem->height, 3, SL_UINT8, rgb});
}

// From white at 0 to the colour at 1.
static void tint(uint8_t *rgb, const uint8_t *colour, double strength) {
    for (int i = 0; i < 3; i++)
        rgb[i] = sl_to_byte(255 - fmin(strength, 1) * (255 - colour[i]));
}

// In bands of equal width, as on a map of heights: orange within the shape, and blue around it.
static void show_map(sl_problem *problem, distance_map map, const char *name, const char *of, uint8_t *rgb) {
    static const uint8_t colours[2][3] = {{0, 60, 150}, {200, 90, 0}};
    static const double bands[2] = {20, 6};
    double band = ceil((double)sl_max(map.width, map.height) / 32);
    for (int64_t pixel = 0; pixel < pixels_of(map); pixel++) {
        int inside = map.mask[pixel];
        tint(rgb + 3 * pixel, colours[inside],
             (floor(fabs(distance_at(map, pixel)) / band) + 1) / bands[inside]);
    }
    char caption[200];
    snprintf(caption, sizeof caption, "The signed distance map of %s, in bands of %g pixels", of, band);
    sl_picture(problem, name, caption, &(sl_image){map.width, map.height, 3, SL_UINT8, rgb});
}

static void show_difference(sl_problem *problem, const aligned_maps *maps, uint8_t *rgb) {
    static const uint8_t red[3] = {170, 0, 30}, grey[3] = {190, 190, 190};
    enum { SHADES = 6 };
    double largest = sl_get_outcome(problem, "map_difference");
    for (int64_t pixel = 0; pixel < pixels_of(maps->fixed); pixel++) {
        double difference = fabs(distance_at(maps->fixed, pixel) - distance_at(maps->warped, pixel));
        if (maps->in_view[pixel])
            tint(rgb + 3 * pixel, red, largest > 0 ? round(SHADES * difference / largest) / SHADES : 0);
        else
            tint(rgb + 3 * pixel, grey, 1);
    }
    char caption[200];
    snprintf(caption, sizeof caption,
             "The maps' difference after registration, up to %.2f pixels in dark red; grey lies outside S",
             largest);
    sl_picture(problem, "map-difference", caption,
               &(sl_image){problem->width, problem->height, 3, SL_UINT8, rgb});
}

static void show_maps(sl_problem *problem, pose found, uint8_t *rgb) {
    aligned_maps maps;
    if (!register_align_maps(problem, (pose){0, 1, 0, 0}, &maps))
        return;
    show_map(problem, maps.fixed, "map-fixed", "D", rgb);
    show_map(problem, maps.warped, "map-moving", "S", rgb);
    register_free_maps(&maps);
    if (!register_align_maps(problem, found, &maps))
        return;
    show_map(problem, maps.warped, "map-registered", "S after registration", rgb);
    show_difference(problem, &maps, rgb);
    register_free_maps(&maps);
}

void register_illustrate(sl_problem *problem) {
    uint8_t *rgb = sl_keep(problem, (size_t)sl_count(&problem->buffers[FIXED]), 3);
    if (!rgb)
        return;
    sl_image picture = {problem->width, problem->height, 3, SL_UINT8, rgb};
    overlay(problem, (pose){0, 1, 0, 0}, rgb);
    sl_picture(problem, "before", "Before registration: D in orange, S in blue, both in white", &picture);
    for (int depth = LEVELS - 1; depth > 0; depth--)
        show_level(problem, depth, rgb);
    pose found = *(const pose *)problem->buffers[POSE].data;
    overlay(problem, found, rgb);
    sl_picture(problem, "after", "After registration", &picture);
    show_maps(problem, found, rgb);
}

// Bilinear, with plain background beyond the edges. Colours are weighted by their opacity, so that those of
// transparent pixels do not bleed.
static void resample(const shape_file *file, point p, float *pixel) {
    const sl_image *image = &file->image;
    bool has_alpha = sl_has_alpha(image->channels);
    int colours = image->channels - has_alpha;
    double u = p.x + (double)(image->width - 1) / 2, v = p.y + (double)(image->height - 1) / 2;
    double sums[3] = {0}, opacity = 0, background = file->dark ? 255 : 0;
    for (int corner = 0; corner < 4; corner++) {
        double x = floor(u) + (corner & 1), y = floor(v) + (corner >> 1);
        double weight = (1 - fabs(u - x)) * (1 - fabs(v - y));
        const float *source = NULL;
        if (x >= 0 && x < (double)image->width && y >= 0 && y < (double)image->height)
            source =
                (const float *)image->pixels + ((int64_t)y * image->width + (int64_t)x) * image->channels;
        weight *= source && has_alpha ? source[colours] / 255.0 : 1;
        opacity += weight;
        for (int i = 0; i < colours; i++)
            sums[i] += weight * (source ? source[i] : background);
    }
    for (int i = 0; i < colours; i++)
        pixel[i] = (float)(opacity > 0 ? sums[i] / opacity : background);
    if (has_alpha)
        pixel[colours] = (float)(255 * opacity);
}

bool register_save(sl_problem *problem, const char *path) {
    if (!problem->loaded)
        return sl_refuse(problem, "there is no image to align; name two files");
    const shape_file *file = (const shape_file *)problem->loaded + MOVING;
    distance_map fixed = shape_of(problem, FIXED);
    int channels = file->image.channels;
    float *pixels = sl_keep(problem, (size_t)pixels_of(fixed), (size_t)channels * sizeof *pixels);
    if (!pixels)
        return false;
    pose a = *(const pose *)problem->buffers[POSE].data;
    for (int y = 0; y < fixed.height; y++)
        for (int x = 0; x < fixed.width; x++)
            resample(file, apply_pose(a, from_centre(fixed, x, y)),
                     pixels + ((int64_t)y * fixed.width + x) * channels);
    return sl_image_write(problem, path,
                          &(sl_image){fixed.width, fixed.height, channels, SL_FLOAT32, pixels});
}
