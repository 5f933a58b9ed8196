// Image files for tests that run speedlab on them.
#include "support/pictures.h"

#include "support/support.h"

void need_images(void) {
    if (sl_exists(keep_text(sl_own_path("lib/speedlab/missing/magick"))))
        skip();
}

void write_noise(const char *path, int width, int height, int channels) {
    need_images();
    char *text = sl_format("P%d %d %d 255\n", channels == 1 ? 2 : 3, width, height);
    for (int i = 0; i < width * height * channels; i++)
        sl_append(&text, "%d\n", (int)(256 * sl_random(1, 0, (uint64_t)i)));
    write_text(path, keep_text(text));
}
