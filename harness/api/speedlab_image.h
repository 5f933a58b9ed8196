// Users' images in, results and the report's pictures out.
#ifndef SPEEDLAB_IMAGE_H
#define SPEEDLAB_IMAGE_H

#include "speedlab.h"

#ifdef __cplusplus
extern "C" {
#endif

// Rows from the top, channels interleaved. Levels run from 0 to 255, whatever the file's depth.
typedef struct {
    int64_t width, height;
    int channels; // 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA; alpha 0 is transparent
    sl_type type; // SL_FLOAT32 when read; any type when written
    const void *pixels;
} sl_image;

// Reads a file upright, with the channels that it has. The pixels live as long as the problem.
bool sl_image_read(sl_problem *problem, const char *path, sl_image *image);

// One pixel's grey level (299 R + 587 G + 114 B) / 1000, laid over `background` where it is transparent.
double sl_image_grey(const sl_image *image, int64_t pixel, double background);

// Writes the format that the name's ending says. Pictures get levels rounded and clamped to 0..255; ".csv"
// gets the exact values, an image row a line. Leaves no file, and harms none, if it fails.
bool sl_image_write(sl_problem *problem, const char *path, const sl_image *image);

// For an algorithm's `illustrate`: a picture for the report. `name` is a word that becomes part of a file
// name.
void sl_picture(sl_problem *problem, const char *name, const char *caption, const sl_image *image);

#ifdef __cplusplus
}
#endif
#endif
