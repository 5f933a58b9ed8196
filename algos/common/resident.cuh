// Blocks that are on the GPU at the same time.
#ifndef COMMON_RESIDENT_CUH
#define COMMON_RESIDENT_CUH

#include "speedlab_cuda.h"

// For SL_LAUNCH_TOGETHER, which came with Pascal.
static inline bool blocks_can_wait_for_each_other(void) {
    return sl_cuda_device()->capability >= 60;
}

// For __launch_bounds__: this many blocks, or as many as a multiprocessor can hold. Turing's holds 1,024
// threads, and all others at least 1,536.
#if __CUDA_ARCH__ == 750
#define BLOCKS_OF(threads, blocks) threads, ((threads) * (blocks) > 1024 ? 1024 / (threads) : (blocks))
#else
#define BLOCKS_OF(threads, blocks) threads, blocks
#endif

#endif
