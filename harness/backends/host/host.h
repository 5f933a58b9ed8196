// What the back ends share.
#ifndef SL_BACKENDS_HOST_HOST_H
#define SL_BACKENDS_HOST_HOST_H

#include "job/backend.h"

// ---- host.c: timing on the CPU, for the serial and OpenMP back ends and each MPI rank ----

bool sl_host_probe(sl_pool *pool, sl_probe *found, sl_error *reason);
bool sl_host_plan(sl_job *job, double *host_bytes, sl_error *reason);
void sl_host_begin(sl_job *job);
void sl_host_sample(sl_job *job, sl_sample *sample);
double sl_host_watts(sl_job *job, double seconds);
void sl_host_end(sl_job *job);

// ---- profile.c: a back end's `profile`, with the CPU's counters or with none ----

void sl_host_profile(sl_job *job, sl_sampler *take, sl_sample *sample);
void sl_profile_without_counters(sl_job *job, sl_sampler *take, sl_sample *sample);
// Sets the profile's timeline and kernels from what the threads do in this sample, and what else `take` logs.
void sl_trace_sample(sl_job *job, sl_sampler *take, sl_sample *sample);

// ---- placement.c ----

const char *sl_cpus_of_threads(const sl_job *job); // where each is now: "0 2 4"
// On a machine with several NUMA nodes, gives each thread's share of the large buffers to that thread's node.
void sl_place_buffers(const sl_job *job);

// ---- late_writes.c ----

// Some bytes from all over a call's outputs, which take only microseconds to read.
enum { SL_GLANCED_BYTES = 128 };
typedef struct {
    const volatile unsigned char *at[SL_MAX_BUFFERS * SL_GLANCED_BYTES];
    unsigned char saw[SL_MAX_BUFFERS * SL_GLANCED_BYTES];
    size_t count;
} sl_glance;

void sl_glance_at_outputs(const sl_call *call, sl_glance *glance);
void sl_check_no_late_writes(const sl_call *call, const sl_glance *glance); // stops the job if they changed

// ---- offload.c: a sample on a device with memory of its own, to which all the data go at once ----

// Each reports through sl_fail, and returns when its work is done.
typedef struct {
    void *(*allocate)(const sl_call *call, size_t bytes);
    void (*release)(void *memory);
    void (*upload)(const sl_call *call, void *device, void *host, size_t bytes);
    void (*download)(const sl_call *call, void *host, void *device, size_t bytes);
    double (*compute)(sl_call *call);    // calls the variant, and returns the seconds of its work alone
    void (*finish)(const sl_call *call); // waits for what a hook has queued
} sl_offload;

typedef struct {
    const char *api; // "OpenCL"
    double memory_bytes, largest_buffer;
    bool is_host; // its memory is the host's
} sl_offload_limits;

bool sl_offload_fits(const sl_job *job, sl_offload_limits device, double *host_bytes, sl_error *reason);
void sl_offload_sample(const sl_offload *device, sl_job *job, sl_sample *sample);

// ---- devices.c: the `device` axis ----

// By its number, or a part of its name in any letter case; `usual` if none is wanted; -1 if there is none.
int sl_pick_device(sl_value wanted, sl_devices devices, int usual, sl_error *error);
// Records the row's `device`. The number tells apart devices of one model.
void sl_record_device(sl_job *job, sl_devices devices, int number);

// ---- cpu_time.c ----

typedef struct {
    double seconds;
    double began, ended, cost; // of the reading itself
} sl_cpu_reading;

// Readings go outside a timed span. The span's time, multiplied by the mean number of busy cores, is then its
// CPU time without the cost of reading. NaN if the job is not timed.
sl_cpu_reading sl_read_cpu(const sl_job *job);
double sl_cores_busy(const sl_job *job, sl_cpu_reading since);

// ---- power.c: power, from counters of energy ----

typedef struct {
    double (*joules)(void *counter); // since any fixed moment; NaN if it cannot be read
    void *counter;
} sl_meter;

// The mean power while `work`, which takes about `seconds_each`, runs again and again until it returns false
// or enough has been seen. NaN if the meter cannot be read or stands still.
double sl_mean_watts(sl_meter meter, bool (*work)(void *context), void *context, double seconds_each);
// The same by RAPL's counters for all packages and their memory. SPEEDLAB_POWERCAP names their folder where
// that is not /sys/class/powercap.
double sl_cpu_watts(bool (*work)(void *context), void *context, double seconds_each);

#endif
