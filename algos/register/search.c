// The outer loop of every variant: the pyramid, the steps and the stopping rules. The work on pixels is the
// variant's; what is left here is a few dozen operations an iteration.
#include "register.h"

// A step that moves no pixel of the band this far ends the search.
static const double SETTLED_PIXELS = 0.01;
// The thesis's descent takes this share of the band's mean gradient.
static const double DESCENT_RATE = 0.5;
// Keeps Gauss-Newton from spinning a shape, such as a disc, that looks the same at every angle.
static const double DAMPING = 1e-3;

distance_map register_map(const sl_call *call, int buffer, int depth) {
    extent full = ((const register_settings *)call->settings)->sizes[buffer];
    return (distance_map){.width = (int)sl_divide_up(full.width, 1 << depth),
                          .height = (int)sl_divide_up(full.height, 1 << depth),
                          .is_signed = true};
}

// The scratch comes last, so that its size need not be known here.
static pyramid place_pyramid(sl_layout *layout, const sl_call *call, const register_method *method) {
    pyramid all = {0};
    for (int depth = 0; depth < (sl_param_flag(call->problem, "pyramid") ? LEVELS : 1); depth++) {
        level_maps *images = &all.levels[depth];
        distance_map fixed = register_map(call, FIXED, depth), moving = register_map(call, MOVING, depth);
        if (depth > 0) {
            fixed.mask = sl_place(layout, pixels_of(fixed), 1);
            moving.mask = sl_place(layout, pixels_of(moving), 1);
        } else {
            fixed.mask = call->data[FIXED];
            moving.mask = call->data[MOVING];
        }
        fixed.squares = sl_place(layout, pixels_of(fixed), sizeof(int32_t));
        if (method->gauss_newton) {
            moving.squares = sl_place(layout, pixels_of(moving), sizeof(int32_t));
        } else {
            images->warped = fixed;
            images->warped.mask = sl_place(layout, pixels_of(fixed), 1);
            images->warped.squares = sl_place(layout, pixels_of(fixed), sizeof(int32_t));
        }
        images->fixed = fixed;
        images->moving = moving;
    }
    all.scratch = sl_place(layout, 0, 1);
    return all;
}

size_t register_workspace(const sl_call *call, const register_method *method, size_t scratch_bytes) {
    sl_layout layout = {0};
    place_pyramid(&layout, call, method);
    return layout.used + scratch_bytes;
}

// A transform reads a mask and writes a map. An iteration reads two maps, and before that gradient descent
// draws W from S and transforms it. The coarse iterations are all counted at the smallest size.
double register_traffic(const sl_call *call, const register_method *method) {
    enum { TRANSFORM = 1 + sizeof(int32_t), DRAW = 2, MEASURE = 2 * sizeof(int32_t) };
    int levels = ((const register_settings *)call->settings)->levels;
    double bytes = 0, pixel_iterations = 0;
    for (int depth = 0; depth < levels; depth++) {
        double fixed = (double)pixels_of(register_map(call, FIXED, depth));
        double moving = (double)pixels_of(register_map(call, MOVING, depth));
        bytes += TRANSFORM * (fixed + (method->gauss_newton ? moving : 0));
        if (depth == 0)
            pixel_iterations += fixed * sl_get_outcome(call->problem, "solver_iterations");
        else if (depth == levels - 1)
            pixel_iterations += fixed * sl_get_outcome(call->problem, "coarse_iterations");
    }
    return bytes + pixel_iterations * (method->gauss_newton ? MEASURE : DRAW + TRANSFORM + MEASURE);
}

// Where an image's centre lies among a level's pixels, each of which covers `factor` by `factor` full ones.
static point centre_at(extent full, double factor) {
    return (point){(full.width - factor) / (2 * factor), (full.height - factor) / (2 * factor)};
}

static placement place_pose(const register_settings *settings, pose a, double factor) {
    point from = centre_at(settings->sizes[FIXED], factor), to = centre_at(settings->sizes[MOVING], factor);
    point corner = apply_pose(a, (point){-from.x * factor, -from.y * factor});
    return (placement){.a = (float)(cos(a.theta) / a.scale),
                       .b = (float)(sin(a.theta) / a.scale),
                       .u = (float)(corner.x / factor + to.x),
                       .v = (float)(corner.y / factor + to.y),
                       .scale = (float)a.scale,
                       .pivot_x = (float)(settings->pivot.x / factor + from.x),
                       .pivot_y = (float)(settings->pivot.y / factor + from.y),
                       .delta = (float)settings->delta,
                       .outlier = (float)fmax(settings->delta, settings->reach / factor / 8)};
}

// The turn and the growth are divided by the mean squared radius, which puts them in pixels like the shift.
static double weight_of(const double *sums, int part) {
    return sums[part < 2 ? SQUARED_RADII : PIXELS];
}

