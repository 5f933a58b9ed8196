// Times work on the GPU with events.
#ifndef SL_BACKENDS_CUDA_CLOCK_H
#define SL_BACKENDS_CUDA_CLOCK_H

#include "api/speedlab.h"

#ifdef __cplusplus
extern "C" {
#endif

// Seconds for one of `repeats` calls of `work`, which queues on the call's stream. With `hold`, the stream
// waits until all are queued, so that launch latency stays out; the work must then never wait for the GPU.
double sl_cuda_time(sl_call *call, void (*work)(sl_call *), int repeats, bool hold);

// Pushes everything else out of the GPU's cache.
void sl_cuda_flush_cache(const sl_call *call);

#ifdef __cplusplus
}
#endif
#endif
