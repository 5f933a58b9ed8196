// The CPU's counters, through perf_event_open. They count what runs outside the kernel, which needs no
// privilege under Linux's own defaults.
//
// The keys are "cycles", "instructions", "cache_misses", "branches", "branch_misses" and "page_faults"; and,
// from the system's own accounts, "context_switches", "user_s" and "system_s".
#ifndef SL_PROFILE_CPU_COUNTERS_H
#define SL_PROFILE_CPU_COUNTERS_H

#include "model/profile.h"

#include <sys/resource.h>

typedef struct sl_cpu_counters sl_cpu_counters;

// They last as long as the pool. The first counts this process's threads, and the second the programs that
// another process starts; both include whatever those start in turn.
sl_cpu_counters *sl_count_own_threads(sl_pool *pool);
sl_cpu_counters *sl_count_programs_of(sl_pool *pool, pid_t parent);

void sl_restart_counters(sl_cpu_counters *self);
// Sets the profile's counters to the counts since then for each of `calls`, or adds a notice on how to get
// them. `used` is what the system accounts for the same span.
void sl_read_cpu_counters(sl_pool *pool, sl_cpu_counters *self, struct rusage used, double calls,
                          sl_profile *profile);

#endif