static void descend(const double *sums, double *step) {
    for (int i = 0; i < PARTS; i++)
        step[i] = DESCENT_RATE * 2 * sums[DESCENT + i] / weight_of(sums, i);
}

// The damped normal matrix is positive definite, so elimination needs no pivoting.
static void solve_normal_equations(const double *sums, double *step) {
    double rows[PARTS][PARTS];
    for (int i = 0, at = NORMAL; i < PARTS; i++) {
        for (int j = 0; j <= i; j++)
            rows[i][j] = rows[j][i] = sums[at++];
        rows[i][i] += DAMPING * weight_of(sums, i);
        step[i] = sums[DESCENT + i];
    }
    for (int pivot = 0; pivot < PARTS; pivot++)
        for (int i = 0; i < PARTS; i++) {
            double share = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
            for (int j = 0; j < PARTS; j++)
                rows[i][j] -= share * rows[pivot][j];
            step[i] -= share * step[pivot];
        }
    for (int i = 0; i < PARTS; i++)
        step[i] /= rows[i][i];
}

static pose take_step(pose a, point pivot, const double *step, double factor) {
    point target = apply_pose(a, (point){pivot.x + step[2] * factor, pivot.y + step[3] * factor});
    return pose_through(a.theta + step[0], a.scale * exp(step[1]), pivot, target);
}

// Returns the iterations that it took.
static int search_level(const sl_call *call, const register_method *method, const pyramid *all, int depth,
                        pose *a) {
    const register_settings *settings = call->settings;
    double factor = ldexp(1, depth), reach = settings->reach / factor + settings->delta;
    double share = 1, previous[PARTS] = {0};
    int iterations = 0;
    while (iterations < settings->max_iterations && !sl_failed(call)) {
        double sums[SUMS] = {0}, step[PARTS], slope = 0;
        method->measure(call, &all->levels[depth], place_pose(settings, *a, factor), all->scratch, sums);
        iterations++;
        sl_trace(call, sums[ENERGY]);
        if (!(sums[SQUARED_RADII] > 0) || (depth == 0 && sums[ENERGY] < settings->tolerance))
            break;
        (method->gauss_newton ? solve_normal_equations : descend)(sums, step);
        // Pixels enter and leave the band whole, so near the answer full steps could jump to and fro for
        // ever.
        for (int i = 0; i < PARTS; i++)
            slope += previous[i] * sums[DESCENT + i];
        share *= slope < 0 ? 0.5 : 1;
        double movement = reach * hypot(step[0], step[1]) + hypot(step[2], step[3]);
        double taken = fmin(share, reach / 2 / movement);
        for (int i = 0; i < PARTS; i++)
            previous[i] = step[i] *= taken;
        *a = take_step(*a, settings->pivot, step, factor);
        if (taken * movement < SETTLED_PIXELS)
            break;
    }
    return iterations;
}

static void record_level(const sl_call *call, int depth, pose a, int iterations, double seconds) {
    level_outcomes names = outcomes_at(depth);
    sl_set_outcome(call->problem, names.theta, remainder(a.theta, 2 * M_PI));
    sl_set_outcome(call->problem, names.scale, a.scale);
    sl_set_outcome(call->problem, names.tx, a.tx);
    sl_set_outcome(call->problem, names.ty, a.ty);
    sl_set_outcome(call->problem, names.iterations, iterations);
    sl_set_outcome(call->problem, names.seconds, seconds);
}

pose register_search(const sl_call *call, const register_method *method) {
    const register_settings *settings = call->settings;
    pyramid all = place_pyramid(&(sl_layout){call->workspace}, call, method);
    for (int depth = 1; depth < settings->levels; depth++) {
        method->halve(call, all.levels[depth - 1].fixed, all.levels[depth].fixed);
        method->halve(call, all.levels[depth - 1].moving, all.levels[depth].moving);
    }
    pose a = settings->start;
    int coarse_iterations = 0;
    for (int depth = settings->levels - 1; depth >= 0; depth--) {
        double start = sl_now();
        method->transform(call, all.levels[depth].fixed, all.scratch);
        if (method->gauss_newton)
            method->transform(call, all.levels[depth].moving, all.scratch);
        int iterations = search_level(call, method, &all, depth, &a);
        if (depth > 0) {
            coarse_iterations += iterations;
            record_level(call, depth, a, iterations, sl_now() - start);
        } else {
            sl_set_outcome(call->problem, "solver_iterations", iterations);
            sl_set_outcome(call->problem, "iteration_s", (sl_now() - start) / iterations);
        }
    }
    sl_set_outcome(call->problem, "coarse_iterations", coarse_iterations);
    return a;
}
