// What NVIDIA's management library says of a GPU. Its calls return 0 for success.
#include "backends/cuda/device/device.h"

#include <dlfcn.h>

enum { INSUFFICIENT_SIZE = 7 };
// Reasons for lowered clocks.
enum { POWER_CAP = 0x4, HARDWARE_SLOWDOWN = 0x8, TOO_HOT = 0x20 | 0x40, POWER_BRAKE = 0x80 };

// Asking takes longer than a small case does.
static const double SECONDS_BETWEEN_QUERIES = 0.25;

static void *function(const char *name) {
    static void *library;
    static bool tried;
    if (!tried) {
        tried = true;
        library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
        int (*start)(void) = library ? dlsym(library, "nvmlInit_v2") : NULL;
        library = start && start() == 0 ? library : NULL;
    }
    return library ? dlsym(library, name) : NULL;
}

// By its place on the bus, because NVML and CUDA number the GPUs differently.
static void *handle_of(int device) {
    int (*find)(const char *, void **) = function("nvmlDeviceGetHandleByPciBusId_v2");
    char place[32];
    void *handle = NULL;
    bool found = find && cudaDeviceGetPCIBusId(place, sizeof place, device) == cudaSuccess &&
                 find(place, &handle) == 0;
    return found ? handle : NULL;
}

static bool read_value(const char *name, void *handle, unsigned long long *value) {
    int (*get)(void *, unsigned long long *) = function(name);
    return handle && get && get(handle, value) == 0;
}

void sl_nvml_add_facts(sl_pool *pool, sl_probe *found) {
    int (*get)(char *, unsigned) = function("nvmlSystemGetDriverVersion");
    char version[80];
    if (get && get(version, sizeof version) == 0)
        SL_SET_VALUE(pool, &found->facts, "driver_version", version);
}

static double joules_of(void *handle) {
    unsigned long long millijoules;
    bool known = read_value("nvmlDeviceGetTotalEnergyConsumption", handle, &millijoules);
    return known ? 1e-3 * (double)millijoules : NAN;
}

sl_meter sl_nvml_meter(int device) {
    return (sl_meter){joules_of, handle_of(device)};
}

static unsigned processes_on(void *handle) {
    int (*list)(void *, unsigned *, void *) = function("nvmlDeviceGetComputeRunningProcesses_v3");
    unsigned count = 0;
    return handle && list && list(handle, &count, NULL) == INSUFFICIENT_SIZE ? count : 0;
}

void sl_nvml_warn(const sl_job *job, int device) {
    static double last_query = -INFINITY;
    if (sl_now() - last_query < SECONDS_BETWEEN_QUERIES)
        return;
    void *handle = handle_of(device);
    unsigned long long reasons = 0;
    // Newer drivers deprecate the second name, and older ones lack the first.
    if (!read_value("nvmlDeviceGetCurrentClocksEventReasons", handle, &reasons))
        read_value("nvmlDeviceGetCurrentClocksThrottleReasons", handle, &reasons);
    if (reasons & (TOO_HOT | HARDWARE_SLOWDOWN | POWER_BRAKE))
        sl_warn(&job->call,
                "the GPU slowed itself down for heat or for its power supply; let it cool, plug a "
                "laptop in, and run again (`nvidia-smi -q -d PERFORMANCE` has the cause)");
    else if (reasons & POWER_CAP)
        sl_warn(&job->call,
                "the GPU lowered its clock to stay within its power limit, so some times depend on "
                "what ran before them; run the heaviest cases on their own with --only");
    if (processes_on(handle) > sl_axis_number(&job->subject, "ranks", 1))
        sl_warn(&job->call, "other programs were using the GPU, which slows these rows; wait for them to end "
                            "(`nvidia-smi` lists them), or pick another GPU with `device`");
    last_query = sl_now();
}
