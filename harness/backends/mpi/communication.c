// Times the MPI calls that a variant's `run` makes, by standing in for those that communicate or wait.
//
// Each has its PMPI name as well, because Open MPI's Fortran bindings and profiling tools call that one.
#include "backends/host/stand_in.h"
#include "backends/mpi/exchange.h"

#include <mpi.h>

double sl_communication_seconds;

static void (*variants_run)(sl_call *call);
static sl_event_log *events;
static _Thread_local bool counting; // in `run`, and not within another MPI call

static void run_and_count(sl_call *call) {
    counting = true;
    variants_run(call);
    counting = false;
}

void sl_sample_with_communication(void (*sample)(sl_job *, sl_sample *), sl_job *job, sl_sample *times) {
    events = job->log;
    variants_run = job->variant.run;
    job->variant.run = run_and_count;
    sample(job, times);
    job->variant.run = variants_run;
}

static double enter_mpi(void) {
    double start = counting ? sl_now() : NAN;
    counting = false;
    return start;
}

static void leave_mpi(double start, const char *name) {
    if (isnan(start))
        return;
    sl_communication_seconds += sl_now() - start;
    sl_log_since(events, start, SL_MESSAGE_EVENT, name);
    counting = true;
}

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define TIMED(name, ...)                                                                                     \
    int PMPI_##name(SL_PARAMETERS_OF(__VA_ARGS__)) {                                                         \
        double start = enter_mpi();                                                                          \
        int status = SL_ORIGINAL(PMPI_##name)(SL_ARGUMENTS_OF(__VA_ARGS__));                                 \
        leave_mpi(start, "MPI_" #name);                                                                      \
        return status;                                                                                       \
    }                                                                                                        \
    int MPI_##name(SL_PARAMETERS_OF(__VA_ARGS__)) __attribute__((alias("PMPI_" #name)));
// A call, and its twin that returns a request.
#define BOTH(name, twin, ...) TIMED(name, __VA_ARGS__) TIMED(twin, __VA_ARGS__, MPI_Request *)

// Runs of parameters that recur. The compiler checks them all against mpi.h.
#define SENT const void *, int, MPI_Datatype
#define RECEIVED void *, int, MPI_Datatype
#define SENT_TO_EACH const void *, const int *, const int *, MPI_Datatype
#define RECEIVED_FROM_EACH void *, const int *, const int *, MPI_Datatype
#define REDUCED const void *, void *, int, MPI_Datatype, MPI_Op
#define ENVELOPE int, int, MPI_Comm
#define TARGET int, MPI_Aint, int, MPI_Datatype

// clang-format off
// Point to point.
BOTH(Send, Isend, SENT, ENVELOPE)
BOTH(Bsend, Ibsend, SENT, ENVELOPE)
BOTH(Ssend, Issend, SENT, ENVELOPE)
BOTH(Rsend, Irsend, SENT, ENVELOPE)
TIMED(Recv, RECEIVED, ENVELOPE, MPI_Status *)
TIMED(Irecv, RECEIVED, ENVELOPE, MPI_Request *)
TIMED(Mrecv, RECEIVED, MPI_Message *, MPI_Status *)
TIMED(Imrecv, RECEIVED, MPI_Message *, MPI_Request *)
TIMED(Sendrecv, SENT, int, int, RECEIVED, ENVELOPE, MPI_Status *)
TIMED(Sendrecv_replace, RECEIVED, int, int, ENVELOPE, MPI_Status *)
TIMED(Probe, ENVELOPE, MPI_Status *)
TIMED(Iprobe, ENVELOPE, int *, MPI_Status *)
TIMED(Mprobe, ENVELOPE, MPI_Message *, MPI_Status *)
TIMED(Improbe, ENVELOPE, int *, MPI_Message *, MPI_Status *)
TIMED(Buffer_detach, void *, int *)

// Requests.
TIMED(Start, MPI_Request *)
TIMED(Startall, int, MPI_Request *)
TIMED(Wait, MPI_Request *, MPI_Status *)
TIMED(Waitall, int, MPI_Request *, MPI_Status *)
TIMED(Waitany, int, MPI_Request *, int *, MPI_Status *)
TIMED(Waitsome, int, MPI_Request *, int *, int *, MPI_Status *)
TIMED(Test, MPI_Request *, int *, MPI_Status *)
TIMED(Testall, int, MPI_Request *, int *, MPI_Status *)
TIMED(Testany, int, MPI_Request *, int *, int *, MPI_Status *)
TIMED(Testsome, int, MPI_Request *, int *, int *, MPI_Status *)
TIMED(Request_get_status, MPI_Request, int *, MPI_Status *)

// Collectives.
BOTH(Barrier, Ibarrier, MPI_Comm)
BOTH(Bcast, Ibcast, RECEIVED, int, MPI_Comm)
BOTH(Gather, Igather, SENT, RECEIVED, int, MPI_Comm)
BOTH(Gatherv, Igatherv, SENT, RECEIVED_FROM_EACH, int, MPI_Comm)
BOTH(Scatter, Iscatter, SENT, RECEIVED, int, MPI_Comm)
BOTH(Scatterv, Iscatterv, SENT_TO_EACH, RECEIVED, int, MPI_Comm)
BOTH(Allgather, Iallgather, SENT, RECEIVED, MPI_Comm)
BOTH(Allgatherv, Iallgatherv, SENT, RECEIVED_FROM_EACH, MPI_Comm)
BOTH(Alltoall, Ialltoall, SENT, RECEIVED, MPI_Comm)
BOTH(Alltoallv, Ialltoallv, SENT_TO_EACH, RECEIVED_FROM_EACH, MPI_Comm)
BOTH(Alltoallw, Ialltoallw, SENT_TO_EACH const *, RECEIVED_FROM_EACH const *, MPI_Comm)
BOTH(Reduce, Ireduce, REDUCED, int, MPI_Comm)
BOTH(Allreduce, Iallreduce, REDUCED, MPI_Comm)
BOTH(Scan, Iscan, REDUCED, MPI_Comm)
BOTH(Exscan, Iexscan, REDUCED, MPI_Comm)
BOTH(Reduce_scatter_block, Ireduce_scatter_block, REDUCED, MPI_Comm)
BOTH(Reduce_scatter, Ireduce_scatter, const void *, void *, const int *, MPI_Datatype, MPI_Op, MPI_Comm)
BOTH(Neighbor_allgather, Ineighbor_allgather, SENT, RECEIVED, MPI_Comm)
BOTH(Neighbor_allgatherv, Ineighbor_allgatherv, SENT, RECEIVED_FROM_EACH, MPI_Comm)
BOTH(Neighbor_alltoall, Ineighbor_alltoall, SENT, RECEIVED, MPI_Comm)
BOTH(Neighbor_alltoallv, Ineighbor_alltoallv, SENT_TO_EACH, RECEIVED_FROM_EACH, MPI_Comm)
BOTH(Neighbor_alltoallw, Ineighbor_alltoallw, const void *, const int *, const MPI_Aint *, const MPI_Datatype *,
     void *, const int *, const MPI_Aint *, const MPI_Datatype *, MPI_Comm)

// One-sided.
BOTH(Put, Rput, SENT, TARGET, MPI_Win)
BOTH(Get, Rget, RECEIVED, TARGET, MPI_Win)
BOTH(Accumulate, Raccumulate, SENT, TARGET, MPI_Op, MPI_Win)
BOTH(Get_accumulate, Rget_accumulate, SENT, RECEIVED, TARGET, MPI_Op, MPI_Win)
TIMED(Fetch_and_op, const void *, void *, MPI_Datatype, int, MPI_Aint, MPI_Op, MPI_Win)
TIMED(Compare_and_swap, const void *, const void *, void *, MPI_Datatype, int, MPI_Aint, MPI_Win)
TIMED(Win_fence, int, MPI_Win)
TIMED(Win_start, MPI_Group, int, MPI_Win)
TIMED(Win_complete, MPI_Win)
TIMED(Win_post, MPI_Group, int, MPI_Win)
TIMED(Win_wait, MPI_Win)
TIMED(Win_test, MPI_Win, int *)
TIMED(Win_lock, int, int, int, MPI_Win)
TIMED(Win_unlock, int, MPI_Win)
TIMED(Win_lock_all, int, MPI_Win)
TIMED(Win_unlock_all, MPI_Win)
TIMED(Win_flush, int, MPI_Win)
TIMED(Win_flush_all, MPI_Win)
TIMED(Win_flush_local, int, MPI_Win)
TIMED(Win_flush_local_all, MPI_Win)
TIMED(Win_sync, MPI_Win)

// The ranks confer to make a window or a communicator.
TIMED(Win_create, void *, MPI_Aint, int, MPI_Info, MPI_Comm, MPI_Win *)
TIMED(Win_create_dynamic, MPI_Info, MPI_Comm, MPI_Win *)
TIMED(Win_allocate, MPI_Aint, int, MPI_Info, MPI_Comm, void *, MPI_Win *)
TIMED(Win_allocate_shared, MPI_Aint, int, MPI_Info, MPI_Comm, void *, MPI_Win *)
TIMED(Win_free, MPI_Win *)
BOTH(Comm_dup, Comm_idup, MPI_Comm, MPI_Comm *)
TIMED(Comm_dup_with_info, MPI_Comm, MPI_Info, MPI_Comm *)
TIMED(Comm_create, MPI_Comm, MPI_Group, MPI_Comm *)
TIMED(Comm_create_group, MPI_Comm, MPI_Group, int, MPI_Comm *)
TIMED(Comm_split, MPI_Comm, int, int, MPI_Comm *)
TIMED(Comm_split_type, MPI_Comm, int, int, MPI_Info, MPI_Comm *)
TIMED(Comm_free, MPI_Comm *)
TIMED(Intercomm_create, MPI_Comm, int, MPI_Comm, int, int, MPI_Comm *)
TIMED(Intercomm_merge, MPI_Comm, int, MPI_Comm *)
TIMED(Cart_create, MPI_Comm, int, const int *, const int *, int, MPI_Comm *)
TIMED(Cart_sub, MPI_Comm, const int *, MPI_Comm *)
TIMED(Graph_create, MPI_Comm, int, const int *, const int *, int, MPI_Comm *)
TIMED(Dist_graph_create, MPI_Comm, int, const int *, const int *, const int *, const int *, MPI_Info, int, MPI_Comm *)
TIMED(Dist_graph_create_adjacent, MPI_Comm, int, const int *, const int *, int, const int *, const int *, MPI_Info,
      int, MPI_Comm *)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
