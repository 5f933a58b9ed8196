// The layout in which openmp/tuned keeps a matrix, and how `prepare` makes it. The rows go in slices, with a
// row in each lane of a vector, and the slices in windows, which are what threads share out.
// - A slice whose rows mostly lie on the same diagonals, as those of stencils and bands do, is stored by
//   diagonals. These need one column index for a whole vector.
// - Three or four neighbours with the same columns, as in dense blocks, make a node, which stores those once.
// - A window's other rows are sorted by length and sliced again, as in SELL-C-sigma (Kreutzer and others).
// - Rows that are long, or would take too much padding, stay compressed rows.
#ifndef SPMV_SLICES_H
#define SPMV_SLICES_H

#include "../common/lanes.h"
#include "spmv.h"

// The padding is in lanes, on average over a slice.
enum { WINDOW_ROWS = 512, LONG_ROW = 128, MOST_PADDING = SL_LANES / 4 };

enum { ALL_STRAY = (1 << SL_LANES) - 1 };

// Among the columns, a node's own follow a header of these three.
enum { NODE_TOP, NODE_HEIGHT, NODE_LENGTH, NODE_HEADER };
enum { NODE_ROWS = 4, FEWEST_NODE_ROWS = 3, SHORTEST_NODE = 2 };

typedef struct {
    uint32_t diagonals; // how many
    uint16_t strays;    // a bit for each row that is not on them
    uint16_t model;     // the lane of a row that has them all
} slice;

typedef struct {
    int64_t first_row, first_vector, first_column;
    int32_t strays, nodes; // how many. The rows of nodes do not count as strays
} window;

typedef struct {
    int64_t windows, diagonals;
} counts;

typedef struct {
    counts *count;
    window *windows; // and one more, which marks the end
    slice *slices;
    // From each window's first row, and counted from it: its strays, shortest first, and then its nodes'
    // top rows, each plus its height in units of WINDOW_ROWS.
    uint16_t *order;
    uint8_t *lengths;   // of the strays' slices; LONG_ROW where they stay compressed
    sl_vector *vectors; // of each window: its diagonals, its sorted slices, and its nodes
    int32_t *columns;   // one for a diagonal, which is its first lane's, or else one for each lane
    size_t bytes;
} sliced;

// A window ends at this many entries, so that even a small matrix has a few for each thread.
static int64_t window_entries(const sl_call *call) {
    return sl_max(512, sl_min(call->problem->buffers[VALUES].rows / 4 / call->threads, 8192));
}

static sliced sliced_of(const sl_call *call) {
    int64_t entries = call->problem->buffers[VALUES].rows, slices = sl_divide_up(call->rows, SL_LANES);
    int64_t most_windows = call->rows / WINDOW_ROWS + entries / window_entries(call) + 2;
    int64_t most_vectors = entries * 4 / 3 / SL_LANES + most_windows;
    sl_layout layout = {call->workspace};
    sliced a = {sl_place(&layout, 1, sizeof *a.count)};
    a.windows = sl_place(&layout, most_windows, sizeof *a.windows);
    a.slices = sl_place(&layout, slices, sizeof *a.slices);
    a.order = sl_place(&layout, call->rows, sizeof *a.order);
    a.lengths = sl_place(&layout, slices, sizeof *a.lengths);
    a.vectors = sl_place(&layout, most_vectors, sizeof *a.vectors);
    a.columns = sl_place(&layout, most_vectors * SL_LANES, sizeof *a.columns);
    a.bytes = layout.used;
    return a;
}

static int64_t length_of(csr_rows a, int64_t row) {
    return a.offsets[row + 1] - a.offsets[row];
}

// It may lack some, as at the edge of a grid.
static bool lies_on_diagonals(csr_rows a, int64_t row, int64_t model) {
    int64_t at = a.offsets[row], end = a.offsets[row + 1], spare = length_of(a, model) - length_of(a, row);
    for (int64_t diagonal = a.offsets[model]; at < end && spare >= 0; diagonal++)
        if (a.columns[at] - a.columns[diagonal] == row - model)
            at++;
        else
            spare--;
    return at == end;
}

// The rows of a slice that are off the diagonals of its row `lane`. All are, if those would be too empty or
// run past an end of x.
static uint16_t strays_from(const sl_call *call, int64_t first_row, int lane) {
    csr_rows a = csr_of(call);
    int64_t model = first_row + lane, length = length_of(a, model), room = MOST_PADDING * length;
    uint16_t strays = 0;
    for (int other = 0; other < SL_LANES && room >= 0; other++) {
        bool lies_on = lies_on_diagonals(a, first_row + other, model);
        strays |= (uint16_t)(!lies_on << other);
        room -= lies_on ? length - length_of(a, first_row + other) : length;
    }
    bool usable = room >= 0;
    for (int64_t at = a.offsets[model]; usable && at < a.offsets[model + 1]; at++)
        usable = a.columns[at] >= lane && a.columns[at] - lane <= call->width - SL_LANES;
    return usable ? strays : ALL_STRAY;
}

