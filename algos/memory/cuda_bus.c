// A copy by way of the host: down the bus and up again, so its rate is that of the bus over both directions.
// It passes through the host's side of the result, which `transfer` makes pageable or pinned.
#include "memory.h"
#include "speedlab_cuda.h"

static void run(sl_call *call) {
    void *on_host = call->problem->buffers[RESULT].data;
    SL_CUDA(call, cudaMemcpyAsync(on_host, call->data[TABLE], table_bytes(call), cudaMemcpyDeviceToHost,
                                  sl_stream(call)));
    SL_CUDA(call, cudaMemcpyAsync(call->data[RESULT], on_host, table_bytes(call), cudaMemcpyHostToDevice,
                                  sl_stream(call)));
}

SL_VARIANT(.summary = "a copy from device to host and back", .order = 60, .traits = SL_CROSSES_BUS,
           .unsupported = only_copies, .run = run);
