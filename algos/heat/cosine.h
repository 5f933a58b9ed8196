// The DCT-II of an image and its inverse, in double, in time N log N whatever the factors of its sides.
#ifndef HEAT_COSINE_H
#define HEAT_COSINE_H

#include "speedlab.h"

// Transforms, in place, every line of `length` values that lie `stride` apart, among `count` values in all.
// Returns false if there is no memory.
bool heat_cosine_transform(double *values, int64_t count, int64_t length, int64_t stride, bool inverse);

// The most memory that this takes.
double heat_cosine_bytes(double count, int64_t length);

#endif
