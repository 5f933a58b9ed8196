// The window comes through the texture unit, which works out addresses in two dimensions. Textures want
// aligned rows, so the image is copied into padded ones first.
#include "../common/padded_texture.cuh"
#include "median.h"

// The texture starts `above` rows before the call's first.
static __global__ void filter(cudaTextureObject_t image, int above, median_piece piece) {
    SL_GRID_STRIDE_Y (y, piece.rows)
        SL_GRID_STRIDE (x, piece.columns) {
            float across = (int)x + 0.5f, down = (int)y + above + 0.5f;
            uint8_t window[9];
            for (int i = 0; i < 9; i++)
                window[i] = tex2D<uint8_t>(image, across + (i % 3 - 1) * piece.gap, down + (i / 3 - 1));
            piece.to[y * piece.columns + x] =
                median_on_border(&piece, x, y) ? window[4] : median_around(window + 4, 3, 1);
        }
}

static int rows_above(const sl_call *call) {
    return call->first_row > 0;
}

static padded_rows rows_with_halo(const sl_call *call) {
    int below = call->first_row + call->rows < call->height;
    return {(size_t)median_piece_of(call).columns, (size_t)(rows_above(call) + call->rows + below)};
}

static const char *unsupported(const sl_call *call) {
    return too_large_for_texture(median_piece_of(call).columns, call->height);
}

// Any piece of this many rows must fit.
static size_t workspace(const sl_call *call) {
    return padded_workspace({rows_with_halo(call).bytes, (size_t)call->rows + 2}, 1);
}

static void setup(sl_call *call) {
    call->state = (void *)padded_texture<uint8_t>(call, rows_with_halo(call), 0);
}

static void run(sl_call *call) {
    median_piece piece = median_piece_of(call);
    padded_rows rows = rows_with_halo(call);
    copy_to_padded(call, rows, 0, piece.from - rows_above(call) * piece.columns);
    SL_LAUNCH(call, filter, sl_grid_2d(call, piece.columns, piece.rows), sl_block(call), 0,
              (cudaTextureObject_t)call->state, rows_above(call), piece);
}

static void teardown(sl_call *call) {
    if (call->state)
        SL_CUDA(call, cudaDestroyTextureObject((cudaTextureObject_t)call->state));
}

// The copy moves as much as the filter does.
static double traffic(const sl_call *call) {
    return 2 * call->problem->bytes;
}

SL_VARIANT(.summary = "windows through the texture unit", .order = 20, .traits = SL_USES_GRID,
           .block = {32, 8}, .unsupported = unsupported, .workspace = workspace, .setup = setup, .run = run,
           .teardown = teardown, .traffic = traffic);
