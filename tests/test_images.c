// Image files as people save them are read right, and broken ones are refused with the cause.
#include "support/support.h"

#include "api/speedlab_image.h"
#include "worker/problem.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static sl_problem *problem;

typedef struct {
    uint8_t at[1 << 16];
    size_t length;
} bytes;

#define LITERAL(text) text, sizeof(text) - 1

static void append(bytes *file, const void *more, size_t length) {
    assert_true(file->length + length <= sizeof file->at);
    memcpy(file->at + file->length, more, length);
    file->length += length;
}

static void put(const char *path, const void *content, size_t length) {
    assert_true(sl_write_file(path, content, length, &(sl_error){0}));
}

static bytes get(const char *path) {
    bytes file = {0};
    size_t length = 0;
    SL_AUTO char *content = sl_read_file(path, sizeof file.at, &length, &(sl_error){0});
    append(&file, content ? content : "", length);
    return file;
}

static sl_image read_image(const char *path) {
    sl_image image = {0};
    if (!sl_image_read(problem, path, &image))
        fail_msg("%s", problem->state->trouble.text);
    return image;
}

static void expect_levels(const char *path, int64_t width, int channels, const double *levels, size_t count) {
    sl_image image = read_image(path);
    assert_int_equal(image.width, width);
    assert_int_equal(image.channels, channels);
    assert_int_equal(image.width * image.height * channels, count);
    for (int i = 0; i < (int)count; i++)
        assert_float_equal(sl_image_level(&image, i / channels, i % channels), levels[i], 0.004);
}
#define EXPECT_LEVELS(path, width, channels, ...)                                                            \
    expect_levels(path, width, channels, (double[]){__VA_ARGS__}, SL_LENGTH(((double[]){__VA_ARGS__})))

static void expect_refusal(const char *path, const char *cause) {
    assert_false(sl_image_read(problem, path, &(sl_image){0}));
    assert_int_equal(problem->state->trouble.status, SL_EXIT_BAD_INPUT);
    expect_contains(problem->state->trouble.text, path);
    expect_contains(problem->state->trouble.text, cause);
}

static void append_word(bytes *file, uint32_t word) {
    append(file, (uint8_t[]){word >> 24, word >> 16, word >> 8, word}, 4);
}

static void append_chunk(bytes *file, const char *kind, const void *content, size_t length) {
    append_word(file, (uint32_t)length);
    size_t start = file->length;
    append(file, kind, 4);
    append(file, content, length);
    uint32_t crc = ~0u;
    for (size_t bit = 8 * start; bit < 8 * file->length; bit++)
        crc = crc >> 1 ^ ((crc ^ file->at[bit / 8] >> bit % 8) & 1 ? 0xedb88320 : 0);
    append_word(file, ~crc);
}

// A PNG that no encoder has touched, with one row of data, stored as it is. Type 3 gets a palette of two.
static void put_png(const char *path, uint32_t width, uint32_t height, uint8_t depth, uint8_t type,
                    const char *row, size_t length) {
    bytes file = {0}, header = {0}, stream = {0};
    append(&file, LITERAL("\x89PNG\r\n\x1a\n"));
    append_word(&header, width);
    append_word(&header, height);
    append(&header, (uint8_t[]){depth, type, 0, 0, 0}, 5);
    append_chunk(&file, "IHDR", header.at, header.length);
    if (type == 3) {
        append_chunk(&file, "PLTE", (uint8_t[]){10, 20, 30, 200, 100, 50}, 6);
        append_chunk(&file, "tRNS", (uint8_t[]){0, 255}, 2);
    }
    append(&stream, (uint8_t[]){0x78, 1, 1, length + 1, 0, ~(length + 1), 255, 0}, 8);
    append(&stream, row, length);
    uint32_t low = 1, high = 1;
    for (size_t i = 0; i < length; i++)
        high += low += (uint8_t)row[i];
    append_word(&stream, high << 16 | low);
    append_chunk(&file, "IDAT", stream.at, stream.length);
    append_chunk(&file, "IEND", "", 0);
    put(path, file.at, file.length);
}

