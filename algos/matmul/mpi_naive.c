// Each rank runs the plain loops on its rows; the back end scatters and gathers.
#include "speedlab.h"

SL_VARIANT(.summary = "scatters the rows of A, broadcasts B, and gathers C", .borrows = "openmp/naive");
