// One thread does a whole piece.
#include "pieces.h"
#include "speedlab_cuda.h"

static __global__ void work(piece p) {
    work_on(p);
}

static void run(sl_call *call) {
    SL_LAUNCH(call, work, 1, 1, 0, piece_of(call));
}

SL_VARIANT(.traits = SL_FEW_LAUNCHES | SL_STAGES_DATA, .workspace = scratch_bytes, .run = run);
