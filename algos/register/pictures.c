// The report's pictures of the two shapes, and the aligned image that `apply` writes.
#include "problem.h"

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

void register_illustrate(sl_problem *problem) {
    uint8_t *rgb = sl_keep(problem, (size_t)sl_count(&problem->buffers[FIXED]), 3);
    if (!rgb)
        return;
    sl_image picture = {problem->width, problem->height, 3, SL_UINT8, rgb};
    overlay(problem, (pose){0, 1, 0, 0}, rgb);
    sl_picture(problem, "before", "Before registration: D in orange, S in blue, both in white", &picture);
    overlay(problem, *(const pose *)problem->buffers[POSE].data, rgb);
    sl_picture(problem, "after", "After registration", &picture);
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
