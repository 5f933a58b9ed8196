// What the products of rewritten matrices share: the length of a line in one step, and the order of tiles.
#ifndef MATMUL_TILES_CUH
#define MATMUL_TILES_CUH

#include "speedlab_cuda.h"

enum { LINE_BYTES = 128 };

// Tiles go down bands of a few rows, so that those in work at one time share their lines of A and B in L2.
static __device__ inline int2 place_of(int tile, int down, int across, int band) {
    int top = tile / (band * across) * band, height = min(band, down - top), within = tile - top * across;
    return make_int2(within / height, top + within % height);
}

#endif
