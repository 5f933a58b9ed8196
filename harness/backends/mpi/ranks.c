// A job spread over MPI's ranks.
#include "backends/mpi/ranks.h"

#include "backends/host/host.h"
#include "backends/mpi/exchange.h"
#include "base/memory.h"
#include "profile/events.h"
#include "system/files.h"
#include "system/waiting.h"

#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    enum { BEGIN, SAMPLE, TRACE, COUNT, END, CLOSE } what;
    int batch, checked_call;
    bool timed, guarded, watched, first;
    uint64_t seed;
} command;

static sl_backend inner;
static bool inner_has_begun;

static bool probe(sl_pool *pool, sl_probe *found, sl_error *reason) {
    if (inner.probe && !inner.probe(pool, found, reason))
        return false;
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    version[strcspn(version, ",\n")] = '\0';
    SL_SET_VALUE(pool, &found->facts, "library", version);
    SL_AUTO char *launcher = sl_find_program("mpirun");
    return launcher ||
           sl_failure(reason, "mpirun is not on PATH; install openmpi-bin, or load your MPI module");
}

static bool plan(sl_job *job, double *host_bytes, sl_error *reason) {
    double ranks = sl_axis_number(&job->subject, "ranks", 1), each = 0;
    int64_t rows = job->call.rows;
    job->call.rows = sl_divide_up(rows, (int64_t)ranks);
    bool can_run = inner.plan(job, &each, reason);
    job->call.rows = rows;
    // The first host holds the whole problem, so no other needs more.
    double here = job->request->ranks_on_first_host < 0 ? ranks : job->request->ranks_on_first_host;
    *host_bytes += each * here;
    SL_EACH_BUFFER (buffer, job->problem)
        if (sl_buffer_is_used(buffer))
            *host_bytes += sl_buffer_need(buffer) * (here - 1) / (sl_buffer_is_split(buffer) ? ranks : 1);
    return can_run;
}

static bool open_ranks(sl_error *error) {
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &sl_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &sl_rank_count);
    return !inner.open || inner.open(error);
}

