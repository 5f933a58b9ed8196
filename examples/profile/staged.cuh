// A matvec with a thread for each row. A block reads a tile side by side into shared memory, and each thread
// then goes along its own row of it. Unless the rows are padded, a warp's threads all read from one bank.
#ifndef STAGED_CUH
#define STAGED_CUH

#include "matvec.h"
#include "speedlab_cuda.h"

enum { ROWS = 128, COLUMNS = 32 };

template <int PADDING>
static __global__ void multiply(const sl_real *a, const sl_real *x, sl_real *y, int64_t rows,
                                int64_t columns) {
    // Volatile, or the compiler would hide some of the conflicts by reading four elements at once.
    __shared__ volatile sl_real tile[ROWS][COLUMNS + PADDING];
    const int64_t top = (int64_t)blockIdx.x * ROWS;
    sl_real sum = 0;
    for (int64_t left = 0; left < columns; left += COLUMNS) {
        const int lane = threadIdx.x % COLUMNS, width = (int)sl_min(COLUMNS, columns - left);
        for (int row = threadIdx.x / COLUMNS; row < ROWS; row += ROWS / COLUMNS)
            tile[row][lane] = top + row < rows && lane < width ? a[(top + row) * columns + left + lane] : 0;
        __syncthreads();
        for (int column = 0; column < width; column++)
            sum += tile[threadIdx.x][column] * x[left + column];
        __syncthreads();
    }
    if (top + threadIdx.x < rows)
        y[top + threadIdx.x] = sum;
}

template <int PADDING> static void run(sl_call *call) {
    SL_LAUNCH(call, multiply<PADDING>, sl_blocks_for(call->rows, ROWS), ROWS, 0,
              (const sl_real *)call->data[A], (const sl_real *)call->data[X], (sl_real *)call->data[Y],
              call->rows, call->width);
}

#endif
