// Images in a variant's workspace, with their rows padded as two-dimensional textures need.
#ifndef PADDED_TEXTURE_CUH
#define PADDED_TEXTURE_CUH

#include "speedlab_cuda.h"

// The widest alignments and the smallest limit among the GPUs that CUDA supports.
enum { ROW_ALIGNMENT = 32, IMAGE_ALIGNMENT = 512, LONGEST_SIDE = 65000 };

typedef struct {
    size_t bytes, count; // of a row without its padding, and of the rows
} padded_rows;

static inline const char *too_large_for_texture(int64_t columns, int64_t rows) {
    return sl_max(columns, rows) > LONGEST_SIDE
               ? "a texture has at most 65000 rows and columns; use a smaller size"
               : NULL;
}

static inline size_t rounded_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

static inline size_t padded_pitch(padded_rows rows) {
    return rounded_up(rows.bytes, ROW_ALIGNMENT);
}

static inline size_t padded_bytes(padded_rows rows) {
    return rounded_up(padded_pitch(rows) * rows.count, IMAGE_ALIGNMENT);
}

static inline size_t padded_workspace(padded_rows rows, int images) {
    return images * padded_bytes(rows) + IMAGE_ALIGNMENT;
}

static inline void *padded_image(const sl_call *call, padded_rows rows, int image) {
    char *base = (char *)call->workspace;
    return base + (rounded_up((uintptr_t)base, IMAGE_ALIGNMENT) - (uintptr_t)base) +
           image * padded_bytes(rows);
}

static inline void copy_to_padded(const sl_call *call, padded_rows rows, int image, const void *from) {
    SL_CUDA(call, cudaMemcpy2DAsync(padded_image(call, rows, image), padded_pitch(rows), from, rows.bytes,
                                    rows.bytes, rows.count, cudaMemcpyDeviceToDevice, sl_stream(call)));
}

// It clamps coordinates at the border. The caller destroys it, unless it is 0 after a failure.
template <typename texel>
static inline cudaTextureObject_t padded_texture(const sl_call *call, padded_rows rows, int image) {
    cudaResourceDesc memory = {};
    memory.resType = cudaResourceTypePitch2D;
    memory.res.pitch2D.devPtr = padded_image(call, rows, image);
    memory.res.pitch2D.desc = cudaCreateChannelDesc<texel>();
    memory.res.pitch2D.width = rows.bytes / sizeof(texel);
    memory.res.pitch2D.height = rows.count;
    memory.res.pitch2D.pitchInBytes = padded_pitch(rows);
    cudaTextureDesc access = {};
    access.addressMode[0] = access.addressMode[1] = cudaAddressModeClamp;
    cudaTextureObject_t texture = 0;
    SL_CUDA(call, cudaCreateTextureObject(&texture, &memory, &access, NULL));
    return texture;
}

#endif
