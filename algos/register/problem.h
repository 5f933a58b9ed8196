// What the files of register's problem module share. Variants see none of it.
#ifndef REGISTER_PROBLEM_H
#define REGISTER_PROBLEM_H

#include "register.h"
#include "speedlab_image.h"

// A user's file.
typedef struct {
    sl_image image;
    uint8_t *mask;
    bool dark; // the shape is darker than its background
} shape_file;

static inline double shorter_side(const sl_problem *problem) {
    return (double)sl_min(problem->width, problem->height);
}

static inline distance_map shape_of(const sl_problem *problem, int buffer) {
    const sl_buffer *shape = &problem->buffers[buffer];
    return (distance_map){
        .mask = shape->data, .width = (int)shape->columns, .height = (int)shape->rows, .is_signed = true};
}

static inline point from_centre(distance_map shape, int x, int y) {
    return (point){x - (shape.width - 1) / 2.0, y - (shape.height - 1) / 2.0};
}

// The index of the pixel nearest to a point that is measured from the centre, or -1 beyond the edges.
static inline int64_t pixel_near(distance_map shape, point p) {
    double x = p.x + shape.width / 2.0, y = p.y + shape.height / 2.0;
    return x >= 0 && x < shape.width && y >= 0 && y < shape.height ? (int64_t)y * shape.width + (int64_t)x
                                                                   : -1;
}

// shapes.c
bool register_read_shape(sl_problem *problem, const char *path, shape_file *file);
point register_mirror(const sl_problem *problem); // the generated shapes' x and y are multiplied by these
pose register_true_pose(const sl_problem *problem);
void register_draw_shapes(sl_problem *problem);

// start.c: fills in the settings' start, pivot, reach and levels.
void register_choose_start(sl_problem *problem);

// maps.c. W is S warped into D's frame.
typedef struct {
    distance_map fixed, warped;
    const uint8_t *in_view; // 1 where S has a pixel to compare
} aligned_maps;

bool register_align_maps(sl_problem *problem, pose a,
                         aligned_maps *maps); // nothing is left to free if it fails
void register_free_maps(aligned_maps *maps);
double register_check_bytes(extent fixed);

// check.c
bool register_check(sl_problem *problem);

// pictures.c
void register_illustrate(sl_problem *problem);
bool register_save(sl_problem *problem, const char *path);

#endif
