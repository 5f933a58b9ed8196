// The fused iteration in one kernel that runs for hundreds of iterations without the host, with a block on
// each multiprocessor. A block keeps as much of its dense rows in shared memory as fits, and streams the
// rest. A small system is limited by the four grid barriers of an iteration, so the smallest get one block
// and need none. A large one is limited by bandwidth, for two passes over the rest of A.
// ILU(0) and multigrid take many kernels, and are in cuda_solver.cuh.
#include "block_products.cuh"
#include "cuda_solver.cuh"
#include "grid_sums.cuh"

#define TEAM_CODE static __device__ __forceinline__
#define ROW_STEP blockDim.x

enum { LARGEST_BLOCK = 512, ENTRIES_FOR_ONE_BLOCK = 1 << 14 };

typedef struct {
    int64_t first, end;
    bool leads;
    int64_t blocks_first;
    const product_plan *plan;
    grid_barrier barrier;
    unsigned products_made;
} team;

TEAM_CODE void team_meet(team *member) {
    grid_meet(&member->barrier);
}

TEAM_CODE void team_sum(team *member, double *values, int count) {
    grid_sum(&member->barrier, values, count);
}

TEAM_CODE void team_multiply(team *member, double *to, const double *x) {
    int rows = (int)(member->end - member->blocks_first);
    if (member->plan->a.offsets)
        sparse_product(member->plan, member->blocks_first, rows, to, x);
    else
        dense_product(member->plan, member->blocks_first, rows, to, x, member->products_made++ % 2);
    __syncthreads();
}

#include "fused.h"

static __global__ void __launch_bounds__(LARGEST_BLOCK, 1)
    solve(product_plan plan, fused_system the, grid_barrier barrier, fused_state state, int room,
          fused_stretch *stretch) {
    int64_t first = sl_share(plan.width, blockIdx.x, gridDim.x);
    int64_t end = sl_share(plan.width, blockIdx.x + 1, gridDim.x);
    team member = {first + threadIdx.x, end, blockIdx.x == 0 && threadIdx.x == 0, first, &plan, barrier};
    keep_columns(&plan, first, (int)(end - first));
    run_stretch(&member, &the, state, room, stretch);
}

static int64_t entries_of(const sl_call *call) {
    return sl_count(&call->problem->buffers[VALUES]);
}

// `tile` is the kilobytes of shared memory to take, where the card has as many.
static void plan_dense(const sl_call *call, int blocks, product_plan *plan) {
    enum { STATIC_BYTES = 2048 };
    int64_t bytes =
        sl_min((int64_t)call->tile << 10, (int64_t)sl_cuda_device()->shared_per_block - STATIC_BYTES);
    int64_t spare = bytes / (int64_t)sizeof(double) - plan->width;
    if (spare < 0)
        return;
    plan->staged = plan->width;
    plan->kept = (int)sl_min(spare / sl_divide_up(call->rows, blocks), plan->width);
}

// Enough lanes for a row of average length to be loaded all at once.
static void plan_sparse(const sl_call *call, product_plan *plan) {
    while (plan->lanes < 32 && plan->lanes * SPARSE_AT_ONCE * call->rows < entries_of(call))
        plan->lanes *= 2;
}

static int count_blocks(const sl_call *call) {
    if (entries_of(call) <= ENTRIES_FOR_ONE_BLOCK)
        return 1;
    return (int)sl_min(sl_divide_up(entries_of(call), 2048), sl_cuda_device()->multiprocessors);
}

// Under a display's watchdog, a launch should end in a fraction of a second even at 50 GB/s.
static int stretch_room(const sl_call *call) {
    int64_t bytes_an_iteration = 24 * entries_of(call) + 160 * call->rows;
    return sl_cuda_device()->has_watchdog
               ? (int)sl_min(sl_divide_up(10000000000, bytes_an_iteration), LONGEST_STRETCH)
               : LONGEST_STRETCH;
}

typedef struct {
    fused_system the;
    grid_barrier barrier;
    fused_stretch *stretch;
    size_t bytes;
} device_memory;

static device_memory lay_out(const sl_call *call, void *base) {
    sl_layout layout = {base};
    device_memory memory = {fused_lay_out(call, &layout)};
    memory.barrier.arrivals = (unsigned *)sl_place(&layout, 1, sizeof(unsigned));
    memory.barrier.subtotals =
        (double *)sl_place(&layout, 2 * MOST_SUMS * count_blocks(call), sizeof(double));
    memory.stretch = (fused_stretch *)sl_place(&layout, 1, sizeof(fused_stretch));
    memory.bytes = layout.used;
    return memory;
}

static size_t workspace(const sl_call *call) {
    return builds_preconditioner(settings_of(call)) ? preconditioned_workspace(call)
                                                    : lay_out(call, NULL).bytes;
}

static const char *unsupported(const sl_call *call) {
    return call->block.x > LARGEST_BLOCK ? "this kernel needs many registers; use a block of 512 or less"
                                         : sl_needs_whole_warps(call);
}

static void run_fused(const sl_call *call) {
    int blocks = count_blocks(call);
    product_plan plan = {csr_of(call), (int)call->width, 1};
    if (settings_of(call)->dense)
        plan_dense(call, blocks, &plan);
    else
        plan_sparse(call, &plan);
    size_t shared_bytes =
        (size_t)(plan.staged + plan.kept * sl_divide_up(call->rows, blocks)) * sizeof(double);
    device_memory memory = lay_out(call, call->workspace);
    fused_stretch found = {};
    do {
        SL_CUDA(call, cudaMemsetAsync(memory.barrier.arrivals, 0, sizeof(unsigned), sl_stream(call)));
        SL_LAUNCH_TOGETHER(call, solve, blocks, sl_block(call), shared_bytes, plan, memory.the,
                           memory.barrier, found.state, stretch_room(call), memory.stretch);
        SL_CUDA(call, cudaMemcpyAsync(&found, memory.stretch, sizeof found, cudaMemcpyDeviceToHost,
                                      sl_stream(call)));
        SL_CUDA(call, cudaStreamSynchronize(sl_stream(call)));
    } while (!sl_failed(call) && fused_report(call, &found));
}

static void run(sl_call *call) {
    if (builds_preconditioner(settings_of(call)))
        solve_on_gpu(call);
    else
        run_fused(call);
}

SL_VARIANT(.summary = "fused steps in one persistent kernel, with part of a dense A kept in shared memory",
           .block = {LARGEST_BLOCK}, .tile = 224, .unsupported = unsupported, .workspace = workspace,
           .run = run);
