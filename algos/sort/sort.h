// The buffers of sort: `call->width` int32_t keys, and the same in rising order.
#ifndef SORT_H
#define SORT_H

#include "speedlab.h"

enum { KEYS, SORTED, EXPECTED, HALFWAY };

#endif
