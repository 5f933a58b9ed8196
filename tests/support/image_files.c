// For tests that call the image reader and writer themselves.
#include "support/image_files.h"

#include "support/pictures.h"

sl_problem *image_problem;

int make_image_problem(__attribute__((unused)) void **state) {
    static const sl_algorithm files = {.name = "files"};
    image_problem = sl_problem_new(&files, &(sl_case){0});
    return 0;
}

int free_image_problem(__attribute__((unused)) void **state) {
    sl_problem_free(image_problem);
    return 0;
}

sl_image read_image(const char *path) {
    need_images();
    sl_image image = {0};
    if (!sl_image_read(image_problem, path, &image))
        fail_msg("%s", image_problem->state->error.text);
    return image;
}

void expect_levels(const char *path, int64_t width, int channels, const double *levels, size_t count) {
    sl_image image = read_image(path);
    assert_int_equal(image.width, width);
    assert_int_equal(image.channels, channels);
    assert_int_equal(image.width * image.height * channels, count);
    for (int i = 0; i < (int)count; i++)
        expect_within(sl_image_level(&image, i / channels, i % channels), levels[i], 0.004);
}

sl_image write_sample_image(const char *path, int channels) {
    need_images();
    static uint8_t levels[SAMPLE_WIDTH * SAMPLE_HEIGHT * 4];
    for (int i = 0; i < SAMPLE_WIDTH * SAMPLE_HEIGHT * channels; i++) {
        int x = i / channels % SAMPLE_WIDTH, y = i / channels / SAMPLE_WIDTH, channel = i % channels;
        bool is_alpha = sl_has_alpha(channels) && channel == channels - 1;
        levels[i] = (uint8_t)(is_alpha ? x * y : (x < 16 && y < 16 ? 180 : 10) + 9 * channel + (x + y) / 2);
    }
    sl_image image = {SAMPLE_WIDTH, SAMPLE_HEIGHT, channels, SL_UINT8, levels};
    if (!sl_image_write(image_problem, path, &image))
        fail_msg("%s", image_problem->state->error.text);
    return image;
}
