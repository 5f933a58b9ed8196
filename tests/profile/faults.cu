// A program of kernels that each have one well-known fault, or none. test_gpu_profile.c has what each must be
// told.
#include <cuda_runtime.h>

enum { SIDE = 4096, COUNT = SIDE * SIDE, TILE = 32, BLOCK = 256, BLOCKS = COUNT / BLOCK };

static __device__ unsigned place() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ unsigned mixed(unsigned number) {
    number = (number ^ (number >> 15)) * 0x9e3779b1u;
    return number ^ (number >> 13);
}

__global__ void copy(const float4 *in, float4 *out) {
    out[place()] = in[place()];
}

__global__ void transpose_directly(const float *in, float *out) {
    out[place() % SIDE * SIDE + place() / SIDE] = in[place()];
}

__global__ void read_one_field(const float *in, float *out) {
    out[place()] = in[8 * place()];
}

template <int PADDING> __global__ void transpose(const float *in, float *out) {
    __shared__ float tile[TILE][TILE + PADDING];
    for (int row = 0; row < TILE; row += 8)
        tile[row + threadIdx.y][threadIdx.x] =
            in[(blockIdx.y * TILE + row + threadIdx.y) * SIDE + blockIdx.x * TILE + threadIdx.x];
    __syncthreads();
    for (int row = 0; row < TILE; row += 8)
        out[(blockIdx.x * TILE + row + threadIdx.y) * SIDE + blockIdx.y * TILE + threadIdx.x] =
            tile[threadIdx.x][row + threadIdx.y];
}

__global__ void count_in_few_bins(const float *in, float *bins) {
    atomicAdd(&bins[mixed(place()) % 4], in[place()]);
}

__global__ void count_in_shared_bins(const float *in, float *out) {
    __shared__ float bins[BLOCK];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[mixed(place()) % 2], in[place()] + 1);
    __syncthreads();
    out[place()] = bins[threadIdx.x];
}

__global__ void iterate_unevenly(const float *in, float *out) {
    float value = in[place()];
    for (int turns = mixed(place()) % 16 ? 4 : 400; turns > 0; turns--)
        value = value * value + 0.25f;
    out[place()] = value;
}

__global__ void iterate_evenly(const float *in, float *out) {
    float value = in[place()];
    for (int turn = 0; turn < 400; turn++)
        value = value * value + 0.25f;
    out[place()] = value;
}

// The compiler must not know the indices, or it would keep the array in registers.
__global__ void index_own_array(const float *in, float *out) {
    float own[16] = {}, value = in[place()];
    for (unsigned i = 0; i < 16; i++)
        own[mixed(blockIdx.x + i) % 16] += value;
    out[place()] = own[mixed(blockIdx.x) % 16];
}

__global__ void copy_in_few_blocks(const float *in, float *out) {
    for (unsigned i = place(); i < COUNT / 8; i += gridDim.x * blockDim.x)
        out[i] = in[i];
}

__global__ void copy_in_small_blocks(const float *in, float *out) {
    out[place()] = in[place()];
}

__global__ void copy_beside_much_shared_memory(const float *in, float *out) {
    out[place()] = in[place()];
}

int main() {
    float *in, *out;
    if (cudaMalloc(&in, COUNT * sizeof(float)) || cudaMalloc(&out, COUNT * sizeof(float)) ||
        cudaMemset(in, 0, COUNT * sizeof(float)))
        return 1;
    for (int repeat = 0; repeat < 5; repeat++)
        copy<<<BLOCKS / 4, BLOCK>>>((const float4 *)in, (float4 *)out);
    transpose_directly<<<BLOCKS, BLOCK>>>(in, out);
    read_one_field<<<BLOCKS / 8, BLOCK>>>(in, out);
    transpose<0><<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, 8)>>>(in, out);
    transpose<1><<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, 8)>>>(in, out);
    count_in_few_bins<<<BLOCKS / 16, BLOCK>>>(in, out);
    count_in_shared_bins<<<BLOCKS / 16, BLOCK>>>(in, out);
    iterate_unevenly<<<BLOCKS / 4, BLOCK>>>(in, out);
    iterate_evenly<<<BLOCKS / 4, BLOCK>>>(in, out);
    index_own_array<<<BLOCKS / 16, BLOCK>>>(in, out);
    copy_in_few_blocks<<<4, BLOCK>>>(in, out);
    copy_in_small_blocks<<<COUNT / 64, 8>>>(in, out);
    copy_beside_much_shared_memory<<<COUNT / 64, 64, 48 << 10>>>(in, out);
    return cudaGetLastError() || cudaDeviceSynchronize();
}
