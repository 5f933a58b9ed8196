// Between the bytes of an image file and pixels. GraphicsMagick does that, in a library of its own, because
// it is optional and brings OpenMP with it.
#ifndef SL_FORMATS_CODEC_H
#define SL_FORMATS_CODEC_H

#include "api/speedlab_image.h"

// A file in memory. GraphicsMagick never sees a file's name, to which it would give meanings of its own.
typedef struct {
    const char *path;   // for messages
    const char *format; // GraphicsMagick's name for it
    void *bytes;
    size_t length;
} sl_encoded;

typedef struct {
    bool (*decode)(sl_problem *problem, const sl_encoded *file, sl_image *image);
    // Takes 8-bit pixels. The caller frees the file's bytes.
    bool (*encode)(sl_problem *problem, const sl_image *image, sl_encoded *file);
} sl_codec;

// Loads it on first use. NULL, with the cause recorded, if it is not there.
const sl_codec *sl_codec_for(sl_problem *problem, const char *path);

#endif
