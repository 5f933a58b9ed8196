// What NVIDIA's management library says of a GPU. It comes with the driver, so it is looked for at run time;
// without it these find nothing.
#ifndef SL_BACKENDS_CUDA_NVML_H
#define SL_BACKENDS_CUDA_NVML_H

#include "backends/host/power.h"

void sl_nvml_add_facts(cJSON *facts);
sl_meter sl_nvml_meter(int device);
// Warns if the GPU has slowed itself down, or if other programs are using it.
void sl_nvml_warn(const sl_job *job, int device);

#endif
