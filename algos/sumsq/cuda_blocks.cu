// A block runs on one multiprocessor, so it takes many blocks to use the GPU. Each thread still adds its own
// sum to the total.
#include "device_sum.h"
#include "sumsq.h"

static __global__ void add_squares(const int32_t *values, int64_t count, uint64_t *total) {
    uint64_t sum = 0;
    SL_GRID_STRIDE_FAR (i, count)
        sum += square(values[i]);
    add_to(total, sum);
}

static void run(sl_call *call) {
    uint64_t *total = cleared_total(call, SUM);
    SL_LAUNCH(call, add_squares, resident_grid(call, call->rows), sl_block(call), 0,
              (const int32_t *)call->data[VALUES], call->rows, total);
}

SL_VARIANT(.summary = "enough blocks to fill the GPU", .order = 40, .traits = SL_FEW_LAUNCHES | SL_USES_GRID,
           .block = {256}, .run = run);
