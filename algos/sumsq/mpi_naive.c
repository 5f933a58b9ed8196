// Each rank runs the plain loop on its values; the back end scatters them and adds up the sums.
#include "speedlab.h"

SL_VARIANT(.summary = "scatters the values, and reduces the sums", .borrows = "openmp/naive");
