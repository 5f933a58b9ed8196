// Where the linear system comes from: the user's files, or a generator.
#ifndef BICGSTAB_SYSTEM_H
#define BICGSTAB_SYSTEM_H

#include "bicgstab.h"

// Reads the files, settles the storage, and declares the matrix's buffers.
bool bicgstab_declare_matrix(sl_problem *problem);
void bicgstab_fill(sl_problem *problem);

// The least memory traffic for one pass over the matrix.
double bicgstab_matrix_bytes(const sl_problem *problem);

// One row of the matrix on the host, in either storage. Without `columns`, entry i is in column i.
typedef struct {
    const double *values;
    const int32_t *columns;
    int64_t length;
} matrix_row;

matrix_row bicgstab_row(const sl_problem *problem, int64_t row);

#endif
