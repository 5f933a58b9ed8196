// Finds the library that decodes and encodes images.
#include "formats/codec.h"

#include "base/files.h"
#include "base/memory.h"

#include <dlfcn.h>
#include <string.h>

const sl_codec *sl_codec_for(sl_problem *problem, const char *path) {
    static const sl_codec *codec;
    if (codec)
        return codec;
    SL_AUTO char *absence = sl_own_path("lib/speedlab/missing/magick");
    SL_AUTO char *why = sl_read_file(absence, 1024, NULL, &(sl_error){0});
    if (why) {
        sl_cannot(problem, "%s: speedlab was %.*s", path, (int)strcspn(why, "\n"), why);
        return NULL;
    }
    SL_AUTO char *library = sl_own_path("lib/speedlab/libspeedlab-magick.so");
    void *module = dlopen(library, RTLD_NOW);
    codec = module ? dlsym(module, "sl_magick_codec") : NULL;
    if (!codec)
        sl_cannot(problem, "%s: GraphicsMagick cannot be loaded (%s); install it, or build again here", path,
                  dlerror());
    return codec;
}
