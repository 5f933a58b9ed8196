// The buffers of grey, each `call->rows` rows of `call->width` pixels, and its formula.
#ifndef GREY_H
#define GREY_H

#include "speedlab.h"

// RGBA has four bytes to a pixel, and GREY one.
enum { RGBA, GREY, EXPECTED };

// The outcome by which a library that rounds in its own way asks to be allowed one level.
#define GREY_SLACK "rounding_slack"

SL_SHARED_CODE uint8_t grey_of(unsigned red, unsigned green, unsigned blue) {
    return (uint8_t)((299 * red + 587 * green + 114 * blue + 500) / 1000);
}

#endif
