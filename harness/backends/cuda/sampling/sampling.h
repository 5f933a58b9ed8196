// How the CUDA back end takes a job's samples, and what it keeps from one to the next.
#ifndef SL_BACKENDS_CUDA_SAMPLING_H
#define SL_BACKENDS_CUDA_SAMPLING_H

#include "backends/cuda/device/device.h"
#include "backends/cuda/transfer/copy.h"
#include "backends/cuda/transfer/route.h"

typedef struct sl_cpu_share sl_cpu_share;

// A place on the GPU for one piece after another.
typedef struct {
    sl_copy_handle up, down;
    cudaEvent_t started, computed;
    char *terms[SL_MAX_BUFFERS]; // pinned room for the piece's part of the summed buffers
} sl_slot;

typedef struct {
    sl_job *job;
    int device;
    sl_route route;
    sl_copier copier;
    sl_slot slots[SL_MOST_SLOTS];
    void *pinned[SL_MAX_BUFFERS]; // the job's own memory, where the transfer pins it
    sl_cpu_share *cpu;            // if the CPU takes some of the rows
    double last_wall;             // the seconds of the last call on all the rows
    int operations;               // in the last one that was traced
} sl_cuda_state;

// sample.c: one sample, by whichever route the job takes.
void sl_cuda_sample(sl_job *job, sl_sample *sample);
// profile.c
void sl_cuda_profile(sl_job *job, sl_sampler *take, sl_sample *sample);

// ---- state.c ----

// Reports through sl_fail. Close it whether or not that succeeds.
void sl_state_open(sl_cuda_state *state);
// Makes the pools of pinned memory. That is part of the first call.
void sl_state_make_pools(sl_cuda_state *state);
void sl_state_close(sl_cuda_state *state);

// Of the cores that a job may use, those that stage data and those left to compute.
int sl_staging_threads(const sl_job *job, const sl_route *route);
int sl_cpu_share_threads(const sl_job *job, const sl_route *route);

// Queues the poisoning of a call's outputs and workspace, which may still hold the last sample's answer.
void sl_cuda_poison(const sl_call *call);

// ---- round_trip.c: all the rows at once, which are allocated, uploaded, computed and downloaded ----

typedef struct {
    sl_cuda_state *state;
    sl_call call; // on device memory
    void *allocations[SL_MAX_BUFFERS], *workspace;
    void *spares[SL_MAX_BUFFERS]; // the inputs of in-place buffers, for further calls
    unsigned digest;              // of the outputs, when a watched call had ended
} sl_round_trip;

void sl_round_trip_sample(sl_cuda_state *state, sl_sample *sample);
// For a sample whose total is taken in pieces. The first measures compute_s and prepare_s, and leaves
// its answer on the GPU; the second, which must follow, downloads that if asked to.
void sl_round_trip_compute(sl_round_trip *self, sl_cuda_state *state, sl_sample *sample);
void sl_round_trip_finish(sl_round_trip *self, bool download);
// The GPU's power while it repeats the work, which takes about `seconds`, on data in place; or NaN.
double sl_round_trip_watts(sl_cuda_state *state, double seconds);

// ---- pipeline.c: tiles within a budget, or pieces whose upload, compute and download overlap ----

// The compute time is the sum over the pieces; upload and download are the time spent waiting for those.
// Returns the moment at which the outputs had reached the host.
double sl_pipeline_sample(sl_cuda_state *state, sl_sample *sample);

// ---- cpu_share.c: the CPU runs the algorithm's best OpenMP variant on the rows that the route leaves ----

// Needs no data. NULL, with the reason, if there is no such variant.
sl_cpu_share *sl_cpu_share_find(sl_job *job, const sl_route *route, sl_error *reason);
void sl_cpu_share_free(sl_cpu_share *self); // takes NULL
// These report through the GPU's job. `prepare` comes before each sample, and `compute` returns its seconds.
// `add_sums` adds the CPU's part of the summed outputs, once the GPU's part has been downloaded.
void sl_cpu_share_prepare(sl_cpu_share *self);
double sl_cpu_share_compute(sl_cpu_share *self);
void sl_cpu_share_add_sums(sl_cpu_share *self);

// ---- guards.c: canaries on the GPU. They change what is allocated, so only a guarded call has them ----

// The room to leave on each side of each block, outside its halos. It keeps the block aligned.
size_t sl_guard_bytes(const sl_job *job);
// Both wait for the call's stream.
void sl_guards_lay(const sl_call *call);
void sl_guards_check(const sl_call *call);

#endif
