// A pixel is a 32-bit lane, so nothing is shuffled until the results are packed; and the division by 1000 is
// a shift and a 16-bit multiplication. The limit is memory bandwidth: four bytes read for each one written.
#include "grey.h"
#include "speedlab_vector.h"

#include <omp.h>

// Runs of pixels that are read side by side: the hardware's prefetcher follows each, and so keeps more lines
// on their way than it would for one.
enum { STREAMS = 4, LINE = 64 };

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

static inline void convert_run(const uint8_t *restrict rgba, uint8_t *restrict grey, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        grey[i] = grey_of_word(rgba + 4 * i);
}

// An ordinary store first reads the line that it is about to overwrite.
static void convert_past_cache(const uint8_t *rgba, uint8_t *grey, int64_t count) {
    int64_t head = sl_min((int64_t)(-(uintptr_t)grey % LINE), count);
    int64_t each = (count - head) / STREAMS / LINE * LINE, done = head + STREAMS * each;
    convert_run(rgba, grey, head);
    for (int64_t i = head; i < head + each; i += LINE)
        for (int64_t at = i; at < done; at += each) {
            sl_vector line[LINE / SL_VECTOR_BYTES];
            convert_run(rgba + 4 * at, (uint8_t *)line, LINE);
            for (int64_t part = 0; part < LINE / SL_VECTOR_BYTES; part++)
                sl_stream_vector((sl_real *)(grey + at) + part * SL_LANES, line[part]);
        }
    sl_finish_streaming();
    convert_run(rgba + 4 * done, grey + done, count - done);
}

static void run(sl_call *call) {
    const uint8_t *rgba = call->data[RGBA];
    uint8_t *grey = call->data[GREY];
    int64_t count = call->rows * call->width;
    bool past_cache = sl_outgrows_cache(call, 5 * (double)count);
#pragma omp parallel if (sl_worth_threads(call, 5 * (double)count))
    {
        int64_t begin = sl_share(count, omp_get_thread_num(), omp_get_num_threads());
        int64_t end = sl_share(count, omp_get_thread_num() + 1, omp_get_num_threads());
        (past_cache ? convert_past_cache : convert_run)(rgba + 4 * begin, grey + begin, end - begin);
    }
}

SL_VARIANT(.summary = "16-bit arithmetic on vectors, and streaming stores beyond the cache", .run = run);
