// What the tests of shapes share: images that they draw, the CSV grids that `apply` writes, and spoilt
// answers.
#ifndef SL_TESTS_DRAWINGS_H
#define SL_TESTS_DRAWINGS_H

#include "support/support.h"

// Skips the test in a build without GraphicsMagick.
void need_image_reader(void);

// Gives a pixel's level, from 0 to 255.
typedef int painter(const void *context, int x, int y);
void draw_pgm(const char *path, int width, int height, painter *paint, const void *context);

// Fails the test unless the file has `height` lines of `width` numbers. The caller frees them.
double *read_grid(const char *path, int width, int height);

// Runs serial_spoilt.c, which the test has written, with these keys in its spec. Returns its one row.
const cJSON *run_spoilt(const char *algorithm, const char *keys, int seed);

#endif
