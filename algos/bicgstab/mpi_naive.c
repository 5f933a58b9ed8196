// Each rank keeps its rows of A and of every vector. A product needs all of x, and a dot product every rank's
// part of the sum, so an iteration has two gathers and six sums across the ranks.
#include "loops.h"

#include "speedlab_mpi.h"

#include <string.h>

static size_t workspace(const sl_call *call) {
    return bicgstab_textbook_workspace(call) + (size_t)call->width * sizeof(double);
}

static void multiply(const sl_call *call, double *to, const double *x) {
    double *whole = (double *)((char *)call->workspace + bicgstab_textbook_workspace(call));
    memcpy(whole + call->first_row, x, (size_t)call->rows * sizeof *x);
    sl_mpi_gather_all(call, whole, sizeof *whole);
    loop_multiply(call, to, whole);
}

static double dot(const sl_call *call, const double *x, const double *y) {
    double sum = loop_dot(call, x, y);
    sl_mpi_sum(call, &sum, 1);
    return sum;
}

static void run(sl_call *call) {
    bicgstab_textbook(call, &(vector_operations){multiply, loop_add, loop_precondition, dot});
}

SL_VARIANT(.summary = "rows of A on each rank; gathers x for each product",
           .unsupported = bicgstab_needs_scales, .workspace = workspace, .run = run,
           .traffic = bicgstab_textbook_traffic);
