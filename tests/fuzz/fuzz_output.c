// Fuzzes what a program prints, on its way to figures and to a comparison. The first line is a JSON path.
#include "fuzz/fuzz.h"

#include "programs/figures.h"

#include <string.h>

static void read_figure(sl_pool *pool, sl_figure_source source, sl_bytes text) {
    const char *partial, *figure = sl_find_figure(pool, &source, text, &partial);
    insist(figure || !partial);
    for (int way = 0; figure && way < 6; way++) {
        sl_error error = {0};
        double number;
        bool read = sl_read_figure(figure, ".,"[way % 3], way < 3 ? NAN : 1e3, &number, &error);
        insist(read ? isfinite(number) : *error.text);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    SL_LOCAL_POOL(pool);
    const char *all = memcpy(sl_pool_array(pool, length + 1, 1), bytes, length);
    size_t head = strcspn(all, "\n");
    const char *path = sl_pool_format(pool, "%.*s", (int)head, all);
    sl_bytes text = {all + head, length - head};
    read_figure(pool, (sl_figure_source){.json = path}, text);
    SL_FOR_STRING (pattern, SL_STRINGS("took (\\S+) s", "(\\d+)", "^.*$", "a=(.*)|b=(\\S*)", "x(?=(..))")) {
        insist(sl_check_pattern(pattern, &(sl_error){0}));
        read_figure(pool, (sl_figure_source){.match = pattern}, text);
    }
    // Without a tolerance, it does not matter which text is the expected one.
    sl_bytes first = {path, head};
    sl_error error;
    bool agree = sl_texts_agree(text, first, 0, &error);
    insist(agree == sl_texts_agree(first, text, 0, &error));
    sl_texts_agree(text, first, 1e-6, &error);
    return 0;
}
