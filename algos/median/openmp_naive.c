// The plain loops, with their rows shared out among threads.
#include "median.h"

static void run(sl_call *call) {
    median_piece piece = median_piece_of(call);
#pragma omp parallel for firstprivate(piece)
    for (int64_t y = 0; y < piece.rows; y++)
        for (int64_t x = 0; x < piece.columns; x++)
            piece.to[y * piece.columns + x] = median_at(&piece, x, y);
}

SL_VARIANT(.summary = "the rows, split among threads", .run = run);
