// The plain loop, shared out among threads.
#include "grey.h"

static void run(sl_call *call) {
    const uint8_t *rgba = call->data[RGBA];
    uint8_t *grey = call->data[GREY];
    int64_t count = call->rows * call->width;
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++)
        grey[i] = grey_of(rgba[4 * i], rgba[4 * i + 1], rgba[4 * i + 2]);
}

SL_VARIANT(.summary = "the loop, split among threads", .run = run);
