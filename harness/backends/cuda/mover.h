// Moves data between host and GPU in the background, each way on a stream of its own.
#ifndef SL_BACKENDS_CUDA_MOVER_H
#define SL_BACKENDS_CUDA_MOVER_H

#include "api/speedlab_cuda.h"

// Rows of `width` bytes, which lie `pitch` apart on the host and side by side on the GPU.
typedef struct {
    char *host, *device;
    size_t width, rows, pitch;
    bool upward;
    cudaEvent_t after; // if given, what must happen first
} sl_parcel;

// Stands for the parcels sent with it, which all go the same way.
typedef struct {
    cudaEvent_t arrived;
    size_t staged_bytes; // still on their way
} sl_ticket;

typedef struct {
    const sl_call *call; // failures are its job's
    cudaStream_t streams[2];
    struct sl_crew *crew; // if the data are staged
} sl_mover;

void sl_mover_open(sl_mover *mover, const sl_call *call);
void sl_mover_close(sl_mover *mover);
void sl_mover_send(sl_mover *mover, sl_parcel parcel, sl_ticket *ticket);
void sl_mover_wait(sl_mover *mover, sl_ticket *ticket);

#endif
