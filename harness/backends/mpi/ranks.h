// A job spread over MPI's ranks: the first holds the problem, scatters it, and gathers the answer, and each
// rank runs its rows on an inner back end. The first rank is the worker; the others follow its orders.
#ifndef SL_BACKENDS_MPI_RANKS_H
#define SL_BACKENDS_MPI_RANKS_H

#include "backends/backend.h"

bool sl_ranks_probe(cJSON *facts, sl_error *reason);
bool sl_ranks_admit(const sl_backend *inner, sl_job *job, double *host_bytes, sl_error *reason);
bool sl_ranks_open(const sl_backend *inner, sl_error *error);
bool sl_ranks_follow(void);
void sl_ranks_close(void);
void sl_ranks_begin(sl_job *job);
void sl_ranks_sample(sl_job *job, sl_sample *sample);
void sl_ranks_end(sl_job *job);

#endif
