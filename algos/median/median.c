// The 3 x 3 median of an 8-bit image, channel by channel, with the border copied. The check is exact.
#include "median.h"

#include "speedlab_image.h"

#include <string.h>

static bool declare(sl_problem *problem) {
    median_settings *settings = problem->settings;
    settings->channels = 1;
    if (problem->input_count) {
        const sl_image *image = sl_image_load(problem);
        if (!image)
            return false;
        settings->channels = image->channels;
    }
    int64_t rows = problem->height, columns = settings->columns = problem->width * settings->channels;
    problem->buffers[IMAGE] =
        (sl_buffer){"the image", SL_INPUT, SL_UINT8, rows, columns, SL_BY_ROWS, .halo = 1};
    problem->buffers[FILTERED] = (sl_buffer){"the median", SL_OUTPUT, SL_UINT8, rows, columns, SL_BY_ROWS};
    problem->buffers[EXPECTED] = (sl_buffer){"expected", SL_REFERENCE, SL_UINT8, rows, columns};
    problem->bytes = 2.0 * (double)rows * (double)columns;
    return true;
}

// Noise puts the window in every order, which a smooth picture does not.
static void fill(sl_problem *problem) {
    const sl_image *image = problem->loaded;
    if (!image) {
        sl_fill_uniform(problem, IMAGE, 0, 256);
        return;
    }
    uint8_t *to = problem->buffers[IMAGE].data;
    for (int64_t i = 0; i < image->width * image->height; i++)
        for (int channel = 0; channel < image->channels; channel++)
            *to++ = sl_to_byte(sl_image_level(image, i, channel));
}

// By counting, where every variant sorts: the median is the highest level that five of the nine reach, and is
// found bit by bit.
static void count_row(const uint8_t *restrict row, uint8_t *restrict out, int64_t columns, int64_t gap) {
    for (int64_t x = gap; x < columns - gap; x++)
        out[x] = 0;
    for (uint8_t bit = 128; bit > 0; bit /= 2)
        for (int64_t x = gap; x < columns - gap; x++) {
            uint8_t level = out[x] | bit, reaching = 0;
            for (int64_t down = -1; down <= 1; down++)
                for (int64_t across = -1; across <= 1; across++)
                    reaching += row[x + down * columns + across * gap] >= level;
            out[x] = reaching >= 5 ? level : out[x];
        }
}

static void count_rows(void *context, int64_t begin, int64_t end) {
    const sl_problem *problem = context;
    const median_settings *settings = problem->settings;
    for (int64_t y = begin; y < end; y++) {
        const uint8_t *row = (const uint8_t *)problem->buffers[IMAGE].data + y * settings->columns;
        uint8_t *out = (uint8_t *)problem->buffers[EXPECTED].data + y * settings->columns;
        memcpy(out, row, (size_t)settings->columns);
        if (y > 0 && y < problem->height - 1)
            count_row(row, out, settings->columns, settings->channels);
    }
}

static void reference(sl_problem *problem) {
    sl_parallel_for(problem->height, 16 * problem->buffers[IMAGE].columns, count_rows, problem);
}

static bool check(sl_problem *problem) {
    return sl_check_against(problem, FILTERED, EXPECTED, 0, 0);
}

static sl_image image_in(const sl_problem *problem, int buffer) {
    const median_settings *settings = problem->settings;
    return (sl_image){problem->width, problem->height, settings->channels, SL_UINT8,
                      problem->buffers[buffer].data};
}

static void illustrate(sl_problem *problem) {
    if (!problem->loaded)
        return;
    sl_image before = image_in(problem, IMAGE), after = image_in(problem, FILTERED);
    sl_picture(problem, "image", "The image", &before);
    sl_picture(problem, "median", "Its median", &after);
}

static bool save(sl_problem *problem, const char *path) {
    sl_image image = image_in(problem, FILTERED);
    return sl_image_write(problem, path, &image);
}

SL_ALGORITHM(.summary = "The 3 x 3 median of an 8-bit image",
             .size_help = "N for N x N pixels, or WIDTHxHEIGHT", .dimensions = 2, .sizes = "256,1024,4096",
             .awkward = "sizes=1,2,3,1x9,2x7,9x2,16x1,16x3,67x5,257x131,1040x43",
             .settings_size = sizeof(median_settings), .single_pass = true, .min_inputs = 1, .max_inputs = 1,
             .inputs_help = "one image", .declare = declare, .fill = fill, .reference = reference,
             .check = check, .illustrate = illustrate, .save = save, .endings = SL_IMAGE_ENDINGS);
