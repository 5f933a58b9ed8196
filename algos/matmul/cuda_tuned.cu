// A few methods, and a rule that picks one for the shape (gpu/choice.cuh). A row that goes to cuBLAS says so.
//
//   one short side      plain loads and sums (common/product/thin.cuh); the limit is memory
//   f32, narrow         three TF32 products, split as they are read (gpu/tf32_product.cuh)
//   f32, large          three f16 products (gpu/halves.cuh); the limit is a third of the tensor cores' rate
//   f64, large          fourteen products of bytes (gpu/residues.cuh); the limit is a fourteenth of theirs
//
// needs: cublas cub hopper
#include "cublas_product.h"
#include "gpu/choice.cuh"

static size_t workspace(const sl_call *call) {
    const product p = product_of(call);
    switch (method_for(p)) {
    case THIN: return thin_workspace(p, thin_for(p));
#ifdef SL_F64
    case RESIDUES: return plan_ozaki(p, NULL).bytes;
#else
    case TF32: return partial_sum_bytes(p, tf32_tiling(p, tf32_for(p)));
    case HALVES:
    case PORTABLE_HALVES: return plan_split(p, is_hopper(), NULL).bytes;
#endif
    default: return 0;
    }
}

static void hand_over(sl_call *call, const char *note) {
    sl_note(call, note);
    multiply_with_cublas(call);
}

#ifndef SL_F64
// How the last call ended, for `teardown`.
static bool used_halves;

template <typename F> static double least_seconds(const sl_call *call, F multiply) {
    double least = INFINITY;
    for (int attempt = 0; attempt < 3; attempt++) {
        double start = sl_now();
        multiply();
        SL_CUDA(call, cudaStreamSynchronize(sl_stream(call)));
        least = fmin(least, sl_now() - start);
    }
    return least;
}

// Tensor cores are from two to sixteen times as fast as the rest of a card, so the first call times both ways
// on some of its rows.
static bool halves_pay(sl_call *call) {
    static bool pay;
    if (call->first) {
        sl_call part = *call;
        part.rows = sl_min(call->rows, 2048);
        double ours = least_seconds(call, [&] { multiply_by_halves(&part, product_of(&part), false); });
        pay = ours < 0.9 * least_seconds(
                               call, [&] { multiply_with_cublas(&part); });
    }
    return pay;
}
#endif

static void run(sl_call *call) {
    const product p = product_of(call);
    const method chosen = method_for(p);
#ifndef SL_F64
    used_halves = chosen == HALVES || (chosen == PORTABLE_HALVES && halves_pay(call));
    if (used_halves)
        return multiply_by_halves(call, p, chosen == HALVES);
    if (chosen == PORTABLE_HALVES)
        return hand_over(call, "went to cuBLAS, which beat split precision in a trial on this GPU");
    if (chosen == TF32)
        return launch_tf32(call, p, tf32_for(p));
#else
    if (chosen == RESIDUES) {
        if (!multiply_by_residues(call, p) && !sl_failed(call))
            hand_over(call,
                      "was recomputed by cuBLAS, because parts of this product are too small for residues");
        return;
    }
#endif
    if (chosen == THIN)
        return launch_thin(call, p, thin_for(p).kernel, thin_for(p).layout);
    hand_over(call, LEFT_TO_CUBLAS);
}

#ifdef SL_F64
SL_VARIANT(.summary = "bytes on Hopper's tensor cores, and plain sums for thin shapes; otherwise cuBLAS",
           .traits = SL_STAGES_DATA, .workspace = workspace, .run = run);
#else
// Only now can the host learn, without a wait inside the timed span, which way the data went.
static void teardown(sl_call *call) {
    if (call->first && !sl_failed(call) && used_halves && was_recomputed(call, product_of(call), is_hopper()))
        sl_note(call, "was recomputed in plain f32, because these inputs span more than two halves can hold");
}

SL_VARIANT(.summary = "split precision on tensor cores, and plain sums for thin shapes; otherwise cuBLAS",
           .traits = SL_TENSOR_CORES | SL_STAGES_DATA, .workspace = workspace, .run = run,
           .teardown = teardown);
#endif
