// OpenCL's entry points that make queues, enqueue or wait. The back end is loaded before any variant, so a
// variant and its libraries call these, which tell the timer and pass the call on to the driver.
#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "backends/opencl/timer.h"

#include "base/pool.h"

// ---- Queues, which all get profiling ----

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret) {
    return SL_ORIGINAL(clCreateCommandQueue)(context, device, properties | CL_QUEUE_PROFILING_ENABLE,
                                             errcode_ret);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret) {
    __auto_type create = SL_ORIGINAL(clCreateCommandQueueWithProperties);
    if (!create) {
        if (errcode_ret)
            *errcode_ret = CL_INVALID_OPERATION;
        return NULL;
    }
    SL_LOCAL_POOL(pool);
    size_t length = 0;
    while (properties && properties[length])
        length += 2;
    cl_queue_properties *pairs = sl_pool_array(pool, length + 3, sizeof *pairs);
    pairs[0] = CL_QUEUE_PROPERTIES;
    pairs[1] = CL_QUEUE_PROFILING_ENABLE;
    for (size_t from = 0, to = 2; from < length; from += 2)
        if (properties[from] == CL_QUEUE_PROPERTIES) {
            pairs[1] |= properties[from + 1];
        } else {
            pairs[to++] = properties[from];
            pairs[to++] = properties[from + 1];
        }
    return create(context, device, pairs, errcode_ret);
}

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)

// ---- Calls that only launch or wait ----

#define PASS_ON(name, ...)                                                                                   \
    cl_int name(SL_PARAMETERS_OF(__VA_ARGS__)) {                                                             \
        sl_opencl_enter_driver();                                                                            \
        cl_int status = SL_ORIGINAL(name)(SL_ARGUMENTS_OF(__VA_ARGS__));                                     \
        sl_opencl_leave_driver();                                                                            \
        return status;                                                                                       \
    }

// clang-format off
PASS_ON(clSetKernelArg, cl_kernel, cl_uint, size_t, const void *)
PASS_ON(clFlush, cl_command_queue)
PASS_ON(clFinish, cl_command_queue)
PASS_ON(clWaitForEvents, cl_uint, const cl_event *)
// clang-format on

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
    sl_opencl_note_user_event();
    return SL_ORIGINAL(clSetUserEventStatus)(event, status);
}

// ---- Commands, which all get an event. Markers and barriers do no work, and are left alone. ----

static void after_command(cl_command_queue queue, cl_event made, cl_event *wanted, const char *function,
                          cl_kernel kernel) {
    if (made)
        sl_opencl_trace_command(queue, made, function, kernel);
    if (made && wanted) {
        clRetainEvent(made);
        *wanted = made;
    }
    if (made)
        sl_opencl_note_command(queue, made);
    sl_opencl_leave_driver();
}

#define KERNEL_AMONG(...) KERNEL_IF_FIRST(__VA_ARGS__)
#define KERNEL_IF_FIRST(first, ...) _Generic((first), cl_kernel : (first), default : NULL)

// The types are those between the queue and the list of events to wait for.
#define COMMAND(name, ...)                                                                                   \
    cl_int name(cl_command_queue queue, SL_PARAMETERS_OF(__VA_ARGS__), cl_uint waits,                        \
                const cl_event *wait_list, cl_event *event) {                                                \
        sl_opencl_enter_driver();                                                                            \
        __auto_type enqueue = SL_ORIGINAL(name);                                                             \
        cl_event made = NULL;                                                                                \
        cl_int status = enqueue ? enqueue(queue, SL_ARGUMENTS_OF(__VA_ARGS__), waits, wait_list, &made)      \
                                : CL_INVALID_OPERATION;                                                      \
        after_command(queue, status == CL_SUCCESS ? made : NULL, event, #name,                               \
                      KERNEL_AMONG(SL_ARGUMENTS_OF(__VA_ARGS__), 0));                                        \
        return status;                                                                                       \
    }
