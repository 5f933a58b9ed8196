// How many of an image's 8-bit values fall into each bin, channel by channel. The check is exact.
#include "histogram.h"

#include "../common/other_data.h"
#include "speedlab_image.h"

#include <string.h>

static double pixels_of(const sl_problem *problem) {
    return (double)problem->width * (problem->dimensions > 1 ? (double)problem->height : 1);
}

static bool declare(sl_problem *problem) {
    if (problem->input_count && !sl_image_load_as(problem, SL_UINT8))
        return false;
    if (pixels_of(problem) > UINT32_MAX)
        return sl_refuse(problem, "a count has 32 bits, too few for %.0f pixels; use a size up to 4294967295",
                         pixels_of(problem));
    const sl_image *image = problem->loaded;
    histogram_shape shape = {image ? image->channels : (int)sl_param_integer(problem, "channels"),
                             (int)sl_param_integer(problem, "bins")};
    *(histogram_shape *)problem->settings = shape;
    int64_t pixels = (int64_t)pixels_of(problem);
    problem->buffers[PIXELS] = (sl_buffer){"pixels", SL_INPUT, SL_UINT8, pixels, shape.channels, SL_BY_ROWS};
    problem->buffers[COUNTS] =
        (sl_buffer){"counts", SL_OUTPUT, SL_UINT32, shape.channels, shape.bins, SL_SUMMED};
    problem->buffers[EXPECTED] =
        (sl_buffer){"expected counts", SL_REFERENCE, SL_UINT32, shape.channels, shape.bins};
    problem->bytes = (double)pixels * shape.channels;
    return true;
}

typedef struct {
    uint8_t *values;
    uint8_t level[LEVELS]; // that takes the place of each
} mapping;

static void map_levels(void *context, int64_t begin, int64_t end) {
    const mapping *map = context;
    for (int64_t i = begin; i < end; i++)
        map->values[i] = map->level[map->values[i]];
}

enum { USUAL_COMMONEST = 16 };

// Skewed values are even ones to the eighth power, which puts half of them on one level. Other data have
// another.
static void fill(sl_problem *problem) {
    if (problem->loaded) {
        const sl_image *image = problem->loaded;
        uint8_t *to = problem->buffers[PIXELS].data;
        for (int64_t pixel = 0; pixel < image->width * image->height; pixel++)
            for (int channel = 0; channel < image->channels; channel++)
                *to++ = sl_to_byte(sl_image_level(image, pixel, channel));
        return;
    }
    sl_fill_uniform(problem, PIXELS, 0, LEVELS);
    if (sl_param_is(problem, "values", "even"))
        return;
    mapping map = {problem->buffers[PIXELS].data};
    double spread = sl_param_is(problem, "values", "skewed") ? LEVELS : 0;
    int commonest = USUAL_COMMONEST;
    if (has_other_data(problem))
        commonest += 1 + (int)((LEVELS - 1) * other_choice(problem, 0));
    for (int level = 0; level < LEVELS; level++)
        map.level[level] = (uint8_t)(commonest + (int)(spread * pow((level + 0.5) / LEVELS, 8)));
    sl_parallel_for(sl_count(&problem->buffers[PIXELS]), 1, map_levels, &map);
}

// Counts each level, and then finds its bin among the bins' edges, where the variants multiply.
static void count_pixels(void *context, int64_t begin, int64_t end) {
    const sl_problem *problem = context;
    const histogram_shape *shape = problem->settings;
    const uint8_t *pixels = problem->buffers[PIXELS].data;
    uint32_t *expected = problem->buffers[EXPECTED].data;
    for (int channel = 0; channel < shape->channels; channel++) {
        uint32_t of_level[LEVELS] = {0};
        for (int64_t i = begin; i < end; i++)
            of_level[pixels[i * shape->channels + channel]]++;
        for (int level = 0, bin = 0; level < LEVELS; level++) {
            while (level >= (bin + 1.0) * LEVELS / shape->bins)
                bin++;
            __atomic_fetch_add(&expected[channel * shape->bins + bin], of_level[level], __ATOMIC_RELAXED);
        }
    }
}

static void reference(sl_problem *problem) {
    const sl_buffer *expected = &problem->buffers[EXPECTED], *pixels = &problem->buffers[PIXELS];
    memset(expected->data, 0, (size_t)sl_count(expected) * sizeof(uint32_t));
    sl_parallel_for(pixels->rows, pixels->columns, count_pixels, problem);
}

static const sl_param params[] = {
    {"values", SL_CHOICE, "even", "of generated pixels: all levels alike, half on one level, or all on one",
     0, 0, "even,skewed,flat"},
    {"channels", SL_INTEGER, "1", "of generated pixels; each gets counts of its own", 1, MOST_CHANNELS},
    {"bins", SL_INTEGER, "256", "the equal ranges into which the 256 levels divide", 1, LEVELS},
    {0}};

SL_ALGORITHM(.summary = "The histogram of 8-bit values, or of each channel of an image",
             .size_help = "N pixels, or WIDTHxHEIGHT", .dimensions = 2, .sizes = "65536,16777216",
             .awkward = "sizes=1,17,1031x67 channels=1:4:1; sizes=300007 values=skewed,flat channels=1,3; "
                        "sizes=4099 bins=1,7,255 channels=3",
             .params = params, .settings_size = sizeof(histogram_shape), .single_pass = true, .min_inputs = 1,
             .max_inputs = 1, .inputs_help = "one image", .declare = declare, .fill = fill,
             .reference = reference, .check = sl_check_exactly, .illustrate = histogram_illustrate,
             .save = histogram_save, .endings = SL_IMAGE_ENDINGS);
