// A chain of short kernels. On Hopper each may start while the one before it ends, which hides the gap.
#ifndef MATMUL_CHAIN_CUH
#define MATMUL_CHAIN_CUH

#include "speedlab_cuda.h"

// Every kernel of a chain calls this before it touches global memory.
static __device__ inline void join_chain(void) {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

template <typename... Parameters, typename... Arguments>
static inline void launch_with(const sl_call *call, cudaLaunchAttribute attribute,
                               void (*kernel)(Parameters...), int64_t grid, int block, size_t shared_bytes,
                               const Arguments &...arguments) {
    cudaLaunchConfig_t how = {dim3((unsigned)grid), dim3(block), shared_bytes,
                              sl_stream(call),      &attribute,  1};
    sl_cuda_before_launch(call, (const void *)kernel, shared_bytes);
    cudaLaunchKernelEx(&how, kernel, arguments...);
    sl_cuda_after_launch(call, (const void *)kernel, how.gridDim, how.blockDim, shared_bytes);
}

// Only for Hopper's own code: what the driver compiles from an older card's has no wait in it.
static inline cudaLaunchAttribute starting_early(bool for_hopper) {
    cudaLaunchAttribute attribute = {};
    attribute.id =
        for_hopper ? cudaLaunchAttributeProgrammaticStreamSerialization : cudaLaunchAttributeIgnore;
    attribute.val.programmaticStreamSerializationAllowed = 1;
    return attribute;
}

#endif
