// Rows of 33 elements, which each begin in another bank.
#include "staged.cuh"

SL_VARIANT(.summary = "padded tiles in shared memory", .run = run<1>);
