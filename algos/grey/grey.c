// RGBA to 8-bit grey with the weights of ITU-R BT.601. It is all integers, so the check is exact.
#include "grey.h"

#include "speedlab_image.h"

static bool declare(sl_problem *problem) {
    if (problem->input_count && !sl_image_load(problem))
        return false;
    int64_t rows = problem->height, columns = problem->width;
    problem->buffers[RGBA] = (sl_buffer){"RGBA", SL_INPUT, SL_UINT8, rows, 4 * columns, SL_BY_ROWS};
    problem->buffers[GREY] = (sl_buffer){"grey", SL_OUTPUT, SL_UINT8, rows, columns, SL_BY_ROWS};
    problem->buffers[EXPECTED] = (sl_buffer){"expected", SL_REFERENCE, SL_UINT8, rows, columns};
    problem->bytes = 5.0 * (double)rows * (double)columns;
    return true;
}

static void fill(sl_problem *problem) {
    const sl_image *image = problem->loaded;
    if (!image) {
        sl_fill_uniform(problem, RGBA, 0, 256);
        return;
    }
    uint8_t *to = problem->buffers[RGBA].data;
    for (int64_t i = 0; i < image->width * image->height; i++) {
        for (int channel = 0; channel < 3; channel++)
            *to++ = sl_to_byte(sl_image_level(image, i, image->channels < 3 ? 0 : channel));
        *to++ =
            sl_has_alpha(image->channels) ? sl_to_byte(sl_image_level(image, i, image->channels - 1)) : 255;
    }
}

// The weighted sum is exact in a double, and its thousandth is either a half exactly or well away from one.
static void weigh_in_double(void *context, int64_t begin, int64_t end) {
    const sl_buffer *buffers = context;
    const uint8_t *rgba = buffers[RGBA].data;
    uint8_t *expected = buffers[EXPECTED].data;
    for (int64_t i = begin; i < end; i++)
        expected[i] =
            sl_to_byte((299.0 * rgba[4 * i] + 587.0 * rgba[4 * i + 1] + 114.0 * rgba[4 * i + 2]) / 1000);
}

static void reference(sl_problem *problem) {
    sl_parallel_for(sl_count(&problem->buffers[GREY]), 4, weigh_in_double, problem->buffers);
}

static bool check(sl_problem *problem) {
    return sl_check_against(problem, GREY, EXPECTED, sl_get_outcome(problem, GREY_SLACK) == 1 ? 1 : 0, 0);
}

static sl_image image_in(const sl_problem *problem, int buffer) {
    return (sl_image){problem->width, problem->height, buffer == RGBA ? 4 : 1, SL_UINT8,
                      problem->buffers[buffer].data};
}

// Generated pixels are noise, of which there is nothing to see.
static void illustrate(sl_problem *problem) {
    if (!problem->loaded)
        return;
    sl_image colour = image_in(problem, RGBA), grey = image_in(problem, GREY);
    sl_picture(problem, "colour", "The image", &colour);
    sl_picture(problem, "grey", "In grey", &grey);
}

// What was transparent stays so.
static bool save(sl_problem *problem, const char *path) {
    const sl_image *source = problem->loaded;
    sl_image image = image_in(problem, GREY);
    if (source && sl_has_alpha(source->channels)) {
        const uint8_t *rgba = problem->buffers[RGBA].data, *grey = image.pixels;
        uint8_t *pairs = sl_keep(problem, (size_t)(image.width * image.height), 2);
        if (!pairs)
            return false;
        for (int64_t i = 0; i < image.width * image.height; i++) {
            pairs[2 * i] = grey[i];
            pairs[2 * i + 1] = rgba[4 * i + 3];
        }
        image.channels = 2;
        image.pixels = pairs;
    }
    return sl_image_write(problem, path, &image);
}

static const sl_outcome outcomes[] = {
    {GREY_SLACK, "1 for a library that rounds in its own way, and may be off by a level"}, {0}};

SL_ALGORITHM(.aliases = "gray", .summary = "RGBA to 8-bit grey, (299 R + 587 G + 114 B + 500) / 1000",
             .size_help = "N for N x N pixels, or WIDTHxHEIGHT", .dimensions = 2, .sizes = "256,1024,4096",
             .awkward = "sizes=1,2,15x1,1x67,257x131,640x480", .outcomes = outcomes, .single_pass = true,
             .min_inputs = 1, .max_inputs = 1, .inputs_help = "one image", .declare = declare, .fill = fill,
             .reference = reference, .check = check, .illustrate = illustrate, .save = save,
             .endings = SL_IMAGE_ENDINGS);