enum { WIDTH = 48, HEIGHT = 32 };

// Dark but for its top left corner; with alpha, every level of that too.
static sl_image write_sample(const char *path, int channels) {
    static uint8_t levels[WIDTH * HEIGHT * 4];
    for (int i = 0; i < WIDTH * HEIGHT * channels; i++) {
        int x = i / channels % WIDTH, y = i / channels / WIDTH, channel = i % channels;
        bool is_alpha = sl_has_alpha(channels) && channel == channels - 1;
        levels[i] = (uint8_t)(is_alpha ? x * y : (x < 16 && y < 16 ? 180 : 10) + 9 * channel + (x + y) / 2);
    }
    sl_image image = {WIDTH, HEIGHT, channels, SL_UINT8, levels};
    if (!sl_image_write(problem, path, &image))
        fail_msg("%s", problem->state->trouble.text);
    return image;
}

// A JPEG with something put in after its first segment.
static bytes jpeg_with(const void *insertion, size_t length) {
    write_sample("plain.jpg", 3);
    bytes plain = get("plain.jpg"), file = {0};
    size_t head = 4 + (size_t)(plain.at[4] << 8 | plain.at[5]);
    append(&file, plain.at, head);
    append(&file, insertion, length);
    append(&file, plain.at + head, plain.length - head);
    return file;
}

TEST(levels_run_to_255_whatever_the_depth) {
    put("a", LITERAL("P2\r\n# a comment\r\n3 1\r\n15\r\n0 5 15\r\n"));
    EXPECT_LEVELS("a", 3, 1, 0, 85, 255);
    put("b", LITERAL("P5 2 1 1000\n\x01\xf4\x03\xe8"));
    EXPECT_LEVELS("b", 2, 1, 127.5, 255);
    put("c", LITERAL("P6 1 1 100\n\x0a\x32\x64"));
    EXPECT_LEVELS("c", 1, 3, 25.5, 127.5, 255);
    put("d", LITERAL("P1 2 2\n1 0\n0 1\n"));
    EXPECT_LEVELS("d", 2, 1, 0, 255, 255, 0);
    put_png("e", 2, 1, 16, 0, LITERAL("\x01\x80\xff\xff"));
    EXPECT_LEVELS("e", 2, 1, 384 / 257.0, 255);
}

TEST(a_palette_is_expanded_and_transparent_pixels_are_background) {
    put_png("a.png", 2, 1, 8, 3, LITERAL("\x00\x01"));
    EXPECT_LEVELS("a.png", 2, 4, 10, 20, 30, 0, 200, 100, 50, 255);
    sl_image image = read_image("a.png");
    assert_float_equal(sl_image_grey(&image, 0, 77), 77, 1e-4);
    assert_float_equal(sl_image_grey(&image, 1, 77), 124.2, 1e-4);
    put_png("opaque.png", 1, 1, 8, 6, LITERAL("\x01\x02\x03\xff"));
    EXPECT_LEVELS("opaque.png", 1, 3, 1, 2, 3);
}

TEST(what_is_written_is_read_back) {
    for (int channels = 1; channels <= 4; channels++)
        for (const char *const *path = WORDS("a.png", "a.TIF", "a.bmp", "a.ppm", "a.pgm", "a.jpeg"); *path;
             path++) {
            sl_image written = write_sample(*path, channels), read = read_image(*path);
            assert_true(read.width == WIDTH && read.height == HEIGHT);
            assert_int_equal(sl_has_alpha(read.channels),
                             sl_has_alpha(channels) && sl_in_list(*path, "a.png,a.tif"));
            assert_int_equal(read.channels >= 3, channels >= 3 && !sl_same(*path, "a.pgm"));
            for (int i = 0; i < WIDTH * HEIGHT; i++)
                assert_float_equal(sl_image_grey(&read, i, 255), sl_image_grey(&written, i, 255),
                                   (sl_same(*path, "a.jpeg") ? 12 : 0.51));
        }
}

