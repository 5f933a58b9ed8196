// Moves data between host and GPU.
#include "backends/cuda/mover.h"

#include "backends/cuda/crew.h"

void sl_mover_open(sl_mover *mover, const sl_call *call) {
    *mover = (sl_mover){.call = call};
    for (int way = 0; way < 2; way++)
        SL_CUDA(call, cudaStreamCreateWithFlags(&mover->streams[way], cudaStreamNonBlocking));
}

void sl_mover_close(sl_mover *mover) {
    sl_crew_dismiss(mover->crew);
    for (int way = 0; way < 2; way++)
        if (mover->streams[way])
            cudaStreamDestroy(mover->streams[way]);
}

static cudaError_t copy(sl_parcel parcel, cudaStream_t stream) {
    void *to = parcel.upward ? parcel.device : parcel.host,
         *from = parcel.upward ? parcel.host : parcel.device;
    enum cudaMemcpyKind kind = parcel.upward ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    if (parcel.rows == 1)
        return cudaMemcpyAsync(to, from, parcel.width, kind, stream);
    return cudaMemcpy2DAsync(to, parcel.upward ? parcel.width : parcel.pitch, from,
                             parcel.upward ? parcel.pitch : parcel.width, parcel.width, parcel.rows, kind,
                             stream);
}

void sl_mover_send(sl_mover *mover, sl_parcel parcel, sl_ticket *ticket) {
    if (parcel.width == 0 || parcel.rows == 0 || sl_failed(mover->call))
        return;
    if (mover->crew) {
        sl_crew_send(mover->crew, parcel, ticket);
        return;
    }
    cudaStream_t stream = mover->streams[parcel.upward];
    if (parcel.after)
        SL_CUDA(mover->call, cudaStreamWaitEvent(stream, parcel.after, 0));
    sl_cuda_ok(mover->call, copy(parcel, stream), "moving data");
    SL_CUDA(mover->call, cudaEventRecord(ticket->arrived, stream));
}

void sl_mover_wait(sl_mover *mover, sl_ticket *ticket) {
    if (mover->crew)
        sl_crew_wait(mover->crew, ticket);
    else
        sl_cuda_ok(mover->call, cudaEventSynchronize(ticket->arrived), "moving data");
}
