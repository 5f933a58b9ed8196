// Neighbours come through the texture unit, which works out addresses in two dimensions and clamps them at
// the border. Textures want aligned rows, so the image is copied into padded ones first.
#include "../common/padded_texture.cuh"
#include "heat.h"

// There are no textures of doubles, so those travel as two integers.
#ifdef SL_F64
typedef int2 texel;
static __device__ double fetch(cudaTextureObject_t image, int x, int y) {
    int2 halves = tex2D<int2>(image, x + 0.5f, y + 0.5f);
    return __hiloint2double(halves.y, halves.x);
}
#else
typedef float texel;
static __device__ float fetch(cudaTextureObject_t image, int x, int y) {
    return tex2D<float>(image, x + 0.5f, y + 0.5f);
}
#endif

static __global__ void step(cudaTextureObject_t from, sl_real *to, int64_t pitch, int columns, int rows,
                            int gap, sl_real rate) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= columns || y >= rows)
        return;
    // Clamping sideways would land in another channel.
    int left = x >= gap ? x - gap : x, right = x + gap < columns ? x + gap : x;
    to[y * pitch + x] = heat_update(fetch(from, x, y), fetch(from, left, y), fetch(from, right, y),
                                    fetch(from, x, y - 1), fetch(from, x, y + 1), rate);
}

static cudaTextureObject_t textures[2];

static padded_rows rows_of(const sl_call *call) {
    return {heat_of(call)->columns * sizeof(sl_real), (size_t)call->rows};
}

static size_t workspace(const sl_call *call) {
    return padded_workspace(rows_of(call), 2);
}

static const char *unsupported(const sl_call *call) {
    const char *reason = too_large_for_texture(heat_of(call)->columns, call->height);
    return reason ? reason : heat_explicit_only(call);
}

static void setup(sl_call *call) {
    for (int turn = 0; turn < 2; turn++)
        textures[turn] = padded_texture<texel>(call, rows_of(call), turn);
}

static void run(sl_call *call) {
    const heat_settings *heat = heat_of(call);
    padded_rows rows = rows_of(call);
    size_t pitch = padded_pitch(rows);
    copy_to_padded(call, rows, 0, call->data[START]);
    for (int64_t done = 0; done < heat->steps && !sl_failed(call); done++)
        SL_LAUNCH(call, step, sl_grid_2d(call, heat->columns, call->rows), sl_block(call), 0,
                  textures[done % 2], (sl_real *)padded_image(call, rows, (done + 1) % 2),
                  (int64_t)(pitch / sizeof(sl_real)), (int)heat->columns, (int)call->rows, heat->channels,
                  (sl_real)heat->rate);
    SL_CUDA(call,
            cudaMemcpy2DAsync(call->data[RESULT], rows.bytes, padded_image(call, rows, heat->steps % 2),
                              pitch, rows.bytes, rows.count, cudaMemcpyDeviceToDevice, sl_stream(call)));
}

static void teardown(sl_call *call) {
    for (cudaTextureObject_t &texture : textures) {
        if (texture)
            SL_CUDA(call, cudaDestroyTextureObject(texture));
        texture = 0;
    }
}

// The steps, and the copies into padded rows and out of them.
static double traffic(const sl_call *call) {
    return heat_pass_for_each_step(call) + 2 * call->problem->bytes;
}

SL_VARIANT(.summary = "neighbours through the texture unit", .order = 20, .block = {32, 8},
           .unsupported = unsupported, .workspace = workspace, .setup = setup, .run = run,
           .teardown = teardown, .traffic = traffic);