static slice slice_at(const sl_call *call, int64_t row) {
    for (int lane = 0; lane < SL_LANES && row + SL_LANES <= call->rows; lane += SL_LANES / 2) {
        uint16_t strays = strays_from(call, row, lane);
        if (strays != ALL_STRAY)
            return (slice){(uint32_t)length_of(csr_of(call), row + lane), strays, (uint16_t)lane};
    }
    return (slice){.strays = ALL_STRAY};
}

static void cut_windows(const sl_call *call, const sliced *a) {
    const int64_t *offsets = csr_of(call).offsets;
    int64_t count = 0, most_entries = window_entries(call);
    for (int64_t first = 0, row = 0; first < call->rows; first = row) {
        a->windows[count++] = (window){first};
        while (row < sl_min(first + WINDOW_ROWS, call->rows) && offsets[row] - offsets[first] < most_entries)
            row = sl_min(row + SL_LANES, call->rows);
    }
    a->windows[count] = (window){call->rows};
    a->count->windows = count;
}

// How many of these strays, from the first on, make a node; or 0.
static int node_height(csr_rows a, int64_t first_row, const uint16_t *strays, int64_t count) {
    int64_t top = first_row + strays[0], length = length_of(a, top);
    int height = 1;
    while (length >= SHORTEST_NODE && height < count && height < NODE_ROWS &&
           strays[height] == strays[0] + height && length_of(a, top + height) == length &&
           !memcmp(a.columns + a.offsets[top], a.columns + a.offsets[top + height],
                   (size_t)length * sizeof *a.columns))
        height++;
    return height >= FEWEST_NODE_ROWS ? height : 0;
}

// A counting sort, which keeps rows of one length in their order.
static void sort_strays(csr_rows rows, int64_t first_row, const uint16_t *strays, int64_t count,
                        uint16_t *order) {
    uint16_t starts[LONG_ROW + 2] = {0};
    for (int64_t i = 0; i < count; i++)
        starts[sl_min(length_of(rows, first_row + strays[i]), LONG_ROW) + 1]++;
    for (int length = 0; length < LONG_ROW; length++)
        starts[length + 1] += starts[length];
    for (int64_t i = 0; i < count; i++)
        order[starts[sl_min(length_of(rows, first_row + strays[i]), LONG_ROW)]++] = strays[i];
}

static uint8_t padded_length(csr_rows rows, int64_t first_row, const uint16_t *order) {
    int64_t longest = length_of(rows, first_row + order[SL_LANES - 1]), entries = 0;
    for (int lane = 0; lane < SL_LANES; lane++)
        entries += length_of(rows, first_row + order[lane]);
    return (uint8_t)(longest < LONG_ROW && entries >= longest * (SL_LANES - MOST_PADDING) ? longest
                                                                                          : LONG_ROW);
}

// Moves the rows that make nodes out of `strays`, and lists the nodes in `order` after the strays that stay.
// Returns the sum of the nodes' lengths.
static int64_t take_nodes(csr_rows rows, window *own, uint16_t *strays, int64_t count, uint16_t *order) {
    uint16_t nodes[WINDOW_ROWS / FEWEST_NODE_ROWS];
    int64_t lengths = 0;
    for (int64_t at = 0; at < count;) {
        int height = node_height(rows, own->first_row, strays + at, count - at);
        if (height) {
            nodes[own->nodes++] = (uint16_t)(strays[at] + height * WINDOW_ROWS);
            lengths += length_of(rows, own->first_row + strays[at]);
        } else {
            strays[own->strays++] = strays[at];
        }
        at += sl_max(height, 1);
    }
    memcpy(order + own->strays, nodes, (size_t)own->nodes * sizeof *nodes);
    return lengths;
}

// Leaves the room that the window needs in the next one's `first_vector` and `first_column`.
static void plan_window(const sl_call *call, const sliced *a, window *own) {
    int64_t first = own->first_row, end = own[1].first_row, diagonals = 0, gathered = 0, count = 0;
    uint16_t strays[WINDOW_ROWS];
    for (int64_t row = first; row < end; row += SL_LANES) {
        slice found = a->slices[row / SL_LANES] = slice_at(call, row);
        diagonals += found.diagonals;
        for (int lane = 0; found.strays && lane < SL_LANES && row + lane < end; lane++)
            if (found.strays >> lane & 1)
                strays[count++] = (uint16_t)(row + lane - first);
    }
    int64_t in_nodes = take_nodes(csr_of(call), own, strays, count, a->order + first);
    count = own->strays;
    sort_strays(csr_of(call), first, strays, count, a->order + first);
    for (int64_t at = first; at < first + count; at += SL_LANES) {
        uint8_t length =
            at + SL_LANES <= first + count ? padded_length(csr_of(call), first, a->order + at) : LONG_ROW;
        a->lengths[at / SL_LANES] = length;
        gathered += length < LONG_ROW ? length : 0;
    }
    own[1].first_vector = diagonals + gathered + sl_divide_up(in_nodes * NODE_ROWS, SL_LANES);
    own[1].first_column = diagonals + gathered * SL_LANES + in_nodes + NODE_HEADER * own->nodes;
}