// A rank that waits in MPI spins. These sleep instead, and leave the cores to the first rank's checks.
static void broadcast_command(command *message) {
    MPI_Request request;
    MPI_Ibcast(message, sizeof *message, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    double spin_until = sl_now() + 1e-3;
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
        if (sl_now() > spin_until)
            usleep(200);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

// A single-pass variant is never given an empty piece; an iterative one must still join the exchanges.
static bool takes_part(const sl_job *job) {
    return job->call.rows > 0 || !job->algorithm->single_pass;
}

static void begin_everywhere(sl_job *job, sl_problem *problem) {
    job->round.hosts = sl_gather_hosts(job->pool);
    inner_has_begun = sl_pieces_begin(job, problem) && takes_part(job);
    if (inner_has_begun)
        inner.begin(job);
    sl_share_failure(job);
}

// One rank's part in a sample.
typedef struct {
    sl_sample sample;
    double scatter, gather;
} rank_sample;

// NaN stands for a rank that has no value, and is left out.
static double combine(sl_rank_combine how, double a, double b) {
    if (how == SL_SUM_OF_RANKS && !isnan(a + b))
        return a + b;
    return how == SL_LEAST_OF_RANKS ? fmin(a, b) : fmax(a, b);
}

// The result is complete on the first rank only.
static sl_sample combine_ranks(rank_sample all) {
    int count = sl_rank == 0 ? sl_rank_count : 0;
    SL_AUTO rank_sample *each = sl_allocate((size_t)count, sizeof *each);
    MPI_Gather(&all, sizeof all, MPI_BYTE, each, sizeof all, MPI_BYTE, 0, MPI_COMM_WORLD);
    double *of = all.sample.of;
    for (int rank = 1; rank < count; rank++) {
        for (int i = 0; sl_metric_at(i); i++)
            of[i] = combine(sl_metric_at(i)->over_ranks, of[i], each[rank].sample.of[i]);
        all.sample.waited = fmax(all.sample.waited, each[rank].sample.waited);
        all.sample.floor = fmax(all.sample.floor, each[rank].sample.floor);
        all.scatter = fmax(all.scatter, each[rank].scatter);
        all.gather = fmax(all.gather, each[rank].gather);
    }
    of[SL_UPLOAD] = combine(SL_SUM_OF_RANKS, of[SL_UPLOAD], all.scatter);
    of[SL_DOWNLOAD] = combine(SL_SUM_OF_RANKS, of[SL_DOWNLOAD], all.gather);
    of[SL_TOTAL] += all.scatter + all.gather;
    return all.sample;
}

static double time_together(void (*step)(const sl_call *), const sl_call *piece, const char *name) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = sl_now();
    step(piece);
    double seconds = sl_now() - start;
    sl_log_since(piece->job->log, start, SL_MESSAGE_EVENT, name);
    return seconds;
}

static void compute_piece(sl_job *job, sl_sample *sample) {
    if (takes_part(job)) {
        sl_sample_with_communication(inner.sample, job, sample);
        return;
    }
    sample->of[SL_COMPUTE] = sample->of[SL_TOTAL] = 0;
    for (int i = 0; i < SL_MAX_BUFFERS; i++)
        if (job->problem->buffers[i].split == SL_SUMMED)
            sl_host_set(job->call.data[i], 0, sl_buffer_bytes(&job->problem->buffers[i]));
}

static void sample_everywhere(sl_job *job, sl_sample *sample) {
    // They change with the inputs.
    sl_broadcast(job->problem->settings, job->algorithm->settings_size, 0);
    sl_job_show(job);
    if (job->checked_call && sl_rank != 0)
        sl_poison_outputs(&job->call, job->checked_call);
    // The first rank is watched by its caller.
    sl_watch watch = sl_watch_begin(sl_rank != 0 && job->timed && !inner.on_device && !job->cold_cache);
    rank_sample own = {sl_empty_sample()};
    own.scatter = time_together(sl_scatter, &job->call, "scatter");
    sl_communication_seconds = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    compute_piece(job, &own.sample);
    own.gather = time_together(sl_gather, &job->call, "gather");
    own.sample.waited = sl_watch_end(&watch);
    own.sample.of[sl_metric_index("communication")] = sl_communication_seconds / job->batch;
    *sample = combine_ranks(own);
    sl_share_failure(job);
}

static void profile_everywhere(sl_job *job, sl_sample *sample) {
    inner.profile(job, sample_everywhere, sample);
    sl_gather_profiles(job);
}

static void end_everywhere(sl_job *job) {
    SL_RECORD(job, "cpu_ids", sl_gather_texts(job->pool, sl_cpus_of_threads(job), " | "));
    if (inner_has_begun)
        inner.end(job);
    sl_pieces_end(job);
}

static void begin(sl_job *job) {
    int wanted = (int)sl_axis_number(&job->subject, "ranks", 1);
    if (sl_rank_count != wanted)
        sl_fail(&job->call,
                "mpirun started a world of %d where %d ranks were asked for; use the mpirun of the MPI that "
                "speedlab was built with",
                sl_rank_count, wanted);
    SL_AUTO char *request = sl_schema_line(&sl_request_schema, job->request);
    broadcast_command(&(command){.what = BEGIN});
    sl_broadcast_text(job->pool, request);
    begin_everywhere(job, job->problem);
}

static void take_sample(sl_job *job, sl_sample *sample) {
    broadcast_command(&(command){SAMPLE, job->batch, job->checked_call, job->timed, job->guarded,
                                 job->watched, job->call.first, job->problem->seed});
    sample_everywhere(job, sample);
}

static void profile(sl_job *job, sl_sampler *take, sl_sample *sample) {
    (void)take;
    broadcast_command(
        &(command){job->profiling->counts ? COUNT : TRACE, job->batch, .seed = job->problem->seed});
    profile_everywhere(job, sample);
}

static void follow_profile(sl_job *job, bool counts) {
    if (!job->profiling) {
        job->profiling = sl_pool_array(job->pool, 1, sizeof *job->profiling);
        job->profiling->log = sl_new_log(job->pool, NULL, &job->profiling->found);
    }
    job->profiling->counts = counts;
    profile_everywhere(job, &(sl_sample){0});
}

static void end(sl_job *job) {
    broadcast_command(&(command){.what = END});
    end_everywhere(job);
}

static void follow_job(const sl_services *services) {
    SL_LOCAL_POOL(pool);
    sl_request request;
    sl_job job = {0};
    sl_error error;
    if (!sl_schema_parse(&sl_request_schema, pool, sl_broadcast_text(pool, NULL), &request, &error) ||
        !services->load_job(services, pool, &request, &job, &error)) {
        dprintf(STDERR_FILENO, "rank %d: %s\n", sl_rank, error.text);
        MPI_Abort(MPI_COMM_WORLD, SL_EXIT_FAILED);
    }
    begin_everywhere(&job, sl_problem_new(job.algorithm, &job.subject));
    command next = {0};
    for (broadcast_command(&next); next.what != END; broadcast_command(&next)) {
        job.batch = next.batch;
        job.checked_call = next.checked_call;
        job.timed = next.timed;
        job.guarded = next.guarded;
        job.watched = next.watched;
        job.call.first = next.first;
        job.problem->seed = next.seed;
        if (next.what == SAMPLE)
            sample_everywhere(&job, &(sl_sample){0});
        else
            follow_profile(&job, next.what == COUNT);
    }
    end_everywhere(&job);
    sl_problem_free(job.problem);
}

static bool follow(const sl_services *services) {
    if (sl_rank == 0)
        return false;
    command next = {0};
    for (broadcast_command(&next); next.what == BEGIN; broadcast_command(&next))
        follow_job(services);
    return true;
}

static void close_ranks(void) {
    if (sl_rank == 0)
        broadcast_command(&(command){.what = CLOSE});
    MPI_Finalize();
}

sl_backend sl_on_each_rank(sl_backend on_each_rank) {
    inner = on_each_rank;
    return (sl_backend){inner.on_device,
                        probe,
                        plan,
                        open_ranks,
                        follow,
                        close_ranks,
                        .begin = begin,
                        .sample = take_sample,
                        .end = end,
                        .profile = profile};
}
