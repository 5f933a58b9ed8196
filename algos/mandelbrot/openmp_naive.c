// Each thread takes an equal run of rows. Those with the middle of the picture work on while the rest wait.
#include "mandelbrot.h"

static void run(sl_call *call) {
    const mandelbrot_view view = *(const mandelbrot_view *)call->settings;
    int32_t *counts = call->data[COUNTS];
#pragma omp parallel for schedule(static)
    for (int64_t row = 0; row < call->rows; row++)
        for (int64_t column = 0; column < call->width; column++)
            counts[row * call->width + column] = mandelbrot_count(view, column, call->first_row + row);
}

SL_VARIANT(.summary = "equal runs of rows, by a static schedule", .run = run);
