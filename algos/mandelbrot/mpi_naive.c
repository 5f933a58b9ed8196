// Each rank runs the plain loops on its rows; the back end gathers them.
#include "speedlab.h"

SL_VARIANT(.summary = "equal runs of rows, gathered on the first rank", .borrows = "openmp/naive");
