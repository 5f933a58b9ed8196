// The CPU's share.
#include "pieces.h"

static void run(sl_call *call) {
    work_on(piece_of(call));
}

SL_VARIANT(.workspace = scratch_bytes, .run = run);
