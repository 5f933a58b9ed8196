// The time of one call of a variant: from its first operation on the GPU to its last, on whatever streams,
// and the host's work beyond launching.
//
// The host's clock, from the call until the whole GPU is idle, covers all of that and the fixed cost of a
// launch and a wait, which is measured on an empty kernel and taken off. That is right to some microseconds.
// A short call needs better, so it is traced; a long one is not, as tracing makes each launch slower.
#include "backends/cuda/device/device.h"
#include "stats/stats.h"

// Libraries take this much longer than a bare launch to choose their kernel.
static const double SLOWEST_LAUNCH = 20e-6;
// And this much longer still when their code has left the CPU's caches, as it does while data are uploaded.
static const double COLD_LAUNCH = 300e-6;
// From Python, a launch first passes through its library's own dispatch, and Triton's is Python code itself.
static const double SLOWEST_INTERPRETED_LAUNCH = 150e-6, COLD_INTERPRETED_LAUNCH = 1e-3;
static const double MOST_FIXED_COST = 40e-6;
enum { CALIBRATIONS = 15 };

static double wall_seconds(sl_call *call, void (*work)(sl_call *)) {
    double start = sl_now();
    work(call);
    // A launch that failed takes no time, and would rank first.
    sl_cuda_ok(call, cudaGetLastError(), "the launch failed");
    sl_cuda_ok(call, cudaDeviceSynchronize(), "the kernel failed");
    return sl_now() - start;
}

static double measure_fixed_cost(bool traced) {
    sl_call idle = {.job = &(sl_job){0}, .stream = sl_cuda_stream()};
    wall_seconds(&idle, sl_probe_nothing); // loads it
    double kernel = traced ? 0 : sl_cuda_time(&idle, sl_probe_nothing, 32, true), costs[CALIBRATIONS];
    for (int i = 0; i < CALIBRATIONS; i++) {
        costs[i] = wall_seconds(&idle, sl_probe_nothing);
        costs[i] -= traced ? sl_cupti_take().span : kernel;
    }
    return sl_median(costs, CALIBRATIONS);
}

static double fixed_costs[2]; // untraced and traced

// Another program on the GPU can make every trial long, and calls would then read too short once it has gone.
// A trace bounds a call from below. The host's clock alone does not, so it takes nothing off until a later
// trial.
static void calibrate(bool traced) {
    static const double SECONDS_BETWEEN_TRIALS = 2;
    static double next_trial[2];
    if (fixed_costs[traced] > 0 || sl_now() < next_trial[traced])
        return;
    double cost = measure_fixed_cost(traced);
    fixed_costs[traced] = cost <= MOST_FIXED_COST ? cost : traced ? MOST_FIXED_COST : 0;
    next_trial[traced] = sl_now() + SECONDS_BETWEEN_TRIALS;
}

static bool is_tracing, cannot_trace;

void sl_cuda_trace(const sl_call *call, bool wanted) {
    if (is_tracing && !wanted)
        sl_cupti_stop();
    is_tracing = wanted && (is_tracing || sl_cupti_start());
    cannot_trace = wanted && !is_tracing;
    if (cannot_trace)
        sl_warn(call, "short GPU calls are timed only to within some microseconds, as CUPTI is missing or a "
                      "profiler holds it; install the toolkit's cuda-cupti and build again");
    calibrate(is_tracing);
}

static sl_call_time time_call(sl_call *call) {
    if (!sl_cuda_ok(call, cudaDeviceSynchronize(), "moving data") || sl_failed(call))
        return (sl_call_time){NAN, NAN, NAN};
    if (is_tracing)
        sl_cupti_take(); // what came before
    double wall = wall_seconds(call, sl_job_run);
    // No kernel ends in less than this, and noise must not make a time that is zero or negative.
    double work = fmax(wall - fixed_costs[is_tracing], fmin(wall, 1e-6));
    sl_operations traced = is_tracing ? sl_cupti_take() : (sl_operations){0};
    double launch = call->job->interpreter ? SLOWEST_INTERPRETED_LAUNCH : SLOWEST_LAUNCH;
    double cold_launch = call->job->interpreter ? COLD_INTERPRETED_LAUNCH : COLD_LAUNCH;
    bool only_launches = traced.count && work < traced.span + launch;
    return (sl_call_time){wall, only_launches ? traced.span : work,
                          is_tracing || cannot_trace ? fmax(traced.busy, work - cold_launch) : NAN,
                          traced.count};
}

sl_call_time sl_cuda_time_call(sl_call *call) {
    sl_job_enter(call);
    sl_call_time time = time_call(call);
    if (sl_job_leave(call))
        sl_cuda_ok(call, cudaDeviceSynchronize(), "copying the result");
    return time;
}
