// The OpenCL devices of all platforms, the one in use, and the work on it.
#ifndef SL_BACKENDS_OPENCL_DEVICE_H
#define SL_BACKENDS_OPENCL_DEVICE_H

#include "api/speedlab_opencl.h"
#include "backends/host/host.h"
#include "backends/opencl/timer.h"

typedef struct {
    int number;
    cl_device_id id;
    bool is_cpu, has_f64;
    cl_uint units;
    size_t largest_group;
    cl_ulong memory_bytes, largest_buffer, local_bytes, cache_bytes;
    cl_context context; // these two are NULL until it is opened
    cl_command_queue queue;
} sl_opencl_device;

bool sl_opencl_probe(sl_pool *pool, sl_probe *found, sl_error *reason);
sl_devices sl_opencl_devices(void);

// Makes the wanted device the current one: by default the first GPU, or else the first of any kind.
const sl_opencl_device *sl_opencl_select(sl_value wanted, sl_error *error);
const sl_opencl_device *sl_opencl_current(void);
// Gives the current device its context and queue, and the call that queue.
bool sl_opencl_open(sl_call *call);

// A cl_mem, or NULL. Reports through sl_fail.
void *sl_opencl_allocate(const sl_call *call, size_t bytes);
void sl_opencl_free(void *buffer); // takes NULL

// Stops the timer, and returns its seconds. Reports through sl_fail.
double sl_opencl_finish(const sl_call *call);
void sl_opencl_profile(sl_job *job, sl_sampler *take, sl_sample *sample);
// Adds nothing for a CPU, whose limits the OpenMP back end measures.
void sl_opencl_ceilings(const sl_request *request, sl_ceilings *ceilings);

#endif
