// A table for each variant that sweeps blocks, grids, tiles, threads or ranks, in the layout of the thesis's
// Table 4.2.
#include "report/tables.h"

#include "report/words.h"
#include "spec/keys.h"

#include <stdlib.h>

enum { MOST_TABLES = 16, MOST_IN_FULL = 24, FASTEST_SHOWN = 12, MOST_LINES = 200 };
enum {
    BLOCKS,
    COMPUTE,
    TOTAL,
    MEAN,
    AGAINST_BEST,
    SPEEDUP,
    EFFICIENCY,
    COMMUNICATION,
    REGISTERS,
    SHARED,
    OCCUPANCY,
    FIGURES
};

static bool sweeps_workers(const sl_series *series) {
    return sl_fields_have(series->knobs, "threads") || sl_fields_have(series->knobs, "ranks");
}

const char *sl_sweep_clock(const sl_series *series) {
    return sweeps_workers(series) || sl_fields_have(series->knobs, "cpu_share") ? "total_s" : "compute_s";
}

static int by_time(const void *left, const void *right, void *clock) {
    double a = sl_number_or((*(sl_row *const *)left)->cells, clock, INFINITY);
    double b = sl_number_or((*(sl_row *const *)right)->cells, clock, INFINITY);
    return (a > b) - (a < b);
}

// What the other rows' speed-ups are over; NULL if there are no others.
static const sl_row *fewest_workers(sl_pool *pool, sl_rows rows) {
    sl_rows ok = sl_ok_rows(pool, rows), fewest = sl_room_for_rows(pool, rows.count);
    double least = INFINITY;
    SL_EACH_ROW (row, ok)
        least = fmin(least, sl_row_workers(row));
    SL_EACH_ROW (row, ok)
        if (sl_row_workers(row) == least)
            fewest.at[fewest.count++] = row;
    return ok.count > 1 ? sl_fastest(fewest, "total_s") : NULL;
}

static void set_figures(sl_table *table, sl_cell *cells, const sl_series *series, const sl_row *row,
                        const sl_row *best, const sl_row *fewest) {
    const char *clock = sl_sweep_clock(series);
    bool by_total = sl_same(clock, "total_s");
    sl_cell_time(table, &cells[COMPUTE], row, "compute_s");
    if (!row->ok)
        return;
    sl_cell_time_with(table, &cells[TOTAL], row, "total_s", sl_row_crowding(table->pool, row));
    cells[by_total ? TOTAL : COMPUTE].best = sl_tied(row, best, clock);
    if (sweeps_workers(series)) {
        sl_estimate speedup = sl_quotient(sl_row_figure(fewest, clock), sl_row_figure(row, clock));
        double growth = fewest ? sl_row_workers(row) / sl_row_workers(fewest) : NAN;
        sl_cell_set(table, &cells[SPEEDUP], sl_show_ratio(speedup).text);
        sl_cell_set(table, &cells[EFFICIENCY], sl_show_share(speedup.value / growth).text);
        if (sl_number(row->cells, "communication_s") > 0)
            sl_cell_time(table, &cells[COMMUNICATION], row, "communication_s");
        return;
    }
    sl_estimate total = sl_row_figure(row, "total_s");
    total.value = sl_number(row->cells, "total_mean_s");
    sl_cell_set(table, &cells[MEAN], sl_show_time(total).text);
    sl_cell_set(table, &cells[AGAINST_BEST],
                sl_show_ratio(sl_quotient(sl_row_figure(row, clock), sl_row_figure(best, clock))).text);
    if (!sl_fields_have(series->knobs, "grid"))
        sl_cell_set(table, &cells[BLOCKS],
                    sl_pool_keep(table->pool, sl_json_plain(sl_get(row->cells, "grid"))));
    sl_cell_set(table, &cells[REGISTERS],
                sl_pool_keep(table->pool, sl_json_plain(sl_get(row->cells, "registers"))));
    if (sl_number(row->cells, "shared_bytes") > 0)
        sl_cell_set(table, &cells[SHARED], sl_show_bytes(sl_number(row->cells, "shared_bytes")).text);
    sl_cell_set(table, &cells[OCCUPANCY], sl_show_share(sl_number(row->cells, "occupancy")).text);
}

