// Images are written whole or not at all, under any name, and read back as they were.
#include "support/image_files.h"
#include "support/pictures.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(what_is_written_is_read_back) {
    for (int channels = 1; channels <= 4; channels++)
        for (const char *const *path = WORDS("a.png", "a.TIF", "a.bmp", "a.ppm", "a.pgm", "a.jpeg"); *path;
             path++) {
            sl_image written = write_sample_image(*path, channels), read = read_image(*path);
            assert_true(read.width == SAMPLE_WIDTH && read.height == SAMPLE_HEIGHT);
            assert_int_equal(sl_has_alpha(read.channels),
                             sl_has_alpha(channels) && sl_in_list(*path, "a.png,a.tif"));
            assert_int_equal(read.channels >= 3, channels >= 3 && !sl_same(*path, "a.pgm"));
            for (int i = 0; i < SAMPLE_WIDTH * SAMPLE_HEIGHT; i++)
                expect_within(sl_image_grey(&read, i, 255), sl_image_grey(&written, i, 255),
                              (sl_same(*path, "a.jpeg") ? 12 : 0.51));
        }
}

TEST(csv_has_exact_values_and_pictures_are_clamped) {
    need_images();
    sl_image image = {2, 2, 1, SL_FLOAT64, (double[]){-1.5, 0.1, 2.5, 1e6}};
    assert_true(sl_image_write(image_problem, "a.csv", &image) &&
                sl_image_write(image_problem, "a.png", &image));
    assert_string_equal(read_text("a.csv"), "-1.5,0.10000000000000001\n2.5,1000000\n");
    EXPECT_LEVELS("a.png", 2, 1, 0, 0, 3, 255);
}

TEST(a_name_is_only_a_name) {
    for (const char *const *path = WORDS("@a.png", "a[0].png", "-x.png", "txt:a.png", "%d.png", "|a.png",
                                         "a*.png", "sníh a led.png");
         *path; path++) {
        write_sample_image(*path, 1);
        assert_true(sl_exists(*path));
        assert_int_equal(read_image(*path).width, SAMPLE_WIDTH);
    }
    assert_int_equal(rename("@a.png", "really-a-png.jpg"), 0);
    assert_int_equal(read_image("really-a-png.jpg").height, SAMPLE_HEIGHT);
}

TEST(a_write_that_fails_harms_nothing) {
    need_images();
    write_text("old.jpg", "precious");
    static const uint8_t too_wide_for_jpeg[70000];
    sl_image image = {sizeof too_wide_for_jpeg, 1, 1, SL_UINT8, too_wide_for_jpeg};
    assert_false(sl_image_write(image_problem, "old.jpg", &image));
    assert_string_equal(read_text("old.jpg"), "precious");
    assert_false(sl_image_write(image_problem, "new.svg", &image));
    expect_contains(image_problem->state->error.text, "png,jpg");
    assert_false(sl_image_write(image_problem, "nowhere/new.png", &image));
    assert_int_equal(unlink("old.jpg"), 0);
    assert_int_equal(mkdir("taken.png", 0700), 0);
    assert_false(sl_image_write(image_problem, "taken.png", &image));
    assert_int_equal(rmdir("taken.png"), 0);
    glob_t left;
    assert_int_equal(glob("{*,.[!.]*}", GLOB_BRACE, NULL, &left), GLOB_NOMATCH);
}

TEST(a_large_picture_is_shrunk_for_the_report) {
    need_images();
    static uint8_t stripes[6][1024];
    for (int i = 0; i < 6 * 1024; i += 2)
        stripes[i / 1024][i % 1024] = 200;
    SL_LOCAL_POOL(pool);
    sl_round round = {0};
    image_problem->state->pictures =
        (__typeof__(image_problem->state->pictures)){"run/pictures/7-", pool, &round};
    sl_picture(image_problem, "stripes", "Stripes", &(sl_image){1024, 6, 1, SL_UINT8, stripes});
    assert_string_equal(round.pictures.at[0].file, "pictures/7-stripes.png");
    assert_string_equal(round.pictures.at[0].caption, "Stripes");
    sl_image small = read_image("run/pictures/7-stripes.png");
    assert_true(small.width == 512 && small.height == 3);
    expect_within(sl_image_level(&small, 700, 0), 100, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(what_is_written_is_read_back),
        IN_SCRATCH(csv_has_exact_values_and_pictures_are_clamped),
        IN_SCRATCH(a_name_is_only_a_name),
        IN_SCRATCH(a_write_that_fails_harms_nothing),
        IN_SCRATCH(a_large_picture_is_shrunk_for_the_report),
    };
    return cmocka_run_group_tests(tests, make_image_problem, free_image_problem);
}
