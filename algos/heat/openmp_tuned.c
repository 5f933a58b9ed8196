// The image is cut into tiles, each with a halo, that stay with their thread from the first step to the last.
// - A tile takes as many steps as its halo is wide before threads meet, and then swaps only its rim.
// - Those steps follow one another down the tile, in place and two rows apart, so the rows are still in L1.
// - A vector's lanes lie far apart in a row, so the neighbours to the left and right are whole vectors.
// The limit is arithmetic: a little over four vector operations a step, times the share that the halo adds.
#include "loops.h"
#include "rims.h"

#include <assert.h>

// One step for `count` rows: row y becomes the new row y + 1. A pixel's upper and left neighbours are the
// right and lower ones of the pixel above and to its left, so each such pair is added once.
static inline __attribute__((always_inline)) void sweep(sl_vector *rows, int64_t pitch, int64_t vectors,
                                                        int count, sl_real rate) {
    sl_vector here[ROWS + 2], pairs[ROWS + 2];
    here[0] = rows[0];
#pragma GCC unroll 16
    for (int y = 1; y <= count + 1; y++) {
        sl_real *row = (sl_real *)(rows + y * pitch);
        // Past either end, a lane goes on in the lane beside it.
        here[y] = sl_load_vector(row);
        sl_store_vector(row + vectors * SL_LANES, sl_load_vector(row + 1));
        pairs[y] = here[y - 1] + sl_load_vector(row + (vectors - 1) * SL_LANES - 1);
    }
#pragma GCC unroll 2
    for (sl_vector *column = rows; column < rows + vectors; column++) {
        sl_vector pair = column[1] + here[1];
#pragma GCC unroll 16
        for (int y = 1; y <= count; y++) {
            sl_vector right = column[y * pitch + 1], next_pair = right + here[y + 1];
            column[(y - 1) * pitch] = here[y] + rate * (pairs[y] + next_pair - 4 * here[y]);
            here[y] = right;
            pairs[y] = pair;
            pair = next_pair;
        }
        here[count + 1] = column[(count + 1) * pitch + 1];
    }
}

// Takes the rows from `front` to `end` through the first step, and those behind them through the later ones.
// Each step costs the tile a row at both ends. A negative pitch works from the bottom up.
__attribute__((noinline)) static void take_steps(sl_vector *rows, int64_t pitch, int64_t vectors,
                                                 int64_t front, int64_t end, int64_t steps, sl_real rate) {
    for (; steps > 0; steps--, front -= 2, end -= 2) {
        int64_t y = sl_max(front, 0);
        if (end - y == ROWS)
            sweep(rows + y * pitch, pitch, vectors, ROWS, rate);
        else
            for (; y < end; y++)
                sweep(rows + y * pitch, pitch, vectors, 1, rate);
    }
}

typedef struct {
    sl_vector *tiles;
    rims handed_on[2];
} storage;

// A row gets its halo just before its first step, and hands on its rim just after its last, while it is in
// L1.
static void advance(const sl_call *call, const tiling *plan, const storage *room, int64_t index,
                    int64_t pass) {
    int64_t left = heat_of(call)->steps - pass * plan->halo, halo = plan->halo, steps = sl_min(left, halo);
    tile part = tile_at(plan, room->tiles, index, pass);
    if (pass == 0) {
        // Lanes beyond the halo never reach the result, but stray bits there could be slow to compute with.
        memset(room->tiles + index * plan->area, 0, (size_t)plan->area * sizeof *room->tiles);
        copy_tile(plan, &part, call->data[START], true);
    }
    route in, out;
    route_inwards(plan, &part, index, room->handed_on[pass % 2], &in);
    route_outwards(plan, &part, index, room->handed_on[1 - pass % 2], &out);
    bool upwards = pass % 2, is_last = left == steps;
    int64_t height = part.height + 2 * halo, pitch = upwards ? -plan->pitch : plan->pitch;
    sl_vector *rows = part.rows + (upwards ? (height - 1) * plan->pitch : 0);
    for (int64_t front = 0, filled = 0, done = 0; front < height - 2; front += ROWS) {
        int64_t end = sl_min(front + ROWS, height - 2);
        for (; pass > 0 && filled < end + 2; filled++)
            fill_halo(plan, &part, &in, (upwards ? height - 1 - filled : filled) - halo,
                      rows + filled * pitch);
        take_steps(rows, pitch, plan->vectors, front, end, steps, (sl_real)heat_of(call)->rate);
        for (; !is_last && done < end + 2 - 2 * steps; done++)
            hand_on_rim(plan, &part, &out, upwards ? part.height - 1 - done : done, rows + done * pitch);
    }
    part.rows -= steps * pitch;
    if (is_last)
        copy_tile(plan, &part, call->data[RESULT], false);
}

static storage lay_out(const tiling *plan, sl_layout *layout) {
    storage room = {sl_place(layout, plan->count * plan->area, sizeof *room.tiles)};
    for (int turn = 0; turn < 2; turn++)
        room.handed_on[turn] = place_rims(plan, layout);
    return room;
}

static size_t workspace(const sl_call *call) {
    if (!suits_tiles(call))
        return heat_spare_image(call);
    tiling plan = cut_up(call);
    sl_layout layout = {0};
    lay_out(&plan, &layout);
    return layout.used;
}

static void run(sl_call *call) {
    if (!suits_tiles(call)) {
        sl_note(call, "the image is too thin or the steps too few for tiles, so this is the plain loop");
        explicit_steps(call);
        return;
    }
    tiling plan = cut_up(call);
    assert(call->workspace);
    storage room = lay_out(&plan, &(sl_layout){call->workspace});
    int64_t passes = sl_divide_up(heat_of(call)->steps, plan.halo);
#pragma omp parallel
    for (int64_t pass = 0; pass < passes; pass++) {
#pragma omp for schedule(static)
        for (int64_t index = 0; index < plan.count; index++)
            advance(call, &plan, &room, index, pass);
    }
}

// A pass over the tiles between meetings, and the copies into them and out of them.
static double traffic(const sl_call *call) {
    if (!suits_tiles(call))
        return heat_pass_for_each_step(call);
    return (double)(sl_divide_up(heat_of(call)->steps, cut_up(call).halo) + 2) * call->problem->bytes;
}

SL_VARIANT(.summary = "tiles that stay in the cache, and take `tile` steps between meetings", .tile = 16,
           .unsupported = heat_explicit_only, .workspace = workspace, .run = run, .traffic = traffic);
