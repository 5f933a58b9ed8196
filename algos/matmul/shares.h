// How openmp/tuned divides a small or thin product among threads: each takes a rectangle of C or, where K is
// much the longest side, a slab of K.
#ifndef MATMUL_SHARES_H
#define MATMUL_SHARES_H

#include "fitted.h"

// Each thread takes a rectangle of C. Of the grids, the best has the least to multiply and to read in its
// largest. Threads side by side also fight over a cache line in each row.
static int threads_across(product p, int threads) {
    enum { SHARED_LINE = 256 * LINE }; // in multiply-adds
    int best = 1;
    int64_t least = INT64_MAX;
    for (int across = 1; across <= threads; across++) {
        int64_t rows = sl_cut_at(p.m, ROWS / 2, 1, threads / across),
                columns = sl_cut_at(p.n, LINE, 1, across);
        int64_t cost = (rows + ROWS) * (columns + LINE) + (across > 1 ? rows * SHARED_LINE / p.k : 0);
        best = cost < least ? across : best;
        least = sl_min(cost, least);
    }
    return best;
}

static bool shares_depth(product p, int threads) {
    return threads > 1 && p.k >= threads * sl_max(sl_max(p.m, p.n), 4 * (int64_t)LINE);
}

// For each thread, in elements: a block of B, and then perhaps a C of its own.
static int64_t room_for_share(product p, int threads, int64_t tile) {
    return room_for_block(p, tile) + (shares_depth(p, threads) ? LINE * sl_divide_up(p.m * p.n, LINE) : 0);
}

static void multiply_in_rectangles(subproduct whole, int threads, int64_t tile, sl_real *workspace) {
    product p = whole.p;
    int across = threads_across(p, threads), down = threads / across;
    int64_t room = room_for_share(p, threads, tile);
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int part = 0; part < across * down; part++) {
        int64_t row = sl_cut_at(p.m, ROWS / 2, part / across, down),
                column = sl_cut_at(p.n, LINE, part % across, across);
        subproduct own = columns_of(whole, column, sl_cut_at(p.n, LINE, part % across + 1, across) - column);
        own.p.m = sl_cut_at(p.m, ROWS / 2, part / across + 1, down);
        skip_rows(&own, row);
        if (own.p.m > 0 && own.p.n > 0)
            multiply_in_blocks(own, tile, room ? workspace + part * room : NULL);
    }
}

// Adds the other threads' results to elements `begin` to `end` of C.
static void add_results(sl_real *restrict c, const sl_real *results, int64_t room, int threads, int64_t begin,
                        int64_t end) {
    for (int part = 1; part < threads; part++)
        for (int64_t i = begin; i < end; i++)
            c[i] += results[part * room + i];
}

static void multiply_in_slabs(subproduct whole, int threads, int64_t tile, sl_real *workspace) {
    product p = whole.p;
    enum { ADDED_ALONE = 256 * LINE }; // takes about as long as a barrier
    int64_t room = room_for_share(p, threads, tile), count = p.m * p.n;
    sl_real *results = workspace + room_for_block(p, tile);
    bool add_together = threads * count > ADDED_ALONE;
#pragma omp parallel num_threads(threads)
    {
#pragma omp for schedule(static) nowait
        for (int part = 0; part < threads; part++) {
            int64_t start = sl_cut_at(p.k, LINE, part, threads);
            subproduct own = slab_of(whole, start, sl_cut_at(p.k, LINE, part + 1, threads) - start);
            own.p.c = part ? results + part * room : p.c;
            multiply_in_blocks(own, tile, workspace + part * room);
        }
        if (add_together) {
#pragma omp barrier
#pragma omp for schedule(static) nowait
            for (int part = 0; part < threads; part++)
                add_results(p.c, results, room, threads, sl_cut_at(count, LINE, part, threads),
                            sl_cut_at(count, LINE, part + 1, threads));
        }
    }
    if (!add_together)
        add_results(p.c, results, room, threads, 0, count);
}

static void multiply_fitted(const sl_call *call, int threads) {
    product p = product_of(call);
    subproduct whole = {p,
                        p.k,
                        p.n,
                        p.n,
                        COLUMNS,
                        .fetches_c = p.m * p.n > (int64_t)threads * FIRST_CACHE,
                        .past_cache = sl_outgrows_cache(call, call->problem->bytes)};
    if (threads == 1)
        multiply_in_blocks(whole, call->tile, call->workspace);
    else if (shares_depth(p, threads))
        multiply_in_slabs(whole, threads, call->tile, call->workspace);
    else
        multiply_in_rectangles(whole, threads, call->tile, call->workspace);
}

#endif
