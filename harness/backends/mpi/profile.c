// Brings the ranks' parts of a profile together on the first.
#include "backends/mpi/exchange.h"
#include "base/memory.h"
#include "profile/events.h"

#include <mpi.h>
#include <string.h>

typedef struct {
    char host[MPI_MAX_PROCESSOR_NAME];
    double now;
} clock_reading;

void sl_gather_profiles(sl_job *job) {
    sl_profile *found = &job->profiling->found, whole = {0};
    // Ranks on one host share a clock. Others are set by the moment at which they leave a barrier.
    clock_reading own = {""};
    MPI_Get_processor_name(own.host, &(int){0});
    MPI_Barrier(MPI_COMM_WORLD);
    own.now = sl_log_now();
    SL_AUTO clock_reading *clocks = sl_allocate((size_t)sl_rank_count, sizeof *clocks);
    MPI_Gather(&own, sizeof own, MPI_BYTE, clocks, sizeof own, MPI_BYTE, 0, MPI_COMM_WORLD);

    // The first rank already has every rank's timeline when the counters come.
    bool counts = job->profiling->counts;
    sl_profile part = counts ? (sl_profile){.counters = found->counters, .notices = found->notices} : *found;
    size_t most = (size_t)sl_max(4 * SL_LONGEST_TIMELINE / sl_rank_count, 100);
    part.is_cut |= part.timeline.count > most;
    part.timeline.count = part.timeline.count > most ? most : part.timeline.count;
    if (counts)
        whole = (sl_profile){found->timeline, found->seconds, found->is_cut, found->kernels};
    SL_AUTO char *line = sl_schema_line(&sl_profile_schema, &part);
    sl_strings lines = sl_split_at(job->pool, sl_gather_texts(job->pool, line, "\n"), "\n");
    for (size_t rank = 0; rank < lines.count; rank++)
        if (sl_schema_parse(&sl_profile_schema, job->pool, lines.at[rank], &part, &(sl_error){0}))
            sl_merge_profile(job->pool, &whole, &part, sl_pool_format(job->pool, "rank %zu", rank),
                             sl_same(clocks[rank].host, own.host) ? 0 : clocks[rank].now - own.now);
    *found = whole;
}
