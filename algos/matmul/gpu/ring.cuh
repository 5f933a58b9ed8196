// The frame of a product on Hopper's tensor cores. A block stays on its multiprocessor and takes tile after
// tile of C. One thread keeps a ring of stages filled, and two groups of warps each work on 64 rows.
#ifndef MATMUL_RING_CUH
#define MATMUL_RING_CUH

#include "tiles.cuh"

enum { TILE_ROWS = 128, GROUP_THREADS = 128, TENSOR_THREADS = 3 * GROUP_THREADS, RING_BYTES = 200 << 10 };
// Beside the ring: room to align it for the swizzle, and its barriers.
enum { TENSOR_SHARED_BYTES = RING_BYTES + 2048 };

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#include "hopper.cuh"

template <int COLUMNS> struct ring {
    enum {
        A_BYTES = TILE_ROWS * LINE_BYTES,
        BYTES = A_BYTES + COLUMNS * LINE_BYTES,
        STAGES = RING_BYTES / BYTES
    };
    unsigned base, stage, phase;

    __device__ unsigned tiles() const {
        return base + stage * BYTES;
    }
    __device__ unsigned filled() const {
        return base + RING_BYTES + 16 * stage;
    }
    __device__ unsigned emptied() const {
        return filled() + 8;
    }
    __device__ void advance() {
        stage = stage + 1 == STAGES ? 0 : stage + 1;
        phase ^= stage == 0;
    }
};

// A stage is empty once every summing warp of `blocks` blocks has said so. The blocks must meet before its
// use.
template <int COLUMNS> static __device__ inline ring<COLUMNS> open_ring(int blocks) {
    SL_DYNAMIC_SHARED(char, shared);
    ring<COLUMNS> at = {((unsigned)__cvta_generic_to_shared(shared) + 1023) & ~1023u, 0, 0};
    if (threadIdx.x < at.STAGES) {
        ring<COLUMNS> own = {at.base, threadIdx.x, 0};
        barrier_init(own.filled(), 1);
        barrier_init(own.emptied(), blocks * 2 * GROUP_THREADS / 32);
    }
    return at;
}

// The group that feeds the ring leaves its registers to those that sum.
static __device__ inline void give_up_registers(void) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
}

static __device__ inline void take_registers(void) {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
}
#endif

#endif
