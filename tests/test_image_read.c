// Image files as people save them are read right, and broken ones are refused with the cause.
#include "support/image_files.h"
#include "support/pictures.h"

#include <string.h>
#include <sys/stat.h>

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

static void expect_refusal(const char *path, const char *cause) {
    assert_false(sl_image_read(image_problem, path, &(sl_image){0}));
    assert_int_equal(image_problem->state->error.status, SL_EXIT_BAD_INPUT);
    expect_contains(image_problem->state->error.text, path);
    expect_contains(image_problem->state->error.text, cause);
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

// A JPEG with something put in after its first segment.
static bytes jpeg_with(const void *insertion, size_t length) {
    write_sample_image("plain.jpg", 3);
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
    expect_within(sl_image_grey(&image, 0, 77), 77, 1e-4);
    expect_within(sl_image_grey(&image, 1, 77), 124.2, 1e-4);
    put_png("opaque.png", 1, 1, 8, 6, LITERAL("\x01\x02\x03\xff"));
    EXPECT_LEVELS("opaque.png", 1, 3, 1, 2, 3);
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
        assert_int_equal(image.width, turn < 4 ? SAMPLE_WIDTH : SAMPLE_HEIGHT);
        int64_t corner = low[turn] * (image.height - 1) * image.width + right[turn] * (image.width - 1);
        assert_true(sl_image_grey(&image, corner, 0) > 150);
    }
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
    expect_refusal("pipe.png", "name an ordinary file");
}

TEST(a_file_that_is_cut_off_is_refused) {
    for (const char *const *path = WORDS("a.png", "a.jpg", "a.bmp", "a.tif", "a.pgm", "a.ppm"); *path;
         path++) {
        write_sample_image(*path, 3);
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
    assert_int_equal(read_image("blemished.jpg").width, SAMPLE_WIDTH);
    put("cut.jpg", file.at, file.length - 60);
    expect_refusal("cut.jpg", "cut off");

    file = get("plain.jpg");
    file.length -= 60;
    append(&file, LITERAL("\xff\xd9"));
    put("patched.jpg", file.at, file.length);
    expect_refusal("patched.jpg", "cut off");
}

TEST(too_many_pixels_are_refused_from_the_header) {
    need_images();
    put("a.pgm", LITERAL("P5 2000000000 2000000000 255\nabc"));
    expect_refusal("a.pgm", "over the limit of 268435456");
    put_png("a.png", 16385, 16384, 8, 0, LITERAL("abc"));
    expect_refusal("a.png", "claims 16385 x 16384 pixels");
}

typedef struct {
    uint16_t format, bits, bands, photometric;
} tiff_kind;

// One row, with no ExtraSamples tag.
static const char *put_tiff(tiff_kind kind, const void *samples, size_t length) {
    const uint16_t tags[][2] = {{256, (uint16_t)(8 * length / kind.bits / kind.bands)},
                                {257, 1},
                                {258, kind.bits},
                                {259, 1},
                                {262, kind.photometric},
                                {273, 8},
                                {277, kind.bands},
                                {278, 1},
                                {279, (uint16_t)length},
                                {339, kind.format}};
    FILE *file = sl_must(fopen("a.tif", "w"));
    fwrite((uint16_t[]){0x4949, 42, (uint16_t)(8 + length), 0}, 2, 4, file);
    fwrite(samples, 1, length, file);
    fwrite(&(uint16_t){SL_LENGTH(tags)}, 2, 1, file);
    for (size_t i = 0; i < SL_LENGTH(tags); i++)
        fwrite((uint16_t[]){tags[i][0], 3, 1, 0, tags[i][1], 0}, 2, 6, file);
    fwrite(&(uint32_t){0}, 4, 1, file);
    fclose(file);
    return "a.tif";
}
#define TIFF_OF(type, format, bands, photometric, ...)                                                       \
    put_tiff((tiff_kind){format, 8 * sizeof(type), bands, photometric}, (type[]){__VA_ARGS__},               \
             sizeof((type[]){__VA_ARGS__}))

TEST(a_tiffs_samples_are_read_right_or_refused_by_name) {
    need_images();
    EXPECT_LEVELS(TIFF_OF(float, 3, 1, 1, 10, 100, 240), 3, 1, 10, 100, 240);
    EXPECT_LEVELS(TIFF_OF(double, 3, 1, 1, 0, 0.2, 1), 3, 1, 0, 51, 255);
    EXPECT_LEVELS(TIFF_OF(uint16_t, 3, 1, 1, 0x4900, 0x5b80), 2, 1, 10, 240);
    EXPECT_LEVELS(TIFF_OF(float, 3, 3, 2, 10, 100, 240), 1, 3, 10, 100, 240);
    EXPECT_LEVELS(TIFF_OF(uint8_t, 1, 4, 2, 10, 100, 240, 51), 1, 4, 10, 100, 240, 51);
    expect_refusal(TIFF_OF(float, 3, 1, 1, -5, 3000), "floating-point samples from -5 to 3000");
    expect_refusal(TIFF_OF(float, 3, 1, 1, 1, NAN), "NaN");
    expect_refusal(TIFF_OF(int16_t, 2, 1, 1, -100, 100), "signed samples of 16 bits");
    expect_refusal(TIFF_OF(uint32_t, 1, 1, 1, 10, 240), "unsigned samples of 32 bits");
    expect_refusal(TIFF_OF(uint8_t, 1, 3, 8, 128, 0, 0, 128, 0, 0), "Lab");
    expect_refusal(TIFF_OF(uint8_t, 1, 3, 1, 1, 2, 3, 4, 5, 6), "3 bands");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(levels_run_to_255_whatever_the_depth),
        IN_SCRATCH(a_palette_is_expanded_and_transparent_pixels_are_background),
        IN_SCRATCH(a_tiffs_samples_are_read_right_or_refused_by_name),
        IN_SCRATCH(a_photo_is_turned_upright),
        IN_SCRATCH(only_raster_formats_are_decoded),
        IN_SCRATCH(a_file_that_is_cut_off_is_refused),
        IN_SCRATCH(a_jpeg_may_have_blemishes_but_no_hole),
        IN_SCRATCH(too_many_pixels_are_refused_from_the_header),
    };
    return cmocka_run_group_tests(tests, make_image_problem, free_image_problem);
}
