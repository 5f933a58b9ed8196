// Refuses to be split, and must therefore never be called.
#include "pieces.h"

static void run(sl_call *call) {
    sl_fail(call, "was called");
}

SL_VARIANT(.traits = SL_ALL_ROWS, .run = run);
