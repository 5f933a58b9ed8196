// Model problems of diffusion on a grid, whose condition grows with their size.
#ifndef BICGSTAB_MODELS_H
#define BICGSTAB_MODELS_H

#include "bicgstab.h"

#define MODEL_SYSTEMS "poisson2d,poisson3d,anisotropic,jumping"

// For a problem whose `system` is set. Filling serves either storage.
int64_t bicgstab_model_entries(const sl_problem *problem);
void bicgstab_fill_model(const sl_problem *problem);

#endif
