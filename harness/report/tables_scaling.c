// The table of weak scaling. Strong scaling is a sweep, and has a sweep's table.
#include "report/tables.h"

#include "report/scaling.h"
#include "report/words.h"

enum { COMPUTE, TOTAL, EFFICIENCY, COMMUNICATION, FIGURES };

static void add_lines(sl_table *table, sl_curve curve, sl_fields keys) {
    SL_EACH_ROW (row, curve.rows) {
        sl_cell *cells = sl_table_line(table);
        table->last->parted = row == curve.rows.at[0];
        sl_cell_set(table, cells, table->last->parted ? curve.label : NULL);
        sl_cells_of_fields(table, cells + 1, row, keys);
        cells += table->keys;
        sl_cell_time(table, &cells[COMPUTE], row, "compute_s");
        sl_cell_time_with(table, &cells[TOTAL], row, "total_s", sl_row_crowding(table->pool, row));
        sl_cell_set(table, &cells[EFFICIENCY],
                    sl_show_share(sl_scaling_gain(curve.rows.at[0], row, "total_s").value).text);
        if (sl_number(row->cells, "communication_s") > 0)
            sl_cell_time(table, &cells[COMMUNICATION], row, "communication_s");
    }
}

void sl_add_weak_scaling_tables(const sl_view *view, sl_table **list) {
    for (sl_fields field = SL_FIELDS("threads", "ranks"); *field; field++) {
        sl_curves curves = sl_weak_scaling(view, *field);
        if (!curves.count)
            continue;
        sl_fields keys = SL_FIELDS(*field, sl_view_axis(view));
        sl_table *table = sl_table_new(
            list, view->pool, sl_pool_format(view->pool, "weak-scaling-%s", *field),
            sl_pool_format(view->pool, "weak scaling over %s", *field), 1 + sl_fields_count(keys), FIGURES);
        table->head->cells[0].text = "variant";
        sl_cells_of_fields(table, table->head->cells + 1, NULL, keys);
        sl_cells_of_fields(table, table->head->cells + table->keys, NULL,
                           SL_FIELDS("compute", "total", "efficiency", "communication"));
        for (size_t i = 0; i < curves.count; i++)
            add_lines(table, curves.at[i], keys);
        sl_table_prune(table);
        table->legend = sl_pool_format(view->pool,
                                       "Efficiency is the work that each of the %s does in a second of total "
                                       "time, against that of the fewest.",
                                       *field);
        table->printed = true;
    }
}
