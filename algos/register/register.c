// Registration: the angle, scale and shift that lay shape S over shape D.
#include "../common/distance/masks.h"
#include "problem.h"

#include <inttypes.h>

// Squared distances are 32-bit here. Below the smallest side, the generated shape is too few pixels to have
// an angle.
enum { LONGEST_SIDE = 32767, SMALLEST_GENERATED_SIDE = 40 };

static bool declare_shape(sl_problem *problem, int buffer, const char *name, int64_t width, int64_t height) {
    if (sl_max(width, height) > LONGEST_SIDE)
        return sl_refuse(
            problem, "%s has a side of %" PRId64 " pixels, over the limit of %d; use a smaller image",
            problem->input_count ? problem->inputs[buffer] : name, sl_max(width, height), LONGEST_SIDE);
    ((register_settings *)problem->settings)->sizes[buffer] = (extent){(int)width, (int)height};
    problem->buffers[buffer] = (sl_buffer){name, SL_INPUT, SL_UINT8, height, width};
    problem->bytes += (double)width * (double)height;
    return true;
}

static bool declare_files(sl_problem *problem) {
    shape_file *files = problem->loaded = sl_keep(problem, 2, sizeof *files);
    for (int buffer = FIXED; buffer <= MOVING; buffer++)
        if (!files || !register_read_shape(problem, problem->inputs[buffer], &files[buffer]) ||
            !declare_shape(problem, buffer, buffer == FIXED ? "D" : "S", files[buffer].image.width,
                           files[buffer].image.height))
            return false;
    sl_set_size(problem, files[FIXED].image.width, files[FIXED].image.height);
    return true;
}

static bool declare_generated(sl_problem *problem) {
    if (sl_min(problem->width, problem->height) < SMALLEST_GENERATED_SIDE)
        return sl_refuse(problem, "the generated shapes need sides of at least %d pixels; use a larger size",
                         SMALLEST_GENERATED_SIDE);
    return declare_shape(problem, FIXED, "D", problem->width, problem->height) &&
           declare_shape(problem, MOVING, "S", problem->width, problem->height);
}

static bool declare(sl_problem *problem) {
    if (!(problem->input_count ? declare_files(problem) : declare_generated(problem)))
        return false;
    register_settings *settings = problem->settings;
    settings->delta = sl_param_number(problem, "delta");
    settings->tolerance = sl_param_number(problem, "tolerance");
    settings->max_iterations = (int)sl_param_integer(problem, "max_iterations");
    problem->buffers[POSE] =
        (sl_buffer){"the transform", SL_OUTPUT, SL_FLOAT64, sizeof(pose) / sizeof(double)};
    problem->check_bytes = register_check_bytes(settings->sizes[FIXED]);
    return true;
}

static void fill(sl_problem *problem) {
    const shape_file *files = problem->loaded;
    if (files)
        for (int buffer = FIXED; buffer <= MOVING; buffer++)
            memcpy(problem->buffers[buffer].data, files[buffer].mask,
                   (size_t)sl_count(&problem->buffers[buffer]));
    else
        register_draw_shapes(problem);
    register_choose_start(problem);
}

static const sl_param params[] = {
    {"pyramid", SL_FLAG, "false", "start on images 4 and 2 times smaller"},
    {"delta", SL_NUMBER, "10", "the energy counts pixels up to this far from either outline", 1,
     LONGEST_SIDE},
    {"max_iterations", SL_INTEGER, "1000", "the most iterations at each size", 1, 1e9},
    {"tolerance", SL_NUMBER, NULL, "also stop once the energy is below this", 0, 1e300},
    THRESHOLD_PARAM,
    {"invert", SL_FLAG, NULL, "the files' shapes are dark; if unset, each file's rim shows its background"},
    {"min_overlap", SL_NUMBER, "0.9", "files that overlap less than this after registration have no fit", 0,
     1},
    {0}};

static const sl_outcome outcomes[] = {
    {"theta", "the angle, in radians"},
    {"scale", "the size of D's shape over that of S's"},
    {"tx", "the shift to the right, in S's pixels"},
    {"ty", "the shift downwards, in S's pixels"},
    {"energy", "the sum of squared differences of the signed maps, over the band"},
    {"overlap", "the aligned shapes' intersection over their union"},
    {"solver_iterations", "iterations at full size"},
    {"coarse_iterations", "iterations on the pyramid's smaller images"},
    {"iteration_s", "seconds for an iteration at full size"},
    {"map_difference", "the largest difference of the two signed maps, in pixels"},
    {"quarter_theta",
     "the angle after the images 4 times smaller; likewise their other results, with shifts in full pixels"},
    {"quarter_scale"},
    {"quarter_tx"},
    {"quarter_ty"},
    {"quarter_iterations"},
    {"quarter_s"},
    {"half_theta", "the same after the images 2 times smaller"},
    {"half_scale"},
    {"half_tx"},
    {"half_ty"},
    {"half_iterations"},
    {"half_s"},
    {0}};

SL_ALGORITHM(.summary = "Finds the angle, scale and shift that lay one shape over another",
             .size_help = "N for N x N, or WIDTHxHEIGHT", .dimensions = 2, .sizes = "64,128",
             .awkward = "sizes=40,51x63; sizes=71x67 pyramid=true", .params = params, .outcomes = outcomes,
             .settings_size = sizeof(register_settings), .min_inputs = 2, .max_inputs = 2,
             .inputs_help = "the fixed image D, then the moving image S", .trace = "energy",
             .declare = declare, .fill = fill, .check = register_check, .illustrate = register_illustrate,
             .save = register_save, .endings = SL_IMAGE_ENDINGS);
