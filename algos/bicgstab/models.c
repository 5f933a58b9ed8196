// Finite volumes for -div(k grad u) on a square or a cube, with u = 0 all around. The points fill the grid
// line by line, and the last line may be short, so any count will do.
#include "models.h"

enum { MOST_AXES = 3, FIELDS_A_SIDE = 8 };

typedef struct {
    int axes;
    int64_t points, side;
    int64_t strides[MOST_AXES];
    double across[MOST_AXES]; // k along each axis
    double jump;              // its factor in the dark fields of a chessboard
} model;

static model model_of(const sl_problem *problem) {
    double contrast = sl_param_is_set(problem, "contrast") ? sl_param_number(problem, "contrast") : 1000;
    int axes = sl_param_is(problem, "system", "poisson3d") ? 3 : 2;
    int64_t side = (int64_t)pow((double)problem->height, 1.0 / axes);
    while (side * side * (axes == 3 ? side : 1) < problem->height)
        side++;
    return (model){axes,
                   problem->height,
                   side,
                   {1, side, side * side},
                   {1, sl_param_is(problem, "system", "anisotropic") ? 1 / contrast : 1, 1},
                   sl_param_is(problem, "system", "jumping") ? contrast : 1};
}

// A point is linked to the one before it along an axis, unless it is among the first `stride` of its run.
int64_t bicgstab_model_entries(const sl_problem *problem) {
    model the = model_of(problem);
    int64_t entries = the.points;
    for (int axis = 0; axis < the.axes; axis++) {
        int64_t stride = the.strides[axis], run = stride * the.side;
        entries += 2 * (the.points - the.points / run * stride - sl_min(the.points % run, stride));
    }
    return entries;
}

static double coefficient_at(const model *the, int64_t point) {
    if (the->jump == 1)
        return 1;
    int64_t across = point % the->side * FIELDS_A_SIDE / the->side;
    int64_t down = point / the->side * FIELDS_A_SIDE / the->side;
    return (across + down) % 2 ? the->jump : 1;
}

// Gives the columns in rising order, with -1 beyond the boundary. A link has the harmonic mean of its ends.
static void make_stencil(const model *the, int64_t point, int64_t *columns, double *values) {
    int middle = the->axes;
    double own = coefficient_at(the, point);
    columns[middle] = point;
    values[middle] = 0;
    for (int axis = 0; axis < the->axes; axis++)
        for (int way = -1; way <= 1; way += 2) {
            int64_t place = point / the->strides[axis] % the->side + way;
            int64_t neighbour = point + way * the->strides[axis];
            bool exists = place >= 0 && place < the->side && neighbour < the->points;
            double other = exists ? coefficient_at(the, neighbour) : own;
            double link = the->across[axis] * 2 * own * other / (own + other);
            columns[middle + way * (axis + 1)] = exists ? neighbour : -1;
            values[middle + way * (axis + 1)] = -link;
            values[middle] += link;
        }
}

void bicgstab_fill_model(const sl_problem *problem) {
    model the = model_of(problem);
    double *values = problem->buffers[VALUES].data;
    int32_t *columns = problem->buffers[COLUMNS].data;
    int64_t *offsets = problem->buffers[OFFSETS].data, count = 0;
    for (int64_t point = 0; point < the.points; point++) {
        int64_t neighbours[2 * MOST_AXES + 1] = {0};
        double weights[2 * MOST_AXES + 1] = {0};
        make_stencil(&the, point, neighbours, weights);
        for (int i = 0; i <= 2 * the.axes; i++) {
            if (neighbours[i] >= 0 && offsets) {
                columns[count] = (int32_t)neighbours[i];
                values[count++] = weights[i];
            } else if (neighbours[i] >= 0) {
                values[point * the.points + neighbours[i]] = weights[i];
            }
        }
        if (offsets)
            offsets[point + 1] = count;
    }
}
