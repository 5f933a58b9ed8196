// The textbook's iteration, with a plain loop for each vector operation.
#include "cpu_solver.h"

SL_VARIANT(.summary = "a plain loop for each vector operation", .workspace = preconditioned_workspace,
           .run = solve_on_cpu, .traffic = bicgstab_textbook_traffic);
