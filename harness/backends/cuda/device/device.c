// The GPU in use.
#include "backends/cuda/device/device.h"

enum { MOST_DEVICES = 64 };

static struct {
    sl_cuda_limits limits;
    cudaStream_t stream;
} devices[MOST_DEVICES], *current = devices;

static int attribute(enum cudaDeviceAttr which, int device) {
    int value = 0;
    cudaDeviceGetAttribute(&value, which, device);
    return value;
}

static sl_word version_text(int number) {
    return sl_word_of("%d.%d", number / 1000, number % 1000 / 10);
}

static bool count_devices(int *count, sl_error *reason) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    cudaError_t status = cudaGetDeviceCount(count);
    if (driver == 0)
        return sl_failure(reason, "no NVIDIA GPU or driver here; run this on a machine that has one");
    if (status == cudaErrorInsufficientDriver)
        return sl_failure(reason,
                          "the driver has CUDA %s and this build needs %s; build with an older toolkit",
                          version_text(driver).text, version_text(CUDART_VERSION).text);
    if (status != cudaSuccess || *count == 0)
        return sl_failure(reason, "no GPU can be used (%s); see `nvidia-smi` and CUDA_VISIBLE_DEVICES",
                          cudaGetErrorString(status));
    return true;
}

bool sl_cuda_probe(sl_pool *pool, sl_probe *found, sl_error *reason) {
    int count = 0, driver = 0;
    SL_SET_VALUE(pool, &found->facts, "toolkit", version_text(CUDART_VERSION).text);
    if (!count_devices(&count, reason))
        return false;
    cudaDriverGetVersion(&driver);
    SL_SET_VALUE(pool, &found->facts, "driver", version_text(driver).text);
    for (int device = 0; device < count; device++) {
        struct cudaDeviceProp properties;
        if (cudaGetDeviceProperties(&properties, device) != cudaSuccess)
            continue;
        sl_device_info *info = SL_ADD(pool, &found->devices);
        info->name = sl_pool_copy(pool, properties.name);
        SL_SET_VALUE(pool, &info->facts, "capability",
                     sl_word_of("%d.%d", properties.major, properties.minor).text);
        SL_SET_VALUE(pool, &info->facts, "multiprocessors", properties.multiProcessorCount);
        SL_SET_VALUE(pool, &info->facts, "memory_bytes", properties.totalGlobalMem);
        SL_SET_VALUE(pool, &info->facts, "cache_bytes", properties.l2CacheSize);
    }
    return true;
}

bool sl_cuda_select(int device, sl_error *error) {
    int count = 0;
    if (!count_devices(&count, error))
        return false;
    if (device >= count || device >= MOST_DEVICES)
        return sl_failure(error, "there is no GPU %d; `device` may be 0 to %d here", device, count - 1);
    current = &devices[device];
    cudaError_t status = cudaSetDevice(device);
    // An ordinary stream, so that our events also wait for a kernel that a user launches on the default one.
    if (status == cudaSuccess && !current->stream)
        status = cudaStreamCreate(&current->stream);
    if (status != cudaSuccess)
        return sl_failure(error, "GPU %d cannot be used (%s); see `nvidia-smi`", device,
                          cudaGetErrorString(status));
    current->limits = (sl_cuda_limits){
        .capability = 10 * attribute(cudaDevAttrComputeCapabilityMajor, device) +
                      attribute(cudaDevAttrComputeCapabilityMinor, device),
        .multiprocessors = attribute(cudaDevAttrMultiProcessorCount, device),
        .threads_per_multiprocessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor, device),
        .threads_per_block = attribute(cudaDevAttrMaxThreadsPerBlock, device),
        .shared_per_block = (size_t)attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
        .cache_bytes = (size_t)attribute(cudaDevAttrL2CacheSize, device),
        .has_watchdog = attribute(cudaDevAttrKernelExecTimeout, device),
    };
    return true;
}

sl_devices sl_cuda_devices(void) {
    static sl_pool pool;
    static sl_probe found;
    sl_error reported_by_selecting;
    if (!found.facts.count)
        sl_cuda_probe(&pool, &found, &reported_by_selecting);
    return found.devices;
}

int sl_cuda_select_for(sl_value wanted, sl_error *error) {
    int device = sl_pick_device(wanted, sl_cuda_devices(), 0, error);
    return device >= 0 && sl_cuda_select(device, error) ? device : -1;
}

cudaStream_t sl_cuda_stream(void) {
    return current->stream;
}

const sl_cuda_limits *sl_cuda_device(void) {
    return &current->limits;
}

bool sl_cuda_ok(const sl_call *call, cudaError_t status, const char *what) {
    bool lacks_code = status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion;
    if (lacks_code && CUDART_VERSION >= 13000 && current->limits.capability < 75)
        sl_fail(call, "toolkit 13 and later have no code for this GPU; build again with CUDA Toolkit 12");
    else if (lacks_code)
        sl_fail(call, "this build has no code for the GPU; build again with `make CUDA_ARCH=%d`",
                current->limits.capability);
    else if (status == cudaErrorLaunchTimeout)
        sl_fail(call,
                "the display's watchdog ended a kernel that ran for seconds; use a smaller size, split the "
                "work into shorter launches, or pick a GPU without a display with `device`");
    else if (status != cudaSuccess)
        sl_fail(call, "%s: %s", what, cudaGetErrorString(status));
    return status == cudaSuccess;
}
