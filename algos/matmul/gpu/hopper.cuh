// Hopper's instructions for feeding and driving its tensor cores, by the names of what they do.
#ifndef MATMUL_HOPPER_CUH
#define MATMUL_HOPPER_CUH

#include <stdint.h>

// Lets the tensor cores and the copy engine see what this thread has written to shared memory.
static __device__ inline void publish_shared(void) {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// Barriers and tiles are named by their addresses in shared memory.
static __device__ inline void barrier_init(unsigned barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals));
    publish_shared();
}

static __device__ inline void barrier_arrive(unsigned barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}

// At the same barrier of another block of the cluster, or of this one.
static __device__ inline void barrier_arrive_in(unsigned block, unsigned barrier) {
    asm volatile("{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1; "
                 "mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(barrier),
                 "r"(block)
                 : "memory");
}

static __device__ inline void cluster_wait(void) {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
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

// To the same place in each block of the cluster, and counted at each one's barrier.
static __device__ inline void copy_to_cluster(unsigned to, const void *from, unsigned bytes, unsigned barrier,
                                              int blocks) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
                 "[%0], [%1], %2, [%3], %4;" ::"r"(to),
                 "l"(from), "r"(bytes), "r"(barrier), "h"((uint16_t)((1 << blocks) - 1))
                 : "memory");
}

// Queues a thread's copy of 16 aligned bytes. Only the first `bytes` are read, and the others become zeros.
static __device__ inline void copy_pack(unsigned to, const void *from, int bytes, bool wanted) {
    asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %3, 0; "
                 "@wanted cp.async.ca.shared.global.L2::128B [%0], [%1], 16, %2; }" ::"r"(to),
                 "l"(from), "r"(bytes), "r"((int)wanted)
                 : "memory");
}

static __device__ inline void end_batch_of_packs(void) {
    asm volatile("cp.async.commit_group;" ::: "memory");
}

template <int LATER_BATCHES> static __device__ inline void await_packs(void) {
    asm volatile("cp.async.wait_group %0;" ::"n"(LATER_BATCHES) : "memory");
}

// Lines of 128 bytes with the 128-byte swizzle, in groups of eight that lie 1024 bytes apart.
static __device__ inline uint64_t describe_tile(unsigned address) {
    return (address & 0x3ffff) >> 4 | 1ull << 16 | 64ull << 32 | 1ull << 62;
}

#define SUMS_4(as, i) as(sums[i]), as(sums[(i) + 1]), as(sums[(i) + 2]), as(sums[(i) + 3])
#define SUMS_16(as, i) SUMS_4(as, i), SUMS_4(as, (i) + 4), SUMS_4(as, (i) + 8), SUMS_4(as, (i) + 12)
#define SUMS_32(as, i) SUMS_16(as, i), SUMS_16(as, (i) + 16)

// Queues sums = a b (+ sums, if `keep`) for 64 rows and 16 of K, by a group of four warps: 64 columns, or
// 192.
static __device__ inline void multiply_add(float (&sums)[32], uint64_t a, uint64_t b, int keep) {
    asm volatile(
        "{ .reg .pred keep; setp.ne.b32 keep, %34, 0; wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
        "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
        "}, %32, %33, keep, 1, 1, 0, 0; }"
        : SUMS_32("+f", 0)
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
        : SUMS_32("+f", 0), SUMS_32("+f", 32), SUMS_32("+f", 64)
        : "l"(a), "l"(b), "r"(keep));
}

// The same for bytes: 32 of K and 256 columns.
static __device__ inline void multiply_add(unsigned (&sums)[128], uint64_t a, uint64_t b) {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n256k32.s32.u8.u8 {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
        "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
        "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
        "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, "
        "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, "
        "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, "
        "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, "
        "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
        "}, %128, %129, 1;"
        : SUMS_32("+r", 0), SUMS_32("+r", 32), SUMS_32("+r", 64), SUMS_32("+r", 96)
        : "l"(a), "l"(b));
}

// The same for TF32, with `a` in registers: 8 of K, and 16, 32 or 64 columns.
static __device__ inline void multiply_add(float (&sums)[8], const uint4 &a, uint64_t b, int keep) {
    asm volatile(
        "{ .reg .pred keep; setp.ne.b32 keep, %13, 0; wgmma.mma_async.sync.aligned.m64n16k8.f32.tf32.tf32 {"
        "%0, %1, %2, %3, %4, %5, %6, %7"
        "}, {%8, %9, %10, %11}, %12, keep, 1, 1; }"
        : SUMS_4("+f", 0), SUMS_4("+f", 4)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "l"(b), "r"(keep));
}

static __device__ inline void multiply_add(float (&sums)[16], const uint4 &a, uint64_t b, int keep) {
    asm volatile(
        "{ .reg .pred keep; setp.ne.b32 keep, %21, 0; wgmma.mma_async.sync.aligned.m64n32k8.f32.tf32.tf32 {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15"
        "}, {%16, %17, %18, %19}, %20, keep, 1, 1; }"
        : SUMS_16("+f", 0)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "l"(b), "r"(keep));
}

static __device__ inline void multiply_add(float (&sums)[32], const uint4 &a, uint64_t b, int keep) {
    asm volatile(
        "{ .reg .pred keep; setp.ne.b32 keep, %37, 0; wgmma.mma_async.sync.aligned.m64n64k8.f32.tf32.tf32 {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
        "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
        "}, {%32, %33, %34, %35}, %36, keep, 1, 1; }"
        : SUMS_32("+f", 0)
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "l"(b), "r"(keep));
}

static __device__ inline void begin_multiplying(void) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

static __device__ inline void end_multiplying(void) {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// All but those queued last.
static __device__ inline void await_earlier_products(void) {
    asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

// These empty statements keep the compiler from reading a sum before it is there, and from putting off an
// operand until the products have begun.
static __device__ inline void settle(float &sum) {
    asm volatile("" : "+f"(sum)::"memory");
}

static __device__ inline void settle(unsigned &sum) {
    asm volatile("" : "+r"(sum)::"memory");
}

template <typename T, int COUNT> static __device__ inline void await_products(T (&sums)[COUNT]) {
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        settle(sums[i]);
}

#endif