// A place in `vectors` and `columns`.
typedef struct {
    sl_vector *vector;
    int32_t *column;
} cursor;

static inline cursor start_of(const sliced *a, const window *own) {
    return (cursor){a->vectors + own->first_vector, a->columns + own->first_column};
}

// A stray row's result is written over later.
static void store_diagonals(csr_rows rows, int64_t row, slice own, cursor *next) {
    const int64_t *offsets = rows.offsets + row;
    for (int64_t i = 0; i < own.diagonals; i++)
        next->column[i] = rows.columns[offsets[own.model] + i] - own.model;
    for (int lane = 0; own.diagonals && lane < SL_LANES; lane++)
        for (int64_t i = 0, at = offsets[lane]; i < own.diagonals; i++) {
            bool has_entry = at < offsets[lane + 1] && rows.columns[at] == next->column[i] + lane;
            next->vector[i][lane] = has_entry ? rows.values[at++] : 0;
        }
    next->vector += own.diagonals;
    next->column += own.diagonals;
}

// The padding is zeros, in the first column.
static void store_sorted(csr_rows rows, int64_t first_row, const uint16_t *order, int64_t length,
                         cursor *next) {
    for (int lane = 0; lane < SL_LANES; lane++) {
        int64_t at = rows.offsets[first_row + order[lane]],
                entries = length_of(rows, first_row + order[lane]);
        for (int64_t i = 0; i < length; i++) {
            next->vector[i][lane] = i < entries ? rows.values[at + i] : 0;
            next->column[i * SL_LANES + lane] = i < entries ? rows.columns[at + i] : 0;
        }
    }
    next->vector += length;
    next->column += length * SL_LANES;
}

static void store_nodes(csr_rows rows, const sliced *a, const window *own, cursor next) {
    sl_real *value = (sl_real *)next.vector;
    for (int64_t index = 0; index < own->nodes; index++) {
        int node = a->order[own->first_row + own->strays + index], top = node % WINDOW_ROWS;
        const int64_t *offsets = rows.offsets + own->first_row + top, length = offsets[1] - offsets[0];
        next.column[NODE_TOP] = top;
        next.column[NODE_HEIGHT] = node / WINDOW_ROWS;
        next.column[NODE_LENGTH] = (int32_t)length;
        memcpy(next.column + NODE_HEADER, rows.columns + offsets[0], (size_t)length * sizeof *next.column);
        next.column += NODE_HEADER + length;
        for (int64_t i = 0; i < length; i++)
            for (int row = 0; row < NODE_ROWS; row++)
                *value++ = row < node / WINDOW_ROWS ? rows.values[offsets[row] + i] : 0;
    }
}

static void store_window(csr_rows rows, const sliced *a, const window *own) {
    cursor next = start_of(a, own);
    for (int64_t row = own->first_row; row < own[1].first_row; row += SL_LANES)
        store_diagonals(rows, row, a->slices[row / SL_LANES], &next);
    for (int64_t at = own->first_row; at < own->first_row + own->strays; at += SL_LANES)
        if (a->lengths[at / SL_LANES] < LONG_ROW)
            store_sorted(rows, own->first_row, a->order + at, a->lengths[at / SL_LANES], &next);
    store_nodes(rows, a, own, next);
}

static void slice_matrix(const sl_call *call) {
    sliced a = sliced_of(call);
    cut_windows(call, &a);
    int64_t count = a.count->windows;
#pragma omp parallel if (sl_worth_threads(call, call->problem->bytes))
    {
#pragma omp for
        for (int64_t index = 0; index < count; index++)
            plan_window(call, &a, a.windows + index);
#pragma omp single
        for (window *own = a.windows; own < a.windows + count; own++) {
            own[1].first_vector += own->first_vector;
            own[1].first_column += own->first_column;
        }
#pragma omp for
        for (int64_t index = 0; index < count; index++)
            store_window(csr_of(call), &a, a.windows + index);
    }
    a.count->diagonals =
        (a.windows[count].first_vector * SL_LANES - a.windows[count].first_column) / (SL_LANES - 1);
}

#endif
