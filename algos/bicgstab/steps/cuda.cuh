// Runs the steps of steps.h as kernels, with a thread for each index.
#ifndef BICGSTAB_STEPS_CUDA_CUH
#define BICGSTAB_STEPS_CUDA_CUH

#include "machine.h"

#include "speedlab_cuda.h"

#define STEP_CODE static __device__ __forceinline__

enum { WORKERS_RUN = 1, STEP_BLOCK = 128 };

static inline int64_t most_workers(const machine *) {
    return (int64_t)sl_cuda_device()->multiprocessors * sl_cuda_device()->threads_per_multiprocessor / 2;
}

template <typename Body, typename... Arguments>
static __global__ void __launch_bounds__(STEP_BLOCK) run_step(int64_t count, Arguments... arguments) {
    SL_GRID_STRIDE (index, count)
        Body::run(index, arguments...);
}

template <typename Body, typename... Arguments>
static void launch_step(const machine *on, int64_t count, Arguments... arguments) {
    if (!on->is_full && !sl_failed(on->call))
        SL_LAUNCH(on->call, (run_step<Body, Arguments...>), sl_blocks_for(count, STEP_BLOCK), STEP_BLOCK, 0,
                  count, arguments...);
}

// Makes a type of a body, so that a kernel can take it as a template's argument and inline it.
template <typename Function, Function *body> struct step_body {
    template <typename... Arguments> STEP_CODE void run(Arguments... arguments) {
        body(arguments...);
    }
};

#define FOR_EACH(on, count, body, ...) launch_step<step_body<decltype(body), body>>(on, count, __VA_ARGS__)

static inline void wait_for_steps(const machine *on) {
    SL_CUDA(on->call, cudaStreamSynchronize(sl_stream(on->call)));
}

static inline int64_t fetch(const machine *on, const int64_t *address) {
    int64_t value = 0;
    if (!on->is_full)
        SL_CUDA(on->call,
                cudaMemcpyAsync(&value, address, sizeof value, cudaMemcpyDeviceToHost, sl_stream(on->call)));
    wait_for_steps(on);
    return sl_failed(on->call) ? 0 : value;
}

STEP_CODE int64_t add_atomically(int64_t *total, int64_t value) {
    return (int64_t)atomicAdd((unsigned long long *)total, (unsigned long long)value);
}

// Even a stale look spares most threads the atomic operation.
STEP_CODE void raise_atomically(int64_t *largest, int64_t value) {
    if (*largest < value)
        atomicMax((long long *)largest, (long long)value);
}

enum { LOADS_AT_ONCE = 4 };

// 2^shift neighbouring threads share a row, and each has several of its entries in flight.
static __global__ void __launch_bounds__(STEP_BLOCK)
    update_shared_rows(sparse_matrix a, row_update update, int shift) {
    int lanes = 1 << shift, lane = threadIdx.x % lanes;
    int64_t row = ((int64_t)blockIdx.x * STEP_BLOCK + threadIdx.x) >> shift;
    bool exists = row < a.rows;
    int64_t first = exists ? __ldg(a.offsets + row) + lane : 0, end = exists ? __ldg(a.offsets + row + 1) : 0;
    double product = 0;
    for (; first < end; first += LOADS_AT_ONCE * lanes) {
        int left = (int)(end - first), columns[LOADS_AT_ONCE];
        double values[LOADS_AT_ONCE];
#pragma unroll
        for (int i = 0; i < LOADS_AT_ONCE; i++) {
            columns[i] = i * lanes < left ? __ldg(a.columns + first + i * lanes) : 0;
            values[i] = i * lanes < left ? __ldg(a.values + first + i * lanes) : 0;
        }
#pragma unroll
        for (int i = 0; i < LOADS_AT_ONCE; i++)
            product += values[i] * (i * lanes < left ? __ldg(update.x + columns[i]) : 0);
    }
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        product += __shfl_xor_sync(0xffffffffu, product, distance);
    if (exists && lane == 0)
        finish_row(update, row, product);
}

// A matrix that is too small to fill the GPU gets more lanes, to shorten each thread's chain of loads.
static inline void update_rows(const machine *on, sparse_matrix a, row_update update) {
    int64_t entries_for_a_lane = a.entries > 8 * most_workers(on) ? 2 * LOADS_AT_ONCE : LOADS_AT_ONCE / 2;
    int shift = 0;
    while (shift < 5 && (entries_for_a_lane * a.rows << shift) < a.entries)
        shift++;
    if (!sl_failed(on->call))
        SL_LAUNCH(on->call, update_shared_rows, sl_blocks_for(a.rows << shift, STEP_BLOCK), STEP_BLOCK, 0, a,
                  update, shift);
}

#include "steps.h"

#endif
