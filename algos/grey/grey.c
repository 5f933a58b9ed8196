// RGBA to 8-bit grey with the weights of ITU-R BT.601. It is all integers, so the check is exact.
#include "grey.h"

#include "speedlab_image.h"

static bool declare(sl_problem *problem) {
    if (problem->input_count && !sl_image_load_as(problem, SL_UINT8))
        return false;
    int64_t rows = problem->height, columns = problem->width;
    problem->buffers[RGBA] = (sl_buffer){"RGBA", SL_INPUT, SL_UINT8, rows, 4 * columns, SL_BY_ROWS};
    problem->buffers[GREY] = (sl_buffer){"grey", SL_OUTPUT, SL_UINT8, rows, columns, SL_BY_ROWS};
    problem->buffers[EXPECTED] = (sl_buffer){"expected", SL_REFERENCE, SL_UINT8, rows, columns};
    problem->bytes = 5.0 * (double)rows * (double)columns;
    return true;
}

static void fill(sl_problem *problem) {
    sl_fill_image(problem, RGBA);
}

// The weighted sum is exact in a double, and its thousandth is either a half exactly or well away from one.
static void weigh_in_double(const sl_problem *problem, int64_t begin, int64_t end) {
    const uint8_t *rgba = problem->buffers[RGBA].data;
    uint8_t *expected = problem->buffers[EXPECTED].data;
    for (int64_t i = begin * problem->width; i < end * problem->width; i++)
        expected[i] =
            sl_to_byte((299.0 * rgba[4 * i] + 587.0 * rgba[4 * i + 1] + 114.0 * rgba[4 * i + 2]) / 1000);
}

static bool check(sl_problem *problem) {
    return sl_check_against(problem, GREY, EXPECTED, sl_get_outcome(problem, GREY_SLACK) == 1 ? 1 : 0, 0);
}

// What was transparent stays so.
static bool save(sl_problem *problem, const char *path) {
    const sl_image *source = problem->loaded;
    if (!source || !sl_has_alpha(source->channels))
        return sl_save_image(problem, path);
    const uint8_t *rgba = problem->buffers[RGBA].data, *grey = problem->buffers[GREY].data;
    uint8_t *pairs = sl_keep(problem, (size_t)(source->width * source->height), 2);
    for (int64_t i = 0; pairs && i < source->width * source->height; i++) {
        pairs[2 * i] = grey[i];
        pairs[2 * i + 1] = rgba[4 * i + 3];
    }
    return pairs &&
           sl_image_write(problem, path, &(sl_image){source->width, source->height, 2, SL_UINT8, pairs});
}

static const sl_outcome outcomes[] = {
    {GREY_SLACK, "1 for a library that rounds in its own way, and may be off by a level"}, {0}};

SL_ALGORITHM(.aliases = "gray", .summary = "RGBA to 8-bit grey, (299 R + 587 G + 114 B + 500) / 1000",
             .size_help = "N for N x N pixels, or WIDTHxHEIGHT", .dimensions = 2, .sizes = "256,1024,4096",
             .awkward = "sizes=1,2,15x1,1x67,257x131,640x480,1x600011", .outcomes = outcomes,
             .single_pass = true, .min_inputs = 1, .max_inputs = 1, .inputs_help = "one image",
             .declare = declare, .fill = fill, .reference_rows = weigh_in_double, .check = check,
             .illustrate = sl_show_images, .save = save, .endings = SL_IMAGE_ENDINGS,
             .needs_all_flops = true);