static sl_rows in_order(const sl_view *view, const sl_series *series, sl_rows rows) {
    sl_fields nested = NULL; // as a spec's sweeps are
    for (const sl_key *key = sl_keys; key->name; key++)
        if (sl_fields_have(series->knobs, key->axis))
            nested = sl_fields_with(view->pool, nested, key->axis);
    sl_groups settings = sl_group_by(view->pool, rows, series->knobs);
    sl_place_latecomers(view, settings, sl_fields_joined(view->pool, nested, series->knobs));
    sl_rows ordered = sl_room_for_rows(view->pool, rows.count);
    for (size_t i = 0; i < settings.count; i++)
        SL_EACH_ROW (row, settings.at[i])
            ordered.at[ordered.count++] = row;
    return ordered;
}

static void add_lines(const sl_view *view, sl_table *table, const sl_series *series, sl_rows rows) {
    const sl_row *best = sl_fastest(rows, sl_sweep_clock(series)), *fewest = fewest_workers(view->pool, rows);
    // Every count of threads or ranks belongs to the result, and not only the fastest.
    if (rows.count > (sweeps_workers(series) ? MOST_LINES : MOST_IN_FULL)) {
        sl_add_once(
            table->remarks,
            sl_pool_format(view->pool,
                           "Only the %d fastest settings of a size are shown; results.csv has them all.",
                           FASTEST_SHOWN));
        qsort_r(rows.at, rows.count, sizeof(sl_row *), by_time, (void *)sl_sweep_clock(series));
        rows.count = (size_t)sl_min(FASTEST_SHOWN, sl_max(1, (int64_t)sl_ok_rows(view->pool, rows).count));
    }
    SL_EACH_ROW (row, rows) {
        sl_cell *cells = sl_table_line(table);
        table->last->parted = row == rows.at[0];
        if (table->last->parted)
            sl_cells_of_fields(table, cells, row, view->keys);
        sl_cells_of_fields(table, cells + sl_fields_count(view->keys), row, series->knobs);
        set_figures(table, cells + table->keys, series, row, best, fewest);
    }
}

static void add_table(const sl_view *view, sl_table **list, const sl_series *series) {
    static const char *const headings[FIGURES] = {
        "blocks",     "compute",       "total",     "mean total",    "against best", "speed-up",
        "efficiency", "communication", "registers", "shared memory", "occupancy"};
    sl_pool *pool = view->pool;
    const char *knobs = sl_list(pool, series->knobs, ", ", " and ");
    const char *modes = sl_show_fields(pool, series->rows.at[0], series->modes);
    sl_table *table =
        sl_table_new(list, pool, sl_slug(pool, sl_pool_format(pool, "sweep %s %s", series->variant, modes)),
                     sl_pool_format(pool, "sweep of %s over %s", series->label, knobs),
                     sl_fields_count(view->keys) + sl_fields_count(series->knobs), FIGURES);
    sl_cells_of_fields(table, table->head->cells, NULL, view->keys);
    sl_cells_of_fields(table, table->head->cells + sl_fields_count(view->keys), NULL, series->knobs);
    for (size_t i = 0; i < FIGURES; i++)
        table->head->cells[table->keys + i].text = headings[i];
    sl_groups problems = sl_group_by(pool, series->rows, SL_FIELDS("@problem"));
    sl_sort_groups(problems, "@problem");
    for (size_t i = 0; i < problems.count; i++)
        if (table->lines < MOST_LINES)
            add_lines(view, table, series, in_order(view, series, problems.at[i]));
        else
            sl_add_once(table->remarks, "results.csv has the other sizes.");
    sl_table_prune(table);
    table->legend = sl_pool_format(
        pool, "The setting with the least %s is marked, with its ties.%s", sl_sweep_clock(series),
        sweeps_workers(series) ? " Speed-up and parallel efficiency are over the fewest threads and ranks."
                               : "");
    table->printed = true;
}

void sl_add_sweep_tables(const sl_view *view, sl_table **list) {
    int count = 0;
    SL_EACH_SERIES (series, view)
        if (series->knobs && series->ran && count++ < MOST_TABLES)
            add_table(view, list, series);
    if (count > MOST_TABLES)
        sl_add_once(
            (*list)->remarks,
            sl_pool_format(view->pool,
                           "Only %d of the %d sweeps have a table of their own; results.csv has them all.",
                           MOST_TABLES, count));
}
