// The GPU's measured limits, each the best of several tries, and those that it has in theory.
#include "backends/cuda/device/device.h"

#include <dlfcn.h>

enum { TRIES = 8, LARGEST_COPY = 1 << 30, BUS_COPY = 128 << 20 };

static double best_seconds(sl_call call, void (*work)(sl_call *), int repeats, bool hold) {
    sl_cuda_time(&call, work, 1, false); // loads the code
    double best = NAN;
    for (int i = 0; i < TRIES; i++)
        best = fmin(best, sl_cuda_time(&call, work, repeats, hold));
    return sl_failed(&call) ? NAN : best;
}

static void copy(sl_call *call) {
    SL_CUDA(call, cudaMemcpyAsync(call->data[1], call->data[0], (size_t)call->rows, cudaMemcpyDefault,
                                  call->stream));
}

static double copy_gbps(sl_call call, void *to, void *from, int64_t bytes, int repeats) {
    call.data[0] = from;
    call.data[1] = to;
    call.rows = bytes;
    return 1e-9 * (double)bytes / best_seconds(call, copy, repeats, true);
}

static double arithmetic_gflops(sl_call call, void (*work)(sl_call *)) {
    call.rows = 1;
    sl_cuda_time(&call, work, 1, false);
    while (sl_cuda_time(&call, work, 1, true) < 1e-3 && call.rows < 1 << 20)
        call.rows *= 2;
    return 1e-9 * sl_probe_flops() * (double)call.rows / best_seconds(call, work, 1, true);
}

static void measure_bus(sl_call call, sl_ceilings *ceilings) {
    int64_t bytes = sl_min(call.rows, BUS_COPY);
    void *host;
    if (cudaHostAlloc(&host, (size_t)bytes, 0) != cudaSuccess) {
        cudaGetLastError();
        return;
    }
    ceilings->download_gbps = copy_gbps(call, host, call.data[0], bytes, 1);
    ceilings->upload_gbps = copy_gbps(call, call.data[1], host, bytes, 1);
    cudaFreeHost(host);
}

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>

// cuBLAS is loaded here only, so that the back end starts quickly and runs without it.
typedef struct {
    cublasHandle_t handle;
    __typeof__(cublasGemmEx) *gemm;
    cudaDataType type;
} product;

static void multiply(sl_call *call) {
    const product *p = call->state;
    static const float floats[] = {1, 0};
    static const double doubles[] = {1, 0};
    bool f64 = p->type == CUDA_R_64F;
    int n = (int)call->width;
    if (p->gemm(p->handle, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, f64 ? (const void *)doubles : floats,
                call->data[0], p->type, n, call->data[0], p->type, n,
                f64 ? (const void *)&doubles[1] : &floats[1], call->data[1], p->type, n,
                f64 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT) != CUBLAS_STATUS_SUCCESS)
        sl_fail(call, "cuBLAS cannot multiply in this format");
}

static double product_gflops(sl_call call, cudaDataType type) {
    void *library = dlopen(sl_word_of("libcublas.so.%d", CUBLAS_VER_MAJOR).text, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return NAN;
    __typeof__(cublasCreate_v2) *create = dlsym(library, "cublasCreate_v2");
    __typeof__(cublasDestroy_v2) *destroy = dlsym(library, "cublasDestroy_v2");
    product p = {.gemm = dlsym(library, "cublasGemmEx"), .type = type};
    if (create(&p.handle) != CUBLAS_STATUS_SUCCESS)
        return NAN;
    // A failure must not spoil the other ceilings. The call's stream takes turns with cuBLAS's default one.
    call.job = &(sl_job){0};
    call.state = &p;
    double best = NAN, seconds = 0;
    for (call.width = 1024; seconds < 2e-3 && call.width * call.width * 8 <= call.rows; call.width *= 2) {
        seconds = best_seconds(call, multiply, 1, true);
        best = fmax(best, 2e-9 * pow((double)call.width, 3) / seconds);
    }
    destroy(p.handle);
    return best;
}
#else
#define product_gflops(call, type) NAN
#endif

static void measure(sl_call call, sl_wanted_ceilings wanted, sl_ceilings *ceilings) {
    sl_probe_fill(&call);
    ceilings->memory_gbps = 2 * copy_gbps(call, call.data[1], call.data[0], call.rows, 1);
    int64_t cached = sl_min(call.rows, (int64_t)sl_cuda_device()->cache_bytes / 4);
    ceilings->cache_gbps = 2 * copy_gbps(call, call.data[1], call.data[0], cached, 16);
    ceilings->launch_s = best_seconds(call, sl_probe_nothing, 100, false);
    if (wanted.f32)
        ceilings->f32_gflops = arithmetic_gflops(call, sl_probe_f32);
    // Some GPUs have tensor cores for f64, which round as the ordinary units do and are twice as fast.
    if (wanted.f64)
        ceilings->f64_gflops =
            fmax(arithmetic_gflops(call, sl_probe_f64), wanted.slow ? product_gflops(call, CUDA_R_64F) : NAN);
    if (wanted.tensor)
        ceilings->tensor_gflops = product_gflops(call, CUDA_R_16F);
    if (wanted.slow)
        measure_bus(call, ceilings);
}

// By the table of arithmetic throughput in NVIDIA's programming guide, since the device does not say.
static int cores_per_multiprocessor(int capability) {
    return capability == 60 || (capability >= 70 && capability <= 80) ? 64 : 128;
}

static double attribute(enum cudaDeviceAttr which, int device) {
    int value = 0;
    return cudaDeviceGetAttribute(&value, which, device) == cudaSuccess && value > 0 ? (double)value : NAN;
}

// A core does a multiply-add in each cycle, and the memory two transfers. Clocks come in kHz.
static void read_theory(int device, sl_ceilings *ceilings) {
    const sl_cuda_limits *limits = sl_cuda_device();
    ceilings->cores = limits->multiprocessors * cores_per_multiprocessor(limits->capability);
    ceilings->clock_ghz = 1e-6 * attribute(cudaDevAttrClockRate, device);
    ceilings->f32_per_cycle = 2;
    ceilings->f64_per_cycle = 2 / attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, device);
    ceilings->memory_theoretical_gbps = 2e-6 * attribute(cudaDevAttrMemoryClockRate, device) *
                                        attribute(cudaDevAttrGlobalMemoryBusWidth, device) / 8;
    cudaGetLastError(); // of an attribute that this GPU lacks
}

void sl_cuda_ceilings(const sl_request *request, sl_ceilings *ceilings) {
    sl_error reported_by_planning;
    int device = sl_cuda_select_for(sl_text_value(request->device), &reported_by_planning);
    if (device < 0)
        return;
    read_theory(device, ceilings);
    ceilings->cache_bytes = (double)sl_cuda_device()->cache_bytes;
    size_t free_bytes = 0, all_bytes = 0;
    cudaMemGetInfo(&free_bytes, &all_bytes);
    sl_job job = {0};
    sl_call call = {.job = &job, .stream = sl_cuda_stream()};
    // Far more than the cache holds, and long enough that starting the copy does not count.
    call.rows =
        sl_min(sl_min(LARGEST_COPY, 32 * (int64_t)sl_cuda_device()->cache_bytes), (int64_t)free_bytes / 4);
    if (SL_CUDA(&call, cudaMalloc(&call.data[0], (size_t)call.rows)) &&
        SL_CUDA(&call, cudaMalloc(&call.data[1], (size_t)call.rows)))
        measure(call, request->wanted, ceilings);
    cudaFree(call.data[0]);
    cudaFree(call.data[1]);
}
