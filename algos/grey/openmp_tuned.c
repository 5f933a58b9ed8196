// A pixel is a 32-bit lane, so nothing is shuffled until the results are packed; and the division by 1000 is
// a shift and a 16-bit multiplication. The limit is memory bandwidth: four bytes read for each one written.
#include "grey.h"
#include "speedlab_vector.h"

#include <omp.h>

// Pixels at a time; and how far ahead to ask for them, as the hardware's own prefetcher stops at every page.
enum { RUN = 256, AHEAD = 1024 };

static inline uint8_t grey_of_word(const uint8_t *rgba) {
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    uint32_t word;
    memcpy(&word, rgba, sizeof word);
    uint16_t red = word & 255, green = word >> 8 & 255, blue = word >> 16 & 255;
#else
    uint16_t red = rgba[0], green = rgba[1], blue = rgba[2];
#endif
    // An eighth of the weighted sum fits in 16 bits: 299 = 8 * 37 + 3, 587 = 8 * 73 + 3, 114 = 8 * 14 + 2.
    uint16_t rest = (uint16_t)(3 * (red + green) + 2 * blue + 500);
    uint16_t eighth = (uint16_t)(37 * red + 73 * green + 14 * blue + rest / 8);
    return (uint8_t)(eighth / 125);
}

static void convert(const uint8_t *restrict rgba, uint8_t *restrict grey, int64_t count) {
    int64_t i = 0;
    for (; i + AHEAD + RUN <= count; i += RUN) {
        for (int64_t pixel = 0; pixel < RUN; pixel += 16)
            __builtin_prefetch(rgba + 4 * (i + AHEAD + pixel));
        for (int64_t pixel = 0; pixel < RUN; pixel++)
            grey[i + pixel] = grey_of_word(rgba + 4 * (i + pixel));
    }
    for (; i < count; i++)
        grey[i] = grey_of_word(rgba + 4 * i);
}

static void run(sl_call *call) {
    const uint8_t *rgba = call->data[RGBA];
    uint8_t *grey = call->data[GREY];
    int64_t count = call->rows * call->width;
#pragma omp parallel if (sl_worth_threads(call, 5 * (double)count))
    {
        int64_t begin = sl_share(count, omp_get_thread_num(), omp_get_num_threads());
        convert(rgba + 4 * begin, grey + begin,
                sl_share(count, omp_get_thread_num() + 1, omp_get_num_threads()) - begin);
    }
}

SL_VARIANT(.summary = "16-bit arithmetic on whole vectors", .run = run);
