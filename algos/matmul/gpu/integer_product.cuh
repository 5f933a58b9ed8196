// Multiplies the residues of residues.cuh on Hopper's tensor cores, a modulus at a time. Two blocks form a
// cluster and take tiles one above the other. Each fetches half of their common part of B for both, since L2
// could not feed them apart. The limit is arithmetic, at the rate that the card's power allows.
#ifndef MATMUL_INTEGER_PRODUCT_CUH
#define MATMUL_INTEGER_PRODUCT_CUH

#include "residues.cuh"
#include "ring.cuh"

enum { CLUSTER = 2 };

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
typedef ring<INTEGER_TILE_COLUMNS> integer_ring;

static __device__ inline void feed_residues(integer_ring &at, const lines &a, const lines &b, int which,
                                            int2 place) {
    const unsigned share = (at.BYTES - at.A_BYTES) / CLUSTER, rank = blockIdx.x % CLUSTER;
    const uint4 *from_a = a.residues + (which * a.steps * a.padded + place.y * INTEGER_TILE_ROWS) * 8;
    const uint4 *from_b = b.residues + (which * b.steps * b.padded + place.x * INTEGER_TILE_COLUMNS) * 8 +
                          rank * share / sizeof(uint4);
    for (int step = (int)a.steps; step > 0;
         step--, at.advance(), from_a += a.padded * 8, from_b += b.padded * 8) {
        barrier_wait(at.emptied(), at.phase ^ 1);
        barrier_expect(at.filled(), at.BYTES);
        copy_to_shared(at.tiles(), from_a, at.A_BYTES, at.filled());
        copy_to_cluster(at.tiles() + at.A_BYTES + rank * share, from_b, share, at.filled(), CLUSTER);
    }
}

// A stage is given back, to both blocks, once the next one's products are queued.
static __device__ inline void sum_residues(integer_ring &at, int steps, int group, unsigned (&sums)[128]) {
    const unsigned lane = threadIdx.x % 32;
    unsigned previous = 0;
    __builtin_assume(steps > 0);
#pragma unroll
    for (unsigned &sum : sums)
        settle(sum);
#pragma unroll 1
    for (int step = 0; step < steps; step++, previous = at.emptied(), at.advance()) {
        uint64_t a = describe_tile(at.tiles() + group * at.A_BYTES / 2),
                 b = describe_tile(at.tiles() + at.A_BYTES);
        barrier_wait(at.filled(), at.phase);
        begin_multiplying();
#pragma unroll
        for (int chunk = 0; chunk < 8; chunk += 2)
            multiply_add(sums, a + chunk, b + chunk);
        end_multiplying();
        await_earlier_products();
        if (step > 0 && lane < CLUSTER)
            barrier_arrive_in(lane, previous);
    }
    await_products(sums);
    if (lane < CLUSTER)
        barrier_arrive_in(lane, previous);
}
#endif

static __global__ void __launch_bounds__(TENSOR_THREADS, 1)
    multiply_residues(lines a, lines b, moduli all, uint4 *residues) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    // The sums of this many steps stay under 2^31, as the division needs.
    const int LONGEST_RUN = 256;
    integer_ring at = open_ring<INTEGER_TILE_COLUMNS>(CLUSTER);
    cluster_wait();
    const int down = (int)(a.padded / INTEGER_TILE_ROWS / CLUSTER),
              across = (int)(b.padded / INTEGER_TILE_COLUMNS);
    const int group = __shfl_sync(0xffffffffu, threadIdx.x / GROUP_THREADS, 0);
    const int first = blockIdx.x / CLUSTER, stride = gridDim.x / CLUSTER, each = down * across;
    auto own_place = [=](int pair) {
        int2 place = place_of(pair % each, down, across, 8);
        return make_int2(place.x, place.y * CLUSTER + blockIdx.x % CLUSTER);
    };
    if (group == 2) {
        give_up_registers();
        for (int pair = first; threadIdx.x % GROUP_THREADS == 0 && pair < MODULI * each; pair += stride)
            feed_residues(at, a, b, pair / each, own_place(pair));
        cluster_wait();
    } else {
        take_registers();
        for (int pair = first; pair < MODULI * each; pair += stride) {
            const unsigned value = all.at[pair / each].value, inverse = all.at[pair / each].inverse_39;
            unsigned sums[128] = {};
            for (int steps = (int)a.steps; steps > 0; steps -= LONGEST_RUN) {
                sum_residues(at, min(steps, LONGEST_RUN), group, sums);
#pragma unroll
                for (unsigned &sum : sums)
                    sum -= value * (__umulhi(sum, inverse) >> 7);
            }
            const int2 place = own_place(pair);
            const int64_t tile = (int64_t)(pair / each * down * CLUSTER + place.y) * across + place.x;
#pragma unroll
            for (int run = 0; run < RUNS_IN_TILE; run++) {
                unsigned words[4] = {};
#pragma unroll
                for (int i = 0; i < 16; i++)
                    words[i / 4] = __funnelshift_r(words[i / 4], sums[16 * run + i], 8);
                __stcs(residues + (tile * RUNS_IN_TILE + run) * RESIDUE_THREADS + threadIdx.x,
                       make_uint4(words[0], words[1], words[2], words[3]));
            }
        }
        // A block must not end while the other may still write to its barriers.
        cluster_wait();
    }
#else
    (void)a, (void)b, (void)all, (void)residues;
    __trap();
#endif
}

#endif
