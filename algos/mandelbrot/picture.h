// Mandelbrot's pictures, for the report and for `apply`.
#ifndef MANDELBROT_PICTURE_H
#define MANDELBROT_PICTURE_H

#include "speedlab.h"

void mandelbrot_illustrate(sl_problem *problem);
// A ".csv" file gets the counts themselves.
bool mandelbrot_save(sl_problem *problem, const char *path);

#endif
