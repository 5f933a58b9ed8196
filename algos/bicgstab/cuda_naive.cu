// The thesis's method: A goes to the GPU once, and a thread for each row multiplies by it there. The vectors
// stay with the CPU, which does everything else, so each product sends one vector up and fetches one back.
#include "loops.h"

#include "speedlab_cuda.h"

#include <stdlib.h>

static __global__ void multiply_rows(csr_rows a, const double *x, double *y, int64_t rows) {
    SL_GRID_STRIDE (row, rows)
        y[row] = row_times(a, row, rows, x);
}

static void copy_vector(const sl_call *call, void *to, const void *from, cudaMemcpyKind kind) {
    SL_CUDA(call, cudaMemcpyAsync(to, from, (size_t)call->rows * sizeof(double), kind, sl_stream(call)));
    if (kind == cudaMemcpyDeviceToHost)
        SL_CUDA(call, cudaStreamSynchronize(sl_stream(call)));
}

// The textbook is given a call on host memory, whose `state` is the call on the GPU's.
static void multiply(const sl_call *on_host, double *to, const double *x) {
    const sl_call *call = (const sl_call *)on_host->state;
    double *operand = (double *)call->workspace, *product = operand + call->rows;
    copy_vector(call, operand, x, cudaMemcpyHostToDevice);
    SL_LAUNCH(call, multiply_rows, sl_grid(call, call->rows), sl_block(call), 0, csr_of(call), operand,
              product, call->rows);
    copy_vector(call, to, product, cudaMemcpyDeviceToHost);
}

static size_t workspace(const sl_call *call) {
    return 2 * (size_t)call->rows * sizeof(double);
}

static size_t lay_out_host(void *memory, sl_call *on_host) {
    sl_layout layout = {memory};
    on_host->workspace = sl_place(&layout, (int64_t)bicgstab_textbook_workspace(on_host), 1);
    for (int buffer = B; buffer <= X; buffer++)
        on_host->data[buffer] = sl_place(&layout, on_host->rows, sizeof(double));
    return layout.used;
}

static void setup(sl_call *call) {
    sl_call on_host = *call;
    call->state = malloc(lay_out_host(NULL, &on_host));
    if (!call->state)
        sl_fail(call, "no memory for the solver's vectors; use a smaller size");
}

static void run(sl_call *call) {
    static const vector_operations operations = {multiply, loop_add, loop_precondition, loop_dot};
    sl_call on_host = *call;
    lay_out_host(call->state, &on_host);
    on_host.state = call;
    copy_vector(call, on_host.data[B], call->data[B], cudaMemcpyDeviceToHost);
    copy_vector(call, on_host.data[SCALES], call->data[SCALES], cudaMemcpyDeviceToHost);
    bicgstab_textbook(&on_host, &operations);
    copy_vector(call, call->data[X], on_host.data[X], cudaMemcpyHostToDevice);
}

static void teardown(sl_call *call) {
    free(call->state);
}

SL_VARIANT(.summary = "multiplies on the GPU, a thread for each row; the rest is on the CPU",
           .traits = SL_USES_GRID, .block = {128}, .unsupported = bicgstab_needs_scales,
           .workspace = workspace, .setup = setup, .run = run, .teardown = teardown);
