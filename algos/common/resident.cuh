// For __launch_bounds__: this many blocks, or as many as a multiprocessor can hold. Turing's holds 1,024
// threads, and all others at least 1,536.
#ifndef COMMON_RESIDENT_CUH
#define COMMON_RESIDENT_CUH

#if __CUDA_ARCH__ == 750
#define BLOCKS_OF(threads, blocks) threads, ((threads) * (blocks) > 1024 ? 1024 / (threads) : (blocks))
#else
#define BLOCKS_OF(threads, blocks) threads, blocks
#endif

#endif
