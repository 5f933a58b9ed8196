// Fuzzes a TIFF's way to an image: through our inspection of its samples, and then GraphicsMagick.
#include "fuzz/problem.h"

#include "formats/files.h"

#include <string.h>

extern const sl_codec sl_magick_codec;

// The codec is linked in, so that the fuzzer sees its branches. The linker sends the request for it here.
const void *linked_codec(void) __asm__("__wrap_sl_library_symbol");
const void *linked_codec(void) {
    return &sl_magick_codec;
}

// The reader may use what is free, which is more than libFuzzer allows and takes long to fill.
double little_memory(void) __asm__("__wrap_sl_usable_memory");
double little_memory(void) {
    return 16e6;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    if (length < 2 || (memcmp(bytes, "II", 2) != 0 && memcmp(bytes, "MM", 2) != 0))
        return 0;
    put_file("input", bytes, length);
    read_image(0, 255);
    return 0;
}
