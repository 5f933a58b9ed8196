// Hopper's instructions for feeding and driving its tensor cores, by the names of what they do.
#ifndef MATMUL_HOPPER_CUH
#define MATMUL_HOPPER_CUH

#include <stdint.h>

// Barriers and tiles are named by their addresses in shared memory.
static __device__ inline void barrier_init(unsigned barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals));
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

static __device__ inline void barrier_arrive(unsigned barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}

static __device__ inline void barrier_expect(unsigned barrier, unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
                 : "memory");
}

static __device__ inline void barrier_wait(unsigned barrier, unsigned phase) {
    asm volatile("{ .reg .pred done; AGAIN: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1; @!done "
                 "bra AGAIN; }" ::"r"(barrier),
                 "r"(phase)
                 : "memory");
}

static __device__ inline void copy_to_shared(unsigned to, const void *from, unsigned bytes,
                                             unsigned barrier) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(to),
        "l"(from), "r"(bytes), "r"(barrier)
        : "memory");
}

// Lines of 128 bytes with the 128-byte swizzle, in groups of eight that lie 1024 bytes apart.
static __device__ inline uint64_t describe_tile(unsigned address) {
    return (address & 0x3ffff) >> 4 | 1ull << 16 | 64ull << 32 | 1ull << 62;
}

#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4((i) + 4), SUMS_4((i) + 8), SUMS_4((i) + 12)
#define SUMS_32(i) SUMS_16(i), SUMS_16((i) + 16)

// Queues sums = a b (+ sums, if `keep`) for 64 rows and 16 of K, by a group of four warps: 64 columns, or
// 192.
static __device__ inline void multiply_add(float (&sums)[32], uint64_t a, uint64_t b, int keep) {
    asm volatile(
        "{ .reg .pred keep; setp.ne.b32 keep, %34, 0; wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
        "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
        "}, %32, %33, keep, 1, 1, 0, 0; }"
        : SUMS_32(0)
        : "l"(a), "l"(b), "r"(keep));
}

static __device__ inline void multiply_add(float (&sums)[96], uint64_t a, uint64_t b, int keep) {
    asm volatile(
        "{ .reg .pred keep; setp.ne.b32 keep, %98, 0; wgmma.mma_async.sync.aligned.m64n192k16.f32.f16.f16 {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
        "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
        "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
        "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, "
        "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, "
        "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95"
        "}, %96, %97, keep, 1, 1, 0, 0; }"
        : SUMS_32(0), SUMS_32(32), SUMS_32(64)
        : "l"(a), "l"(b), "r"(keep));
}

static __device__ inline void begin_multiplying(void) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

// The empty statements keep the compiler from reading the sums before they are there.
template <int COUNT> static __device__ inline void finish_multiplying(float (&sums)[COUNT]) {
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        asm volatile("" : "+f"(sums[i])::"memory");
}

#endif
