// Fixtures and readers for the tests of shapes.
#include "support/drawings.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void need_image_reader(void) {
    if (access(keep_text(sl_own_path("lib/speedlab/libspeedlab-magick.so")), F_OK) != 0)
        skip();
}

void draw_pgm(const char *path, int width, int height, painter *paint, const void *context) {
    FILE *file = fopen(path, "wbe");
    assert_non_null(file);
    fprintf(file, "P5\n%d %d\n255\n", width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            fputc(paint(context, x, y), file);
    assert_int_equal(fclose(file), 0);
}

double *read_grid(const char *path, int width, int height) {
    size_t count = (size_t)width * (size_t)height;
    double *values = sl_allocate(count, sizeof *values);
    const char *text = read_text(path);
    for (size_t i = 0; i < count; i++) {
        char *end;
        values[i] = strtod(text, &end);
        assert_true(end > text);
        end += *end == '\r';
        assert_int_equal(*end, (i + 1) % (size_t)width ? ',' : '\n');
        text = end + 1;
    }
    assert_string_equal(text, "");
    return values;
}

const cJSON *run_spoilt(const char *algorithm, const char *keys, int seed) {
    write_text("spec.json",
               keep_text(sl_format(
                   "{\"algorithm\": \"%s\", \"sources\": \"serial_spoilt.c\", \"backends\": \"spoilt\","
                   "\"iterations\": 1, \"warmup\": 0, \"seed\": %d, %s}",
                   algorithm, seed, keys)));
    SPEEDLAB("run", "spec.json", "--no-report", "--out", "out");
    return ROW(read_csv("out/results.csv"), "variant", "spoilt");
}
