// The image that heat starts from, and the one that it hands back.
#ifndef HEAT_PICTURE_H
#define HEAT_PICTURE_H

#include "speedlab.h"

// Reads the user's file, if there is one, and sets the size. Returns the channels to diffuse, or 0 on
// failure.
int heat_load(sl_problem *problem);
// Fills START, and CLEAN if there is noise.
void heat_fill(sl_problem *problem);
void heat_illustrate(sl_problem *problem);
bool heat_save(sl_problem *problem, const char *path);

#endif
