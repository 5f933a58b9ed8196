// The counts as bars: a band for each channel, in its colour, with the darkest level on the left.
#include "histogram.h"
#include "speedlab_image.h"

#include <string.h>

enum { WIDTH = 2 * LEVELS, HEIGHT = 360, GAP = 6 };

static const uint8_t *colour_of(int channel, int channels) {
    static const uint8_t grey[3] = {70, 70, 70}, alpha[3] = {160, 160, 160};
    static const uint8_t primaries[][3] = {{200, 50, 40}, {40, 150, 70}, {40, 90, 200}};
    if (sl_has_alpha(channels) && channel == channels - 1)
        return alpha;
    return channels < 3 ? grey : primaries[channel];
}

// A band's fullest bin reaches its top, and no bin that holds anything is left blank.
static void draw_band(uint8_t *band, int height, const uint32_t *counts, int bins, const uint8_t *colour) {
    int64_t fullest = 1;
    for (int bin = 0; bin < bins; bin++)
        fullest = sl_max(fullest, counts[bin]);
    for (int x = 0; x < WIDTH; x++) {
        int64_t bar = sl_divide_up((int64_t)counts[x * bins / WIDTH] * (height - GAP), fullest);
        for (int64_t y = height - bar; y < height; y++)
            memcpy(band + 3 * (y * WIDTH + x), colour, 3);
    }
}

// The pixels are NULL if there was no memory.
static sl_image draw(sl_problem *problem) {
    const histogram_shape *shape = problem->settings;
    const uint32_t *counts = problem->buffers[COUNTS].data;
    uint8_t *rgb = sl_keep(problem, (size_t)WIDTH * HEIGHT, 3);
    if (!rgb)
        return (sl_image){0};
    memset(rgb, 255, (size_t)WIDTH * HEIGHT * 3);
    int height = HEIGHT / shape->channels;
    for (int channel = 0; channel < shape->channels; channel++)
        draw_band(rgb + (size_t)channel * height * WIDTH * 3, height, counts + (size_t)channel * shape->bins,
                  shape->bins, colour_of(channel, shape->channels));
    return (sl_image){WIDTH, HEIGHT, 3, SL_UINT8, rgb};
}

void histogram_illustrate(sl_problem *problem) {
    if (problem->loaded)
        sl_picture(problem, "image", "The image", problem->loaded);
    sl_image bars = draw(problem);
    if (bars.pixels)
        sl_picture(problem, "counts", "The counts, from level 0 to 255", &bars);
}

bool histogram_save(sl_problem *problem, const char *path) {
    const sl_buffer *counts = &problem->buffers[COUNTS];
    sl_image image = sl_image_keeps_values(path)
                         ? (sl_image){counts->columns, counts->rows, 1, counts->type, counts->data}
                         : draw(problem);
    return image.pixels && sl_image_write(problem, path, &image);
}
