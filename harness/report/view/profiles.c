// The rows of a view that have profiles.
#include "report/view/view.h"

const sl_profile *sl_profile_of(const sl_view_row *row) {
    return row->cells->result && row->cells->status == SL_OK ? row->cells->result->profile : NULL;
}

sl_rows sl_profiled_rows(const sl_view *view) {
    sl_rows rows = {0};
    SL_FOR_VALUE (problem, view->problems)
        SL_FOR_VALUE (row, problem)
            sl_rows_add(&rows, sl_profile_of(row) ? row : NULL);
    return rows;
}

const char *sl_profiled_label(const sl_view_row *row) {
    sl_pool *pool = row->view->pool;
    const char *label = sl_join(pool, row->series->label, ", ", sl_show_settings(row, row->series->swept));
    return row->view->problems.count > 1 ? sl_join(pool, label, ", ", sl_problem_label(row)) : label;
}

sl_value sl_profile_cell(const sl_view_row *row, const char *name) {
    return sl_row_cell(row->cells, sl_column_named(sl_profile_columns(), name));
}

bool sl_uses_device(const sl_view_row *row) {
    return SL_ANY(each, sl_profile_of(row)->timeline, sl_is_on_device(each->kind));
}

sl_word sl_show_ways(int ways) {
    return ways > 1 ? sl_word_of("%d-way", ways) : sl_word_of("serial");
}
