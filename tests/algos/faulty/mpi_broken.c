// The broken variant, on ranks.
#include "speedlab.h"

SL_VARIANT(.summary = "goes wrong as told, on the last rank", .borrows = "serial/broken");
