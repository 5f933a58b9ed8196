// The triple loop, with the rows shared out among threads.
#include "matmul.h"

static void run(sl_call *call) {
    product p = product_of(call);
#pragma omp parallel for firstprivate(p)
    for (int64_t row = 0; row < p.m; row++)
        for (int64_t column = 0; column < p.n; column++) {
            sl_real sum = 0;
            for (int64_t i = 0; i < p.k; i++)
                sum += p.a[row * p.k + i] * p.b[i * p.n + column];
            p.c[row * p.n + column] = sum;
        }
}

SL_VARIANT(.summary = "the triple loop, with its rows split among threads", .run = run);
