// From the tracers' log to a profile's timeline and kernels.
#ifndef SL_PROFILE_EVENTS_H
#define SL_PROFILE_EVENTS_H

#include "model/profile.h"

// It lasts as long as the pool. `path` leads other processes to it. NULL, with a notice, if it cannot be
// made.
sl_event_log *sl_new_log(sl_pool *pool, const char **path, sl_profile *profile);
void sl_clear_log(sl_event_log *log);
// Moves the tracers' notice, if they left one.
void sl_take_notice(sl_pool *pool, sl_event_log *log, sl_profile *profile);

// Sets the profile's timeline, with the log's own times. `processes` names them by their numbers; a lone one
// needs no name.
void sl_read_timeline(sl_pool *pool, const sl_event_log *log, sl_values processes, sl_profile *profile);
// Keeps what lies between two moments, and counts time from the first. If they are NaN, they are those of the
// work itself, without the idling and the freeing around it.
void sl_trim_timeline(sl_profile *profile, double start, double end);

sl_kernels sl_read_kernels(sl_pool *pool, const sl_event_log *log);
sl_strings sl_launches_in(sl_pool *pool, const sl_event_log *log); // the kernel of each, in order
// Gives each kernel the counters of its launches in the log, scaled up to all its blocks.
void sl_read_gpu_counters(sl_pool *pool, const sl_event_log *log, sl_profile *profile);

// Adds what another process found, whose clock is `ahead` by so many seconds.
void sl_merge_profile(sl_pool *pool, sl_profile *whole, const sl_profile *part, const char *process,
                      double ahead);

#endif
