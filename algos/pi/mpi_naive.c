// Each rank throws its own darts. All that travels is one count from each.
#include "speedlab.h"

SL_VARIANT(.summary = "a run of darts for each rank, and one reduction", .borrows = "openmp/naive");
