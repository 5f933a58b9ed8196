// GPUs that are taken, hot or old, or that drive a display. This program stands in for CUDA's runtime and for
// NVML, also in the libraries that it loads.
#include "support/support.h"

#include "backends/cuda/device/device.h"
#include "job/backend.h"
#include "modules/loading.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

static int opened[2], major = 9;

cudaError_t cudaDriverGetVersion(int *driverVersion) {
    *driverVersion = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = 2;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
    *prop = (struct cudaDeviceProp){.name = {(char)('A' + device)}};
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device) {
    (void)device;
    *value = attr == cudaDevAttrComputeCapabilityMajor ? major : 0;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    opened[device]++;
    return device == 0 ? cudaErrorDevicesUnavailable : cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *pStream) {
    *pStream = NULL;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device) {
    snprintf(pciBusId, (size_t)len, "%d", device);
    return cudaSuccess;
}

const char *cudaGetErrorString(cudaError_t error) {
    return error == cudaErrorDevicesUnavailable ? "busy" : "an error";
}

static int too_hot(void *handle, unsigned long long *reasons) {
    (void)handle;
    *reasons = 0x20;
    return 0;
}

static int start_nvml(void) {
    return 0;
}

static int find_gpu(const char *place, void **handle) {
    (void)place;
    *handle = opened;
    return 0;
}

// The linker sends this program's own calls of dlopen and dlsym here.
static char nvml;
static const char *name_of_reasons;
void *real_open(const char *path, int mode) __asm__("__real_dlopen");
void *open_library(const char *path, int mode) __asm__("__wrap_dlopen");
void *real_symbol(void *library, const char *name) __asm__("__real_dlsym");
void *find_symbol(void *library, const char *name) __asm__("__wrap_dlsym");

void *open_library(const char *path, int mode) {
    return sl_same(path, "libnvidia-ml.so.1") ? &nvml : real_open(path, mode);
}

void *find_symbol(void *library, const char *name) {
    if (library != &nvml)
        return real_symbol(library, name);
    if (sl_same(name, "nvmlInit_v2"))
        return start_nvml;
    if (sl_same(name, "nvmlDeviceGetHandleByPciBusId_v2"))
        return find_gpu;
    return sl_same(name, name_of_reasons) ? too_hot : NULL;
}

static sl_job *new_job(void) {
    sl_job *job = sl_pool_array(test_pool(), 1, sizeof *job);
    *job = (sl_job){.pool = test_pool(), .call = {.job = job}, .lock = PTHREAD_MUTEX_INITIALIZER};
    return job;
}

static const char *advice_on(cudaError_t status, int its_major) {
    major = its_major;
    assert_true(sl_cuda_select(1, &(sl_error){0}));
    sl_job *job = new_job();
    assert_false(sl_cuda_ok(&job->call, status, "a launch"));
    return job->failure.text;
}

TEST(a_gpu_that_is_taken_is_not_opened_for_the_sake_of_another) {
    sl_error error;
    sl_backend (*backend)(void) = sl_library_symbol("cuda", "sl_this_backend", RTLD_LOCAL, &error);
    assert_true(backend && backend().open(&error));
    assert_int_equal(sl_cuda_select_for(sl_number_value(1), &error), 1);
    assert_int_equal(opened[0], 0);
    assert_int_equal(sl_cuda_select_for(sl_number_value(0), &error), -1);
    expect_contains(error.text, "GPU 0 cannot be used (busy)");
}

TEST(a_gpu_without_code_is_told_of_a_build_that_can_work) {
    expect_contains(advice_on(cudaErrorNoKernelImageForDevice, 8), "CUDA_ARCH=80");
    expect_contains(advice_on(cudaErrorNoKernelImageForDevice, 7),
                    CUDART_VERSION >= 13000 ? "CUDA Toolkit 12" : "CUDA_ARCH=70");
}

TEST(a_watchdogs_time_out_has_a_remedy) {
    expect_contains(advice_on(cudaErrorLaunchTimeout, 9), "a GPU without a display");
}

TEST(a_hot_gpu_is_noticed_under_either_name_of_the_query) {
    SL_FOR_STRING (name, SL_STRINGS("nvmlDeviceGetCurrentClocksEventReasons",
                                    "nvmlDeviceGetCurrentClocksThrottleReasons")) {
        usleep(300000); // it asks only four times a second
        name_of_reasons = name;
        sl_job *job = new_job();
        sl_nvml_warn(job, 1);
        assert_int_equal(job->round.warnings.count, 1);
        expect_contains(job->round.warnings.at[0], "for heat");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_gpu_that_is_taken_is_not_opened_for_the_sake_of_another),
        IN_SCRATCH(a_gpu_without_code_is_told_of_a_build_that_can_work),
        IN_SCRATCH(a_watchdogs_time_out_has_a_remedy),
        IN_SCRATCH(a_hot_gpu_is_noticed_under_either_name_of_the_query),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
