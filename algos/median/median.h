// The buffers of median, each `call->rows` rows of `columns` bytes. IMAGE also has the row above and the row
// below, where the picture has them. A pixel's channels lie side by side, so the neighbours to the left and
// right are `gap` bytes away. The settings are one int, the channels: 1, unless the user's file has colour or
// transparency.
#ifndef MEDIAN_H
#define MEDIAN_H

#include "speedlab.h"

enum { IMAGE, FILTERED, EXPECTED };

// The rows of a call.
typedef struct {
    const uint8_t *from;
    uint8_t *to;
    int64_t columns, rows;
    int64_t top, bottom; // the picture's first and last rows, counted from the call's first
    int gap;             // the channels
} median_piece;

static inline median_piece median_piece_of(const sl_call *call) {
    int channels = *(const int *)call->settings;
    int64_t top = -call->first_row;
    const uint8_t *from = (const uint8_t *)call->data[IMAGE];
    median_piece piece = {from,
                          (uint8_t *)call->data[FILTERED],
                          call->width * channels,
                          call->rows,
                          top,
                          top + call->height - 1,
                          channels};
    return piece;
}

// Pixels on the border are copied.
SL_SHARED_CODE bool median_on_border(const median_piece *piece, int64_t x, int64_t y) {
    return y == piece->top || y == piece->bottom || x < piece->gap || x >= piece->columns - piece->gap;
}

// The textbook way: sort the window by exchanges until its middle is known.
SL_SHARED_CODE uint8_t median_around(const uint8_t *centre, int64_t pitch, int64_t gap) {
    uint8_t window[9];
    for (int i = 0; i < 9; i++)
        window[i] = centre[(i / 3 - 1) * pitch + (i % 3 - 1) * gap];
    for (int i = 0; i < 5; i++)
        for (int j = i + 1; j < 9; j++) {
            uint8_t a = window[i], b = window[j];
            window[i] = a < b ? a : b;
            window[j] = a < b ? b : a;
        }
    return window[4];
}

SL_SHARED_CODE uint8_t median_at(const median_piece *piece, int64_t x, int64_t y) {
    const uint8_t *centre = piece->from + y * piece->columns + x;
    return median_on_border(piece, x, y) ? *centre : median_around(centre, piece->columns, piece->gap);
}

#endif
