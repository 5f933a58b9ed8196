// Images that tests draw for themselves, and the CSV grids that `apply` writes.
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

#endif
