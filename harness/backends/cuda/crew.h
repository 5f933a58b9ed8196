// The threads of the staged transfer.
#ifndef SL_BACKENDS_CUDA_CREW_H
#define SL_BACKENDS_CUDA_CREW_H

#include "backends/cuda/mover.h"

typedef struct sl_crew sl_crew;

// The pinned memory that each thread holds.
enum { SL_CREW_BYTES_EACH = 4 << 20 };

// They work on the current device, through the mover's streams. NULL if that fails the mover's job.
sl_crew *sl_crew_hire(const sl_mover *mover, int threads);
void sl_crew_dismiss(sl_crew *crew); // takes NULL

// Parcels are taken in the order of sending.
void sl_crew_send(sl_crew *crew, sl_parcel parcel, sl_ticket *ticket);
void sl_crew_wait(sl_crew *crew, sl_ticket *ticket);

#endif
