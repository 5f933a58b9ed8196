// How openmp/tuned cuts an image into tiles, and moves values between the two.
#ifndef HEAT_TILES_H
#define HEAT_TILES_H

#include "heat.h"
#include "speedlab_vector.h"

// The rows that one sweep holds in registers, and the most vectors in a row for which a sweep fits in L1.
enum { ROWS = SL_VECTOR_BYTES == 64 ? 8 : 4, LONGEST_ROW = 2688 / SL_VECTOR_BYTES };
// Two halos take at most half of such a row, so that a tile's own part is as wide as the rim that it hands
// on.
enum { WIDEST_HALO = SL_LANES < 4 ? LONGEST_ROW * SL_LANES / 4 : LONGEST_ROW };

typedef struct {
    int64_t width, height, across, down, count; // of the image and of its tiles, which have one channel each
    int channels, halo;
    int64_t vectors, pitch, area; // vectors in a tile's row, between its rows, and in all of it
} tiling;

typedef struct {
    int64_t left, top, width, height; // of its own part of the image
    int channel;
    sl_vector *rows; // the first row of its halo
} tile;

// In a thin image the halo would be most of the work. Laying out the tiles costs about seven plain steps.
static bool suits_tiles(const sl_call *call) {
    return call->width >= 4 * (int64_t)SL_LANES && call->rows >= 8 && heat_of(call)->steps >= 8;
}

// Has one more vector, for a row's neighbour on the right. No two rows of a sweep may start at nearly the
// same place in a page: they would share cache sets, and the CPU would make loads from one wait for stores to
// the other.
static int64_t pitch_for(int64_t vectors) {
    enum { PAGE = 4096 / SL_VECTOR_BYTES, NEAR = 3 };
    int64_t pitch = vectors + 1;
    for (int64_t apart = 1; apart <= ROWS + 1; apart++)
        if (apart * pitch > PAGE / 2 && (apart * pitch + NEAR) % PAGE <= (int64_t)2 * NEAR)
            pitch++, apart = 0;
    return pitch;
}

static tiling cut_up(const sl_call *call) {
    tiling plan = {call->width, call->rows, .channels = heat_of(call)->channels};
    int64_t thickness = sl_min(plan.width, plan.height), steps = heat_of(call)->steps;
    plan.halo = (int)sl_min(sl_min(call->tile, steps), sl_min(thickness / 8, WIDEST_HALO));
    int64_t fewest_across = sl_divide_up(plan.width, LONGEST_ROW * SL_LANES - 2 * plan.halo);
    int64_t most_down = sl_min(call->threads, plan.height / (4 * (int64_t)plan.halo));
    int64_t most_across = sl_min(fewest_across + call->threads, plan.width / (4 * (int64_t)plan.halo));
    // The cut that leaves the busiest thread the least to do.
    double least = INFINITY;
    for (int64_t across = fewest_across; across <= sl_max(most_across, fewest_across); across++)
        for (int64_t down = 1; down <= most_down; down++) {
            int64_t vectors =
                sl_divide_up(sl_divide_up(plan.width, across) + 2 * (int64_t)plan.halo, SL_LANES);
            int64_t rows = sl_divide_up(plan.height, down), count = across * down * plan.channels;
            double work = (double)(sl_divide_up(count, call->threads) * (vectors + 2) *
                                   (rows + 2 * (int64_t)plan.halo));
            if (work >= least)
                continue;
            least = work;
            plan.across = across, plan.down = down, plan.count = count, plan.vectors = vectors;
            plan.pitch = pitch_for(vectors);
            plan.area = plan.pitch * (rows + 3 * (int64_t)plan.halo);
        }
    return plan;
}

// A pass moves the rows by the width of the halo: up, and the next one down again.
static tile tile_at(const tiling *plan, sl_vector *storage, int64_t index, int64_t pass) {
    int64_t column = index / plan->channels % plan->across, row = index / plan->channels / plan->across;
    int64_t left = sl_share(plan->width, column, plan->across), top = sl_share(plan->height, row, plan->down);
    return (tile){left,
                  top,
                  sl_share(plan->width, column + 1, plan->across) - left,
                  sl_share(plan->height, row + 1, plan->down) - top,
                  (int)(index % plan->channels),
                  storage + index * plan->area + (pass % 2 ? 0 : plan->halo * plan->pitch)};
}

// Where a pixel lies in a tile's row, counted from the left of the halo.
static inline int place_in_row(const tiling *plan, int64_t x) {
    int vectors = (int)plan->vectors;
    return (int)x % vectors * SL_LANES + (int)x / vectors;
}

// From the image, all that the tile has room for; or to the image, its own part.
static inline void copy_tile(const tiling *plan, const tile *part, sl_real *image, bool inwards) {
    int64_t in_image[LONGEST_ROW * SL_LANES], out = inwards ? plan->halo : 0;
    int in_tile[LONGEST_ROW * SL_LANES], count = (int)(inwards ? plan->vectors * SL_LANES : part->width);
    for (int i = 0; i < count; i++) {
        in_image[i] = heat_mirror(part->left - out + i, plan->width) * plan->channels + part->channel;
        in_tile[i] = place_in_row(plan, plan->halo - out + i);
    }
    for (int64_t y = -out; y < part->height + out; y++) {
        sl_real *outer = image + heat_mirror(part->top + y, plan->height) * plan->width * plan->channels;
        sl_real *inner = (sl_real *)(part->rows + (y + plan->halo) * plan->pitch);
#pragma GCC unroll 4
        for (int i = 0; i < count; i++)
            if (inwards)
                inner[in_tile[i]] = outer[in_image[i]];
            else
                outer[in_image[i]] = inner[in_tile[i]];
    }
}

#endif
