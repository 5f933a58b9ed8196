// The OpenCL devices.
#include "backends/opencl/device.h"

#include "backends/host/devices.h"
#include "base/memory.h"
#include "base/text.h"

#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

static sl_opencl_device devices[MOST_DEVICES], *current = devices;
static int device_count;

#define ASK(device, what, field) clGetDeviceInfo((device)->id, what, sizeof(field), &(field), NULL)

static void add_text(cJSON *facts, const char *key, cl_device_id id, cl_device_info what) {
    char text[1024] = "";
    clGetDeviceInfo(id, what, sizeof text - 1, text, NULL);
    SL_AUTO char *trimmed = sl_trimmed(text, strlen(text));
    sl_set_text(facts, key, trimmed);
}

static cJSON *add_device(cl_device_id id) {
    sl_opencl_device *device = &devices[device_count];
    *device = (sl_opencl_device){.number = device_count++, .id = id};
    cl_device_type type = 0;
    cl_device_fp_config f64 = 0;
    ASK(device, CL_DEVICE_TYPE, type);
    ASK(device, CL_DEVICE_DOUBLE_FP_CONFIG, f64);
    ASK(device, CL_DEVICE_MAX_COMPUTE_UNITS, device->units);
    ASK(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->largest_group);
    ASK(device, CL_DEVICE_GLOBAL_MEM_SIZE, device->memory_bytes);
    ASK(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->largest_buffer);
    ASK(device, CL_DEVICE_LOCAL_MEM_SIZE, device->local_bytes);
    ASK(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, device->cache_bytes);
    device->is_cpu = type & CL_DEVICE_TYPE_CPU;
    device->has_f64 = f64 != 0;

    cJSON *facts = cJSON_CreateObject();
    add_text(facts, "name", id, CL_DEVICE_NAME);
    sl_set_text(facts, "type", device->is_cpu ? "CPU" : type & CL_DEVICE_TYPE_GPU ? "GPU" : "accelerator");
    add_text(facts, "version", id, CL_DEVICE_VERSION);
    add_text(facts, "driver", id, CL_DRIVER_VERSION);
    sl_set_number(facts, "compute_units", device->units);
    sl_set_number(facts, "memory_bytes", (double)device->memory_bytes);
    return facts;
}

const cJSON *sl_opencl_devices(void) {
    static cJSON *list;
    if (list)
        return list;
    list = cJSON_CreateArray();
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count);
    for (cl_uint platform = 0; platform < platform_count && platform < MOST_PLATFORMS; platform++) {
        cl_device_id ids[MOST_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS)
            continue;
        for (cl_uint i = 0; i < count && device_count < MOST_DEVICES; i++)
            cJSON_AddItemToArray(list, add_device(ids[i]));
    }
    return list;
}

bool sl_opencl_probe(cJSON *facts, sl_error *reason) {
    if (!sl_first(sl_opencl_devices()))
        return sl_failure(reason,
                          "no OpenCL device here; install your GPU's OpenCL driver, or pocl-opencl-icd "
                          "to run on the CPU");
    sl_set_copy(facts, "devices", sl_opencl_devices());
    return true;
}

const sl_opencl_device *sl_opencl_select(const cJSON *point, sl_error *error) {
    SL_AUTO_JSON cJSON *facts = cJSON_CreateObject();
    if (!sl_opencl_probe(facts, error))
        return NULL;
    int usual = 0;
    while (usual < device_count &&
           !sl_same(sl_text(cJSON_GetArrayItem(sl_opencl_devices(), usual), "type"), "GPU"))
        usual++;
    int number = sl_pick_device(point, sl_opencl_devices(), usual < device_count ? usual : 0, error);
    return number < 0 ? NULL : (current = &devices[number]);
}

const sl_opencl_device *sl_opencl_current(void) {
    return current;
}

bool sl_opencl_open(sl_call *call) {
    cl_int status = CL_SUCCESS;
    if (!current->context)
        current->context = clCreateContext(NULL, 1, &current->id, NULL, NULL, &status);
    if (current->context && !current->queue)
        current->queue =
            clCreateCommandQueue(current->context, current->id, CL_QUEUE_PROFILING_ENABLE, &status);
    call->stream = current->queue;
    return sl_opencl_ok(call, status, "opening the device");
}

void *sl_opencl_allocate(const sl_call *call, size_t bytes) {
    cl_int status;
    cl_mem buffer = clCreateBuffer(current->context, CL_MEM_READ_WRITE, bytes ? bytes : 1, NULL, &status);
    return sl_opencl_ok(call, status, "allocating device memory") ? buffer : NULL;
}

void sl_opencl_free(void *buffer) {
    if (buffer)
        clReleaseMemObject(buffer);
}

bool sl_opencl_ok(const sl_call *call, cl_int status, const char *what) {
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY)
        sl_fail(call, "%s: out of memory; use a smaller size", what);
    else if (status != CL_SUCCESS)
        sl_fail(call, "%s: OpenCL error %d, which CL/cl.h names", what, status);
    return status == CL_SUCCESS;
}
