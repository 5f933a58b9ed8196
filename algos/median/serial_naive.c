// Sorts the window of each pixel in turn.
#include "median.h"

static void run(sl_call *call) {
    median_piece piece = median_piece_of(call);
    for (int64_t y = 0; y < piece.rows; y++)
        for (int64_t x = 0; x < piece.columns; x++)
            piece.to[y * piece.columns + x] = median_at(&piece, x, y);
}

SL_VARIANT(.summary = "sorts each window", .run = run);
