// The iteration for a team of threads that stays together from start to end, on the CPU or on the GPU.
//
// Each member owns some rows and does all the vector work on them in two passes an iteration. The team meets
// four times: before each product, for the operand, and after it, for the sums. The new rho and the norm of
// the new residual would need a fifth meeting; since r = s - omega t, they follow from sums over s and t
// instead. Every member gets the same bits from a sum, so all take the same decisions with no one steering.
//
// The including file defines, before the include:
//   TEAM_CODE      what marks a function that the team runs
//   team           a member's view: it owns rows `first`, `first + ROW_STEP`, ... below `end`; one `leads`
//   team_meet(member)                  waits for all, and makes their writes visible
//   team_sum(member, values, count)    the same, and replaces up to MOST_SUMS values by the team's totals
//   team_multiply(member, to, x)       the member's rows of A x
#ifndef BICGSTAB_FUSED_H
#define BICGSTAB_FUSED_H

#include "fused_state.h"

// With r = b - A x and p = r, from x = 0 at the very start.
TEAM_CODE void start_from_true_residual(team *member, const fused_system *the, fused_state *state) {
    bool from_zero = state->now.verdict == NOT_STARTED;
    if (!from_zero) {
        team_meet(member);
        team_multiply(member, the->t, the->x);
    }
    double squares = 0;
    for (int64_t row = member->first; row < member->end; row += ROW_STEP) {
        double r = from_zero ? the->b[row] : the->b[row] - the->t[row];
        if (from_zero)
            the->x[row] = 0;
        the->r[row] = the->shadow[row] = the->p[row] = r;
        the->operand[row] = the->scales[row] * r;
        squares += r * r;
    }
    team_sum(member, &squares, 1);
    judge_true_residual(&state->now, squares, the->tolerance);
    state->rho = squares;
}

// v = A p, preconditioned. Returns shadow . v.
TEAM_CODE double first_product(team *member, const fused_system *the) {
    team_meet(member);
    team_multiply(member, the->v, the->operand);
    double pivot = 0;
    SL_OMP(simd reduction(+ : pivot))
    for (int64_t row = member->first; row < member->end; row += ROW_STEP)
        pivot += the->shadow[row] * the->v[row];
    team_sum(member, &pivot, 1);
    return pivot;
}

enum { T_S, T_T, S_S, SHADOW_S, SHADOW_T };

// s = r - alpha v, kept in r; t = A s, preconditioned; and all the sums that the rest of the iteration needs.
TEAM_CODE void second_product(team *member, const fused_system *the, double alpha, double sums[MOST_SUMS]) {
    SL_OMP(simd)
    for (int64_t row = member->first; row < member->end; row += ROW_STEP) {
        double s = the->r[row] - alpha * the->v[row], scale = the->scales[row];
        the->r[row] = s;
        the->operand[row] = scale * s;
    }
    team_meet(member);
    team_multiply(member, the->t, the->operand);
    double ts = 0, tt = 0, ss = 0, shadow_s = 0, shadow_t = 0;
    SL_OMP(simd reduction(+ : ts, tt, ss, shadow_s, shadow_t))
    for (int64_t row = member->first; row < member->end; row += ROW_STEP) {
        double s = the->r[row], t = the->t[row], shadow = the->shadow[row];
        ts += t * s;
        tt += t * t;
        ss += s * s;
        shadow_s += shadow * s;
        shadow_t += shadow * t;
    }
    sums[T_S] = ts, sums[T_T] = tt, sums[S_S] = ss, sums[SHADOW_S] = shadow_s, sums[SHADOW_T] = shadow_t;
    team_sum(member, sums, MOST_SUMS);
}

// Both of this iteration's steps in x, and the next one's direction.
TEAM_CODE void advance(const team *member, const fused_system *the, double alpha, double omega, double beta) {
    SL_OMP(simd)
    for (int64_t row = member->first; row < member->end; row += ROW_STEP) {
        double s = the->r[row], p = the->p[row], scale = the->scales[row];
        double x = the->x[row] + scale * (alpha * p + omega * s), r = s - omega * the->t[row];
        p = r + beta * (p - omega * the->v[row]);
        the->x[row] = x;
        the->r[row] = r;
        the->p[row] = p;
        the->operand[row] = scale * p;
    }
}

// Returns false on a breakdown.
TEAM_CODE bool iterate(team *member, const fused_system *the, fused_state *state) {
    solver_progress *now = &state->now;
    if (!can_divide(now, state->rho, RHO_VANISHED))
        return false;
    double pivot = first_product(member, the);
    if (!can_divide(now, pivot, PIVOT_VANISHED))
        return false;
    double alpha = state->rho / pivot, sums[MOST_SUMS];
    second_product(member, the, alpha, sums);
    double omega = sums[T_T] == 0 ? 0 : sums[T_S] / sums[T_T];
    // If the step takes out nearly all of s, this difference and the next rho are mere rounding. Counting it
    // as zero calls for the true residual.
    double squares = sums[S_S] - omega * sums[T_S];
    now->residual = squares < 1e-12 * sums[S_S] ? 0 : sqrt(squares) / now->b_norm;
    bool seems_done = now->residual <= the->tolerance;
    if (!seems_done && !can_divide(now, omega, OMEGA_VANISHED))
        return false;
    state->rho = sums[SHADOW_S] - omega * sums[SHADOW_T];
    advance(member, the, alpha, omega, seems_done ? 0 : state->rho / (pivot * omega));
    return true;
}

// Carries on from `state` until there is a verdict or `stretch` has `room` residuals.
TEAM_CODE void run_stretch(team *member, const fused_system *the, fused_state state, int room,
                           fused_stretch *stretch) {
    solver_progress *now = &state.now;
    int count = 0;
    for (; count < room && now->verdict <= RUNNING; count++) {
        if (now->verdict == RUNNING && !iterate(member, the, &state) && !starts_again(now))
            break;
        now->iterations += now->verdict == RUNNING;
        if (now->verdict == NOT_STARTED || now->residual <= the->tolerance)
            start_from_true_residual(member, the, &state);
        if (now->verdict == RUNNING && now->iterations == the->max_iterations)
            now->verdict = OUT_OF_ITERATIONS;
        if (member->leads)
            stretch->residuals[count] = now->residual;
    }
    if (member->leads) {
        stretch->state = state;
        stretch->count = count;
    }
}

#endif
