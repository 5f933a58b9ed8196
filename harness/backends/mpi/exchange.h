// Moves a problem's buffers between the first rank and the others, as the algorithm says that they split.
// Every rank must make the calls that communicate, in the same order.
#ifndef SL_BACKENDS_MPI_EXCHANGE_H
#define SL_BACKENDS_MPI_EXCHANGE_H

#include "job/backend.h"

extern int sl_rank, sl_rank_count; // set when the back end opens

// How many ranks run on each host; empty on all but the first.
sl_values sl_gather_hosts(sl_pool *pool);
// On the first rank, all the ranks' texts in order, with `between` between them.
const char *sl_gather_texts(sl_pool *pool, const char *own, const char *between);

// communication.c. Takes a sample, and adds to this the time for which the variant's `run` was in MPI's
// calls.
extern double sl_communication_seconds;
void sl_sample_with_communication(void (*sample)(sl_job *, sl_sample *), sl_job *job, sl_sample *times);

// profile.c: after each of a profile's samples, moves what the ranks found to the first.
void sl_gather_profiles(sl_job *job);

// A rank's rows. With fewer rows than ranks, the last ranks have none.
typedef struct {
    int64_t first, count;
} sl_rows;
sl_rows sl_rows_of(const sl_problem *problem, int rank);

// Gives every rank the failure of the lowest one that has any. Returns true if none has.
bool sl_share_failure(sl_job *job);
// Gives every rank a copy of the first one's text. The others pass NULL.
char *sl_broadcast_text(sl_pool *pool, const char *text);

// These take any length, where MPI's own counts stop at 2^31.
void sl_broadcast(void *bytes, size_t length, int from);
void sl_scatter(const sl_call *piece);
void sl_gather(const sl_call *piece);

// pieces.c. The first rank works in the problem's own buffers; the others hold just their rows of those that
// split. `begin` attaches the problem to the job, as the first rank declared it, and narrows the call to this
// rank's rows. `end` stops the job as wrong, on every rank, if the variant wrote outside a piece on any.
bool sl_pieces_begin(sl_job *job, sl_problem *problem);
void sl_pieces_end(sl_job *job);

#endif
