// The buffers of matadd: C = A + B, each `call->rows` rows of `call->width`.
#ifndef MATADD_H
#define MATADD_H

#include "speedlab.h"

enum { A, B, C, EXPECTED };

#endif