TEST(csv_has_exact_values_and_pictures_are_clamped) {
    sl_image image = {2, 2, 1, SL_FLOAT64, (double[]){-1.5, 0.1, 2.5, 1e6}};
    assert_true(sl_image_write(problem, "a.csv", &image) && sl_image_write(problem, "a.png", &image));
    assert_string_equal(read_text("a.csv"), "-1.5,0.10000000000000001\n2.5,1000000\n");
    EXPECT_LEVELS("a.png", 2, 1, 0, 0, 3, 255);
}

TEST(a_photo_is_turned_upright) {
    // For each of EXIF's orientations, the corner that the stored top left one belongs in.
    static const int right[] = {0, 1, 1, 0, 0, 1, 1, 0}, low[] = {0, 0, 1, 1, 0, 0, 1, 1};
    char exif[] = "\xff\xe1\0\x22"
                  "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0?\0\0\0\0\0\0";
    for (int turn = 0; turn < 8; turn++) {
        exif[29] = (char)(turn + 1);
        bytes file = jpeg_with(LITERAL(exif));
        put("turned.jpg", file.at, file.length);
        sl_image image = read_image("turned.jpg");
        assert_int_equal(image.width, turn < 4 ? WIDTH : HEIGHT);
        int64_t corner = low[turn] * (image.height - 1) * image.width + right[turn] * (image.width - 1);
        assert_true(sl_image_grey(&image, corner, 0) > 150);
    }
}

TEST(a_name_is_only_a_name) {
    for (const char *const *path = WORDS("@a.png", "a[0].png", "-x.png", "txt:a.png", "%d.png", "|a.png",
                                         "a*.png", "sníh a led.png");
         *path; path++) {
        write_sample(*path, 1);
        assert_true(sl_exists(*path));
        assert_int_equal(read_image(*path).width, WIDTH);
    }
    assert_int_equal(rename("@a.png", "really-a-png.jpg"), 0);
    assert_int_equal(read_image("really-a-png.jpg").height, HEIGHT);
}

TEST(only_raster_formats_are_decoded) {
    for (const char *const *text = WORDS(
             "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>", "%!PS-Adobe-3.0\nshowpage\n",
             "push graphic-context\nviewbox 0 0 9 9\npop graphic-context\n", "just some words");
         *text; text++) {
        write_text("drawing.png", *text);
        expect_refusal("drawing.png", "is not a PNG, JPEG");
    }
    put("empty.png", "", 0);
    expect_refusal("empty.png", "is empty");
    expect_refusal("absent.png", "No such file");
    assert_int_equal(mkfifo("pipe.png", 0600), 0);
    expect_refusal("pipe.png", "name an image file");
}

TEST(a_file_that_is_cut_off_is_refused) {
    for (const char *const *path = WORDS("a.png", "a.jpg", "a.bmp", "a.tif", "a.pgm", "a.ppm"); *path;
         path++) {
        write_sample(*path, 3);
        bytes file = get(*path);
        for (size_t tenths = 1; tenths < 10; tenths++) {
            put("cut", file.at, file.length * tenths / 10);
            expect_refusal("cut", "cut off");
        }
    }
}

TEST(a_jpeg_may_have_blemishes_but_no_hole) {
    bytes file = jpeg_with(LITERAL("\xff\xfe\0\x04\xff\xd9stray")); // a comment that looks like the end
    append(&file, LITERAL("a trailer"));
    put("blemished.jpg", file.at, file.length);
    assert_int_equal(read_image("blemished.jpg").width, WIDTH);
    put("cut.jpg", file.at, file.length - 60);
    expect_refusal("cut.jpg", "cut off");

    file = get("plain.jpg");
    file.length -= 60;
    append(&file, LITERAL("\xff\xd9"));
    put("patched.jpg", file.at, file.length);
    expect_refusal("patched.jpg", "cut off");
}

