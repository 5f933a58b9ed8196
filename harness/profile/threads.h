// When each thread runs, whatever started it. A thread of its own looks at their states in /proc, which needs
// no privilege and sees nothing much shorter than a millisecond.
#ifndef SL_PROFILE_THREADS_H
#define SL_PROFILE_THREADS_H

#include "base/value.h"
#include "tracers/log.h"

typedef struct sl_thread_watch sl_thread_watch;

// Of the processes that descend from `parent`, or of this one if that is 0.
sl_thread_watch *sl_watch_threads(sl_event_log *log, pid_t parent);
// Frees it. Gives a name to each process that it saw, by its number: "rank 1", or "gzip 4711".
sl_values sl_stop_watching(sl_pool *pool, sl_thread_watch *self);

#endif
