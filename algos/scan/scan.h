// The buffers of scan: `call->width` int32_t values, and as many int64_t sums. Sum i includes value i.
#ifndef SCAN_H
#define SCAN_H

#include "speedlab.h"

enum { VALUES, SUMS };

#endif