#define MAPPING(name, ...)                                                                                   \
    void *name(cl_command_queue queue, SL_PARAMETERS_OF(__VA_ARGS__), cl_uint waits,                         \
               const cl_event *wait_list, cl_event *event, cl_int *status) {                                 \
        sl_opencl_enter_driver();                                                                            \
        cl_event made = NULL;                                                                                \
        void *mapped =                                                                                       \
            SL_ORIGINAL(name)(queue, SL_ARGUMENTS_OF(__VA_ARGS__), waits, wait_list, &made, status);         \
        after_command(queue, mapped ? made : NULL, event, #name, NULL);                                      \
        return mapped;                                                                                       \
    }

typedef const size_t *sizes; // one for each dimension
typedef void(CL_CALLBACK *native_kernel)(void *);
typedef void(CL_CALLBACK *svm_releaser)(cl_command_queue, cl_uint, void *[], void *);

// The compiler checks the types against CL/cl.h.
// clang-format off
COMMAND(clEnqueueNDRangeKernel, cl_kernel, cl_uint, sizes, sizes, sizes)
COMMAND(clEnqueueTask, cl_kernel)
COMMAND(clEnqueueNativeKernel, native_kernel, void *, size_t, cl_uint, const cl_mem *, const void **)

COMMAND(clEnqueueReadBuffer, cl_mem, cl_bool, size_t, size_t, void *)
COMMAND(clEnqueueWriteBuffer, cl_mem, cl_bool, size_t, size_t, const void *)
COMMAND(clEnqueueCopyBuffer, cl_mem, cl_mem, size_t, size_t, size_t)
COMMAND(clEnqueueFillBuffer, cl_mem, const void *, size_t, size_t, size_t)
COMMAND(clEnqueueReadBufferRect, cl_mem, cl_bool, sizes, sizes, sizes, size_t, size_t, size_t, size_t, void *)
COMMAND(clEnqueueWriteBufferRect, cl_mem, cl_bool, sizes, sizes, sizes, size_t, size_t, size_t, size_t, const void *)
COMMAND(clEnqueueCopyBufferRect, cl_mem, cl_mem, sizes, sizes, sizes, size_t, size_t, size_t, size_t)

COMMAND(clEnqueueReadImage, cl_mem, cl_bool, sizes, sizes, size_t, size_t, void *)
COMMAND(clEnqueueWriteImage, cl_mem, cl_bool, sizes, sizes, size_t, size_t, const void *)
COMMAND(clEnqueueCopyImage, cl_mem, cl_mem, sizes, sizes, sizes)
COMMAND(clEnqueueFillImage, cl_mem, const void *, sizes, sizes)
COMMAND(clEnqueueCopyImageToBuffer, cl_mem, cl_mem, sizes, sizes, size_t)
COMMAND(clEnqueueCopyBufferToImage, cl_mem, cl_mem, size_t, sizes, sizes)

MAPPING(clEnqueueMapBuffer, cl_mem, cl_bool, cl_map_flags, size_t, size_t)
MAPPING(clEnqueueMapImage, cl_mem, cl_bool, cl_map_flags, sizes, sizes, size_t *, size_t *)
COMMAND(clEnqueueUnmapMemObject, cl_mem, void *)
COMMAND(clEnqueueMigrateMemObjects, cl_uint, const cl_mem *, cl_mem_migration_flags)

COMMAND(clEnqueueSVMMemcpy, cl_bool, void *, const void *, size_t)
COMMAND(clEnqueueSVMMemFill, void *, const void *, size_t, size_t)
COMMAND(clEnqueueSVMMap, cl_bool, cl_map_flags, void *, size_t)
COMMAND(clEnqueueSVMUnmap, void *)
COMMAND(clEnqueueSVMMigrateMem, cl_uint, const void **, sizes, cl_mem_migration_flags)
COMMAND(clEnqueueSVMFree, cl_uint, void **, svm_releaser, void *)
// clang-format on

// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
