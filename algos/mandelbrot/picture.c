// The counts as a picture: the set in black, and around it colours that follow the logarithm of the count.
#include "mandelbrot.h"
#include "speedlab_image.h"

#include <stdlib.h>

enum { REPORT_SIDE = 1024, DETAIL_SIDE = 256 };
// In the narrow valley between the two largest parts of the set, where orbits take longest to escape.
static const mandelbrot_point DETAIL_CENTRE = {-0.75f, -0.12f};

// Every `skip`-th pixel each way, from a corner on.
typedef struct {
    int64_t left, top, width, height, skip;
} cutting;

static cutting whole_picture(const sl_problem *problem, int64_t skip) {
    return (cutting){0, 0, sl_divide_up(problem->width, skip), sl_divide_up(problem->height, skip), skip};
}

static void colour(int32_t count, int32_t max_iterations, uint8_t *rgb) {
    static const double stops[][3] = {
        {8, 16, 64}, {32, 96, 192}, {224, 240, 255}, {255, 176, 32}, {128, 32, 0}};
    if (count >= max_iterations)
        return;
    double place = 4 * log(count) / log(max_iterations);
    int stop = (int)place;
    for (int i = 0; i < 3; i++)
        rgb[i] = sl_to_byte(stops[stop][i] + (place - stop) * (stops[stop + 1][i] - stops[stop][i]));
}

// The caller frees the pixels, which are NULL if there was no memory.
static sl_image paint(sl_problem *problem, cutting part) {
    const int32_t *counts =
        (const int32_t *)problem->buffers[COUNTS].data + part.top * problem->width + part.left;
    int32_t max_iterations = ((const mandelbrot_view *)problem->settings)->max_iterations;
    int64_t width = part.width, height = part.height;
    uint8_t *rgb = calloc((size_t)(width * height), 3);
    if (!rgb)
        sl_cannot(problem, "no memory for the picture; use a smaller size");
    for (int64_t row = 0; rgb && row < height; row++)
        for (int64_t column = 0; column < width; column++)
            colour(counts[(row * problem->width + column) * part.skip], max_iterations,
                   rgb + 3 * (row * width + column));
    return (sl_image){width, height, 3, SL_UINT8, rgb};
}

static void show(sl_problem *problem, cutting part, const char *name, const char *caption) {
    sl_image image = paint(problem, part);
    if (image.pixels)
        sl_picture(problem, name, caption, &image);
    free((void *)image.pixels);
}

void mandelbrot_illustrate(sl_problem *problem) {
    int64_t skip = sl_divide_up(sl_max(problem->width, problem->height), REPORT_SIDE);
    show(problem, whole_picture(problem, skip), "set", "Escape counts; black points took every step");
    if (sl_min(problem->width, problem->height) < REPORT_SIDE)
        return;
    const mandelbrot_view *view = problem->settings;
    int64_t column = (int64_t)((DETAIL_CENTRE.x - MANDELBROT_LEFT) / view->x_step);
    int64_t row = (int64_t)((DETAIL_CENTRE.y - MANDELBROT_TOP) / view->y_step);
    show(problem, (cutting){column - DETAIL_SIDE / 2, row - DETAIL_SIDE / 2, DETAIL_SIDE, DETAIL_SIDE, 1},
         "detail", "A detail near −0.75 − 0.12i, pixel for pixel");
}

bool mandelbrot_save(sl_problem *problem, const char *path) {
    if (sl_image_keeps_values(path))
        return sl_save_image(problem, path);
    sl_image image = paint(problem, whole_picture(problem, 1));
    bool saved = image.pixels && sl_image_write(problem, path, &image);
    free((void *)image.pixels);
    return saved;
}
