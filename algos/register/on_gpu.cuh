// What the GPU variants share: the pyramid's images, and the sums over the band.
#ifndef REGISTER_ON_GPU_CUH
#define REGISTER_ON_GPU_CUH

#include "pixels.h"
#include "speedlab_cuda.h"

enum { SUM_THREADS = 512, SUM_WARPS = SUM_THREADS / 32, MOST_SUM_BLOCKS = 256 };
// The scratch that add_band needs.
enum { BLOCK_SUMS_BYTES = MOST_SUM_BLOCKS * SUMS * sizeof(float) };

static __global__ void halve_pixels(distance_map larger, distance_map smaller) {
    SL_GRID_STRIDE (pixel, pixels_of(smaller))
        ((uint8_t *)smaller.mask)[pixel] =
            halved_pixel(larger, (int)pixel % smaller.width, (int)pixel / smaller.width);
}

static void halve_on_gpu(const sl_call *call, distance_map larger, distance_map smaller) {
    SL_LAUNCH(call, halve_pixels, sl_blocks_for(pixels_of(smaller), 256), 256, 0, larger, smaller);
}

template <bool GAUSS_NEWTON>
static __global__ void __launch_bounds__(SUM_THREADS)
    add_pixels(level_maps images, placement where, float *of_block) {
    __shared__ float of_warp[SUM_WARPS][SUMS];
    float sums[SUMS] = {};
    SL_GRID_STRIDE (pixel, pixels_of(images.fixed)) {
        int x = (int)pixel % images.fixed.width, y = (int)pixel / images.fixed.width;
        if (GAUSS_NEWTON)
            add_newton_terms(&images, where, x, y, sums);
        else
            add_descent_terms(&images, where, x, y, sums);
    }
#pragma unroll
    for (int i = 0; i < SUMS; i++) {
        float sum = GAUSS_NEWTON || i < NORMAL ? sl_warp_sum(sums[i]) : 0;
        if (threadIdx.x % 32 == 0)
            of_warp[threadIdx.x / 32][i] = sum;
    }
    __syncthreads();
    if (threadIdx.x < SUMS) {
        float sum = 0;
        for (int warp = 0; warp < SUM_WARPS; warp++)
            sum += of_warp[warp][threadIdx.x];
        of_block[blockIdx.x * SUMS + threadIdx.x] = sum;
    }
}

// The host adds the blocks' sums, in a fixed order, so that every run takes the same steps.
template <bool GAUSS_NEWTON>
static void add_band(const sl_call *call, const level_maps *images, placement where, void *scratch,
                     double *sums) {
    float of_block[MOST_SUM_BLOCKS][SUMS];
    int blocks = (int)sl_min(sl_divide_up(pixels_of(images->fixed), 2 * SUM_THREADS), MOST_SUM_BLOCKS);
    SL_LAUNCH(call, add_pixels<GAUSS_NEWTON>, blocks, SUM_THREADS, 0, *images, where, (float *)scratch);
    if (!SL_CUDA(call, cudaMemcpyAsync(of_block, scratch, blocks * sizeof of_block[0], cudaMemcpyDeviceToHost,
                                       sl_stream(call))) ||
        !SL_CUDA(call, cudaStreamSynchronize(sl_stream(call))))
        return;
    for (int block = 0; block < blocks; block++)
        for (int i = 0; i < SUMS; i++)
            sums[i] += of_block[block][i];
}

static void search_from_host(const sl_call *call, const register_method *method) {
    pose found = register_search(call, method);
    // A copy from pageable memory has left its source when it returns.
    SL_CUDA(call,
            cudaMemcpyAsync(call->data[POSE], &found, sizeof found, cudaMemcpyHostToDevice, sl_stream(call)));
}

#endif
