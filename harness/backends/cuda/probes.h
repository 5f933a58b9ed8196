// The kernels that measure the GPU's limits. Each queues on the call's stream.
#ifndef SL_BACKENDS_CUDA_PROBES_H
#define SL_BACKENDS_CUDA_PROBES_H

#include "api/speedlab.h"

#ifdef __cplusplus
extern "C" {
#endif

// Fills data[0], of `rows` bytes, with bits that are varied, finite numbers in any floating-point format: a
// GPU draws less power on zeros, and may then run faster than it can on real data.
void sl_probe_fill(sl_call *call);

// Each does `rows` times the operations that sl_probe_flops gives, and needs 8 bytes at data[0].
void sl_probe_f32(sl_call *call);
void sl_probe_f64(sl_call *call);
double sl_probe_flops(void);

void sl_probe_nothing(sl_call *call);

#ifdef __cplusplus
}
#endif
#endif
