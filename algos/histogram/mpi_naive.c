// Each rank runs the plain loop on its pixels; the back end scatters them and adds up the counts.
#include "speedlab.h"

SL_VARIANT(.summary = "scatters the pixels, and reduces the counts", .borrows = "openmp/naive");
