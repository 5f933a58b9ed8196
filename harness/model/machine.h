// What a record says of the machine, the build and the back ends. Numbers that are not known are NaN.
#ifndef SL_MODEL_MACHINE_H
#define SL_MODEL_MACHINE_H

#include "base/schema.h"
#include "base/strings.h"
#include "base/value.h"

// Of the cores that may be used.
typedef struct {
    double cache_bytes, all_caches_bytes; // one cache of the last level, and all of them together
    double core_cache_bytes;              // what each core has of the level before
    double numa_nodes;
} sl_memory_layout;
enum { SL_USUAL_CACHE_BYTES = 32 << 20 }; // where nothing tells

typedef struct {
    const char *cpu, *vectors, *os, *kernel;
    double cores, usable_cores, cache_bytes, memory_bytes, usable_memory_bytes;
    sl_values environment;                      // the variables that change how fast things run
    double physical_cores, sockets, numa_nodes; // of the usable cores, which count hardware threads
} sl_machine;

typedef struct {
    const char *version, *compiler, *flags, *cuda_compiler, *cuda_flags, *json_library;
} sl_build;

// Where MPI's ranks run. A slot is a place for a rank.
typedef struct {
    double count, slots, first_slots, cores;
    const char *hostfile, *slurm_job;
    sl_strings arguments; // the words of `mpirun_args`
} sl_hosts;

typedef struct {
    const char *name;
    const char *type; // OpenCL's "CPU", "GPU" or "accelerator"
    sl_values facts;
} sl_device_info;
typedef SL_LIST(sl_device_info) sl_devices;

// What a back end found when it was probed.
typedef struct {
    const char *backend;
    sl_values facts; // versions of libraries and drivers
    sl_devices devices;
    bool available;
    const char *reason; // why it is not
} sl_probe;
typedef SL_LIST(sl_probe) sl_probes;

// Measured limits, against which `peak_share` is taken.
typedef struct {
    const char *name;
    double threads, cache_bytes, cache_gbps, memory_gbps, upload_gbps, download_gbps, launch_s;
    double f32_gflops, f64_gflops, tensor_gflops;
    // What the hardware allows in theory. A peak is cores x clock x a core's operations per cycle.
    double cores, clock_ghz, f32_per_cycle, f64_per_cycle;
    double f32_theoretical_gflops, f64_theoretical_gflops, memory_theoretical_gbps;
} sl_ceilings;
typedef SL_LIST(sl_ceilings) sl_ceilings_list;

extern const sl_schema sl_machine_schema, sl_build_schema, sl_hosts_schema, sl_probe_schema,
    sl_ceilings_schema;

double sl_last_cache_bytes(sl_memory_layout memory, int threads); // the most that so many can use

// Each returns an empty one, and never NULL, if the list has none of that name.
const sl_probe *sl_probe_of(sl_probes probes, const char *backend);
const sl_ceilings *sl_ceilings_named(sl_ceilings_list list, const char *name);
double sl_ceiling_gflops(const sl_ceilings *ceilings, const char *arithmetic); // NULL stands for "f32"

#endif