TEST(too_many_pixels_are_refused_from_the_header) {
    put("a.pgm", LITERAL("P5 2000000000 2000000000 255\nabc"));
    expect_refusal("a.pgm", "over the limit of 268435456");
    put_png("a.png", 16385, 16384, 8, 0, LITERAL("abc"));
    expect_refusal("a.png", "claims 16385 x 16384 pixels");
}

TEST(a_write_that_fails_harms_nothing) {
    write_text("old.jpg", "precious");
    static const uint8_t too_wide_for_jpeg[70000];
    sl_image image = {sizeof too_wide_for_jpeg, 1, 1, SL_UINT8, too_wide_for_jpeg};
    assert_false(sl_image_write(problem, "old.jpg", &image));
    assert_string_equal(read_text("old.jpg"), "precious");
    assert_false(sl_image_write(problem, "new.svg", &image));
    expect_contains(problem->state->trouble.text, "png,jpg");
    assert_false(sl_image_write(problem, "nowhere/new.png", &image));
    assert_int_equal(unlink("old.jpg"), 0);
    assert_int_equal(mkdir("taken.png", 0700), 0);
    assert_false(sl_image_write(problem, "taken.png", &image));
    assert_int_equal(rmdir("taken.png"), 0);
    glob_t left;
    assert_int_equal(glob("{*,.[!.]*}", GLOB_BRACE, NULL, &left), GLOB_NOMATCH);
}

TEST(a_large_picture_is_shrunk_for_the_report) {
    static uint8_t stripes[6][1024];
    for (int i = 0; i < 6 * 1024; i += 2)
        stripes[i / 1024][i % 1024] = 200;
    problem->state->picture_prefix = "run/pictures/7-";
    problem->state->pictures = keep_json(cJSON_CreateArray());
    sl_picture(problem, "stripes", "Stripes", &(sl_image){1024, 6, 1, SL_UINT8, stripes});
    assert_string_equal(sl_text(sl_first(problem->state->pictures), "file"), "pictures/7-stripes.png");
    assert_string_equal(sl_text(sl_first(problem->state->pictures), "caption"), "Stripes");
    sl_image small = read_image("run/pictures/7-stripes.png");
    assert_true(small.width == 512 && small.height == 3);
    assert_float_equal(sl_image_level(&small, 700, 0), 100, 0);
}

int main(void) {
    SL_AUTO char *absence = sl_own_path("lib/speedlab/missing/magick");
    if (sl_exists(absence)) {
        puts("skipped: built without GraphicsMagick");
        return 0;
    }
    static const sl_algorithm reader = {.name = "reader", .settings_size = 1};
    problem = sl_problem_new(&reader, NULL);
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(levels_run_to_255_whatever_the_depth),
        IN_SCRATCH(a_palette_is_expanded_and_transparent_pixels_are_background),
        IN_SCRATCH(what_is_written_is_read_back),
        IN_SCRATCH(csv_has_exact_values_and_pictures_are_clamped),
        IN_SCRATCH(a_photo_is_turned_upright),
        IN_SCRATCH(a_name_is_only_a_name),
        IN_SCRATCH(only_raster_formats_are_decoded),
        IN_SCRATCH(a_file_that_is_cut_off_is_refused),
        IN_SCRATCH(a_jpeg_may_have_blemishes_but_no_hole),
        IN_SCRATCH(too_many_pixels_are_refused_from_the_header),
        IN_SCRATCH(a_write_that_fails_harms_nothing),
        IN_SCRATCH(a_large_picture_is_shrunk_for_the_report),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sl_problem_free(problem);
    return failures;
}
