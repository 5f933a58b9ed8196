// The serial variant's loops, each shared among threads: they fork and join sixteen times an iteration.
#include "cpu_solver.h"

SL_VARIANT(.summary = "a parallel loop for each vector operation", .workspace = preconditioned_workspace,
           .run = solve_on_cpu, .traffic = bicgstab_textbook_traffic);
