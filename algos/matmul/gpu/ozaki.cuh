// The launches and the workspace of a product in f64 by residues. The workspace is 1.75 times the data.
#ifndef MATMUL_OZAKI_CUH
#define MATMUL_OZAKI_CUH

#include "balance.cuh"
#include "integer_product.cuh"

typedef struct {
    balance factors;
    lines a, b;
    uint4 *residues;
    unsigned long long *distrusted;
    size_t bytes;
} ozaki_plan;

static inline lines place_lines(sl_layout *layout, lines of, int64_t length) {
    of.padded = sl_divide_up(of.count, INTEGER_TILE_COLUMNS) * INTEGER_TILE_COLUMNS;
    of.steps = sl_divide_up(length, RESIDUE_STEP);
    of.squares = (double *)sl_place(layout, NORM_SLICES * of.padded, sizeof(double));
    of.units = (double *)sl_place(layout, of.padded, sizeof(double));
    of.residues = (uint4 *)sl_place(layout, MODULI * of.steps * of.padded, RESIDUE_STEP);
    return of;
}

static inline ozaki_plan plan_ozaki(const product &p, void *workspace) {
    sl_layout layout = {workspace, 0};
    ozaki_plan plan;
    plan.factors = place_balance(&layout, p.k);
    plan.a = place_lines(&layout, {p.a, plan.factors.of_a, p.m, p.k, 1}, p.k);
    plan.b = place_lines(&layout, {p.b, plan.factors.of_b, p.n, 1, p.n}, p.k);
    plan.residues = (uint4 *)sl_place(&layout, plan.a.padded * plan.b.padded, MODULI);
    plan.distrusted = (unsigned long long *)sl_place(&layout, 1, sizeof *plan.distrusted);
    plan.bytes = layout.used;
    return plan;
}

// Waits for the result, and says whether it can be trusted.
static inline bool multiply_by_residues(const sl_call *call, const product &p) {
    static const moduli all = make_moduli();
    ozaki_plan plan = plan_ozaki(p, call->workspace);
    launch_balance(call, p, plan.factors, plan.distrusted);
    const lines both[] = {plan.a, plan.b};
    for (const lines &each : both) {
        unsigned groups = (unsigned)(each.padded / RESIDUE_LINES);
        SL_LAUNCH(call, sum_squares, dim3(groups, NORM_SLICES), RESIDUE_THREADS, 0, each, p.k);
        SL_LAUNCH(call, take_residues, dim3(groups, (unsigned)each.steps), RESIDUE_THREADS, 0, each, p.k, all,
                  plan.distrusted);
    }
    cudaLaunchAttribute in_clusters = {};
    in_clusters.id = cudaLaunchAttributeClusterDimension;
    in_clusters.val.clusterDim = {CLUSTER, 1, 1};
    launch_with(call, in_clusters, multiply_residues, sl_cuda_device()->multiprocessors / CLUSTER * CLUSTER,
                TENSOR_THREADS, TENSOR_SHARED_BYTES, plan.a, plan.b, all, plan.residues);
    unsigned runs = (unsigned)(plan.a.padded * plan.b.padded / (16 * RESIDUE_THREADS));
    SL_LAUNCH(call, join_residues, runs, RESIDUE_THREADS, 0, p, plan.a, plan.b, plan.residues, all,
              plan.distrusted);
    unsigned long long distrusted = 1;
    SL_CUDA(call, cudaMemcpyAsync(&distrusted, plan.distrusted, sizeof distrusted, cudaMemcpyDeviceToHost,
                                  sl_stream(call)));
    return SL_CUDA(call, cudaStreamSynchronize(sl_stream(call))) && !distrusted;
}

#endif
