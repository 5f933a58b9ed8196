// How openmp/tuned's tiles hand their rims to their neighbours. The rows of the upper and lower rims go as
// whole vectors, and the sides packed, so that few cache lines pass between cores.
#ifndef HEAT_RIMS_H
#define HEAT_RIMS_H

#include "tiles.h"

// Passes take turns with two of these.
typedef struct {
    sl_vector *ends; // for each tile, its first and its last `halo` rows
    sl_real *
        sides; // for each column of tiles, its left and then its right `halo` values, of all the image's rows
} rims;

static rims place_rims(const tiling *plan, sl_layout *layout) {
    rims room = {sl_place(layout, plan->count * 2 * plan->halo * plan->vectors, sizeof *room.ends)};
    room.sides =
        sl_place(layout, plan->across * plan->channels * 2 * plan->height * plan->halo, sizeof *room.sides);
    return room;
}

// One tile's way into `rims`. Of each pair, the first is for the top or the left.
typedef struct {
    sl_vector *ends[2]; // the upper row of each
    int64_t end_pitches[2];
    sl_real *sides[2];
    int places[2][WIDEST_HALO]; // in the tile's row, of each value of a side
} route;

static sl_vector *end_of(const tiling *plan, rims room, int64_t index, int end) {
    return room.ends + (2 * index + end) * plan->halo * plan->vectors;
}

static sl_real *side_of(const tiling *plan, rims room, int64_t index, int side) {
    return room.sides + (2 * (index % (plan->across * plan->channels)) + side) * plan->height * plan->halo;
}

static void route_outwards(const tiling *plan, const tile *part, int64_t index, rims room, route *way) {
    for (int which = 0; which < 2; which++) {
        way->ends[which] = end_of(plan, room, index, which);
        way->sides[which] = side_of(plan, room, index, which);
        for (int i = 0; i < plan->halo; i++)
            way->places[which][i] = place_in_row(plan, (which ? part->width : plan->halo) + i);
    }
}

// At the image's border, a tile's halo is its own rim, mirrored.
static void route_inwards(const tiling *plan, const tile *part, int64_t index, rims room, route *way) {
    for (int which = 0; which < 2; which++) {
        int64_t beside = which ? plan->channels : -plan->channels, last = plan->halo - 1;
        bool mirrors = which ? part->top + part->height == plan->height : part->top == 0;
        way->ends[which] = mirrors ? end_of(plan, room, index, which) + last * plan->vectors
                                   : end_of(plan, room, index + beside * plan->across, !which);
        way->end_pitches[which] = mirrors ? -plan->vectors : plan->vectors;
        mirrors = which ? part->left + part->width == plan->width : part->left == 0;
        way->sides[which] =
            mirrors ? side_of(plan, room, index, which) : side_of(plan, room, index + beside, !which);
        for (int i = 0; i < plan->halo; i++)
            way->places[which][i] =
                place_in_row(plan, (which ? part->width + plan->halo : 0) + (mirrors ? last - i : i));
    }
}

// These two take row `y` of the tile's own part, which for the halo is below 0 or beyond its height.
static void fill_halo(const tiling *plan, const tile *part, const route *way, int64_t y, sl_vector *row) {
    int64_t halo = plan->halo, at = heat_mirror(part->top + y, plan->height) * halo;
    if (y < 0 || y >= part->height)
        memcpy(row, way->ends[y >= 0] + (y < 0 ? y + halo : y - part->height) * way->end_pitches[y >= 0],
               (size_t)plan->vectors * sizeof *row);
    for (int side = 0; side < 2; side++)
#pragma GCC unroll 4
        for (int64_t i = 0; i < halo; i++)
            ((sl_real *)row)[way->places[side][i]] = way->sides[side][at + i];
}

static void hand_on_rim(const tiling *plan, const tile *part, const route *way, int64_t y,
                        const sl_vector *row) {
    int64_t halo = plan->halo, at = (part->top + y) * halo, from_lower = y - (part->height - halo);
    if (y < halo || from_lower >= 0)
        memcpy(way->ends[y >= halo] + (y < halo ? y : from_lower) * plan->vectors, row,
               (size_t)plan->vectors * sizeof *row);
    for (int side = 0; side < 2; side++)
#pragma GCC unroll 4
        for (int64_t i = 0; i < halo; i++)
            way->sides[side][at + i] = ((const sl_real *)row)[way->places[side][i]];
}

#endif
