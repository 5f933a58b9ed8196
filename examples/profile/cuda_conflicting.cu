// Rows of 32 elements, which all begin in the same bank.
#include "staged.cuh"

SL_VARIANT(.summary = "tiles in shared memory", .run = run<0>);
