// Fills a table from its description.
#include "report/tables/table.h"

#include <stdlib.h>

enum { MOST_CELLS = 2000000 };

typedef struct {
    const sl_view_row **rows; // for each of the groups across
    const sl_view_row *any;
    double rank;
    size_t number;
} line_rows;

typedef struct {
    sl_query *query;
    sl_fields down, across, values, beside, marked;
    const sl_field *lead; // the value that says why a case has none, and what is wrong with it
    sl_groups groups;     // across
    SL_LIST(line_rows) lines;
    sl_table *table;
} layout;

// What the description leaves open takes whatever tells the cases apart.
static void place_the_rest(layout *self) {
    sl_query *query = self->query;
    const sl_field *variant = sl_find_field(query, "@variant");
    sl_fields placed = sl_fields_joined(query->pool, self->down, self->across);
    if (!query->asked.rows.count)
        self->down =
            sl_unplaced(query, sl_fields_joined(query->pool, placed, (sl_fields){&variant, 1}), true);
    if (!query->asked.columns.count)
        self->across = sl_unplaced(query, sl_fields_joined(query->pool, placed, self->down), false);
    if (!query->asked.rows.count && !query->asked.columns.count && !self->down.count) {
        self->down = sl_fields_joined(query->pool, (sl_fields){&variant, 1}, self->across);
        self->across.count = 0;
    }
}

static bool find_fields(layout *self, sl_error *error) {
    sl_query *query = self->query;
    const sl_description *asked = &query->asked;
    if (!sl_fields_named(query, "rows", asked->rows, &self->down, error) ||
        !sl_fields_named(query, "columns", asked->columns, &self->across, error) ||
        !sl_fields_named(query, "value", asked->value, &self->values, error) ||
        !sl_fields_named(query, "beside", asked->beside, &self->beside, error) ||
        !sl_fields_named(query, "mark", asked->mark, &self->marked, error))
        return false;
    const sl_field **both = SL_FIND(field, self->down, sl_fields_have(self->across, (*field)->name));
    if (both)
        return sl_bad_input(error, "%s is in both `rows` and `columns`; keep one", (*both)->name);
    if (!self->values.count)
        *SL_ADD(query->pool, &self->values) = query->by;
    if (!asked->mark.count && !sl_same(self->values.at[0]->name, "efficiency"))
        *SL_ADD(query->pool, &self->marked) = self->values.at[0];
    const sl_field **lead =
        SL_FIND(field, self->values, sl_fields_have(self->marked, (*field)->name) && (*field)->measure);
    lead = lead ? lead : SL_FIND(field, self->values, (*field)->measure);
    self->lead = lead ? *lead : NULL;
    return true;
}

static int by_rank(const void *left, const void *right) {
    const line_rows *a = left, *b = right;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : (a->number > b->number) - (a->number < b->number);
}

// By the last column, where the largest problem usually stands. Lines without a figure there come last.
static void sort_lines(layout *self) {
    bool falling;
    const sl_field *field = sl_sorting_field(self->query, &falling);
    if (!field || !self->lines.count)
        return;
    SL_FOR_EACH (line, self->lines) {
        const sl_view_row *row = line->rows[self->groups.count - 1];
        line->rank = sl_is_ranked(row)
                         ? fmin((falling ? -1 : 1) * sl_field_estimate(field, row).value, INFINITY)
                         : INFINITY;
    }
    qsort(self->lines.at, self->lines.count, sizeof *self->lines.at, by_rank);
}

static bool choose_rows(layout *self, sl_error *error) {
    sl_query *query = self->query;
    sl_groups lines = sl_ordered_groups(query, query->rows, self->down);
    self->groups = sl_ordered_groups(query, query->rows, self->across);
    if (self->query->asked.product &&
        (double)lines.count * (double)(self->groups.count * self->values.count) > MOST_CELLS)
        return sl_bad_input(error,
                            "the table would have %zu lines and %zu columns; move a column to `rows`, or "
                            "leave cases out with `where`",
                            lines.count, self->groups.count * self->values.count);
    const size_t *places = sl_group_numbers(query, self->groups);
    sl_fields judges = sl_fields_joined(query->pool, self->marked, self->values);
    SL_FOR_VALUE (rows, lines) {
        line_rows *line = SL_ADD(query->pool, &self->lines);
        *line = (line_rows){sl_pool_array(query->pool, self->groups.count, sizeof(sl_view_row *)), rows.at[0],
                            .number = self->lines.count};
        SL_FOR_VALUE (cell, sl_partition(rows, self->across))
            if (!sl_choose_row(query, cell, judges, &line->rows[places[cell.at[0]->number]], error))
                return false;
    }
    sort_lines(self);
    return true;
}

// What a CSV file has for a value: its label, or else the value itself.
static sl_value bare_value(const sl_field *field, const sl_view_row *row) {
    sl_value value = sl_field_value(field, row);
    const char *label = sl_label_for(row->view, sl_show_value(row->view->pool, value));
    return label                              ? sl_text_value(label)
           : sl_same(field->axis, "@variant") ? sl_text_value(sl_field_text(field, row))
                                              : value;
}

static void set_heading(const layout *self, sl_cell *heading, const sl_view_row *row, const sl_field *value) {
    sl_pool *pool = self->query->pool;
    const char *group = sl_fields_text(self->across, row), *name = sl_field_heading(value), *bare = "";
    bool has_several = self->values.count > 1 || !self->across.count;
    SL_FOR_VALUE (field, self->across)
        bare = sl_join(pool, bare, ", ", sl_show_value(pool, bare_value(field, row)));
    heading->text = sl_one_line(pool, has_several ? sl_join(pool, group, ", ", name) : group);
    heading->value = sl_text_value(sl_join(
        pool, bare, ", ", has_several ? sl_or(sl_label_for(row->view, value->name), value->name) : NULL));
    heading->multiple = sl_asked_multiple(value);
    if (self->across.count > 1 && !has_several) {
        heading->upper = sl_fields_text((sl_fields){self->across.at, 1}, row);
        heading->lower = sl_fields_text((sl_fields){self->across.at + 1, self->across.count - 1}, row);
    } else if (self->across.count) {
        heading->upper = has_several ? group : name;
        heading->lower = has_several ? name : group;
    }
}

static void add_headings(layout *self, sl_tables *tables) {
    sl_query *query = self->query;
    sl_strings keys = {0}, blanks = {0};
    SL_FOR_VALUE (field, self->down)
        sl_strings_add(query->pool, &keys, sl_field_heading(field));
    for (size_t i = 0; i < self->groups.count * self->values.count; i++)
        sl_strings_add(query->pool, &blanks, "");
    self->table = sl_table_new(query->view, tables, query->asked.name, query->asked.title, keys, blanks);
    sl_cell *heading = self->table->headings;
    SL_FOR_VALUE (field, self->down)
        heading++->value = sl_text_value(sl_or(sl_label_for(query->view, field->name), field->name));
    SL_FOR_VALUE (group, self->groups)
        SL_FOR_VALUE (value, self->values)
            set_heading(self, heading++, group.at[0], value);
}

static void add_beside(const layout *self, sl_cell *cell, const sl_view_row *row) {
    const sl_query *query = self->query;
    const char *text = "";
    SL_FOR_VALUE (field, self->beside) {
        sl_figure figure = sl_field_figure(field, row);
        if (field->measure == sl_measure_speedup && query->bases[row->number] == row)
            continue;
        sl_word number = sl_show_in_own_unit(figure);
        text =
            sl_join(query->pool, text, ", ",
                    field->measure
                        ? sl_pool_copy(query->pool, number.text)
                        : sl_fields_text((sl_fields){&field, sl_field_value(field, row).type ? 1 : 0}, row));
    }
    sl_add_aside(self->table, cell, text);
}

static void put_value(const layout *self, const sl_field *field, const sl_view_row *row) {
    sl_table *table = self->table;
    sl_figure figure = sl_field_figure(field, row);
    bool has_timed = row && row->timed;
    sl_cell *cell;
    if (field == self->lead && (figure.digits || !has_timed || self->values.count == 1)) {
        bool along_cores =
            has_timed && SL_ANY(key, sl_fields_joined(table->pool, self->down, self->across),
                                (*key)->axis && sl_strings_have(SL_SCALING_AXES, (*key)->axis));
        const sl_field *timer = sl_is_time(field->column) ? field : self->query->by;
        cell =
            sl_put_measured(table, row, figure, timer->name, along_cores ? sl_oversubscription(row) : NULL);
    } else if (figure.digits) {
        cell = sl_put_figure(table, figure);
    } else if (self->query->asked.product && has_timed && field->measure) {
        cell = sl_put_measured(table, row, figure, NULL, NULL);
    } else {
        sl_value value = row && !field->measure ? sl_field_value(field, row) : (sl_value){0};
        cell = sl_put_text(table, value.type ? sl_field_text(field, row) : NULL);
        cell->value = value;
    }
    if (has_timed && field == (self->lead ? self->lead : self->values.at[0]))
        add_beside(self, cell, row);
    if (has_timed && field->column && sl_same(field->column->name, "peak_share"))
        sl_add_footnote(table, cell, sl_why_above_ceiling(row));
}

static void add_line(const layout *self, const line_rows *line, size_t outer) {
    sl_table *table = self->table;
    size_t same = 0;
    while (line > self->lines.at && same < outer &&
           sl_partition((sl_rows){(const sl_view_row *[]){line[-1].any, line->any}, 2},
                        (sl_fields){self->down.at + same, 1})
                   .count == 1)
        same++;
    sl_table_add_line(table, outer && same < outer);
    for (size_t i = 0; i < self->down.count; i++) {
        sl_cell *cell = sl_put_text(table, sl_field_text(self->down.at[i], line->any));
        cell->value = bare_value(self->down.at[i], line->any);
        cell->repeats = same == outer && i < outer;
    }
    for (size_t group = 0; group < self->groups.count; group++)
        SL_FOR_VALUE (field, self->values)
            put_value(self, field, line->rows[group]);
}

typedef struct {
    const sl_cell *best;
    size_t count;
} contest;

static bool tells_problems(const sl_field *field) {
    return sl_same(field->name, "algorithm") || (field->column && field->column->role == SL_PROBLEM_AXIS);
}

// Only cases of one problem compete: those of a line if the variants go across, and else those of a column.
static void mark_best(const layout *self, size_t value) {
    SL_LOCAL_POOL(pool);
    const sl_field *field = self->values.at[value];
    bool by_line = !SL_ALL(each, self->across, tells_problems(*each));
    sl_map *numbers = sl_pool_map(pool);
    contest *contests = sl_pool_array(pool, self->query->rows.count, sizeof *contests);
    double sign = field->better == SL_HIGHER ? -1 : 1;
    for (int marking = 0; marking < 2; marking++)
        for (size_t i = 0; i < self->lines.count * self->groups.count; i++) {
            size_t line = i / self->groups.count, group = i % self->groups.count;
            const sl_view_row *row = self->lines.at[line].rows[group];
            sl_cell *cell =
                &self->table->lines.at[line].cells[self->down.count + group * self->values.count + value];
            if (!cell->figure.digits)
                continue;
            const char *key = sl_pool_format(pool, "%zu %zu %s", by_line ? line : group, row->problem,
                                             sl_or(row->run->plan->algorithm.name, ""));
            contest *own = &contests[sl_map_number(numbers, key)];
            if (marking)
                cell->best = own->count > 1 && !row->suspect &&
                             sl_times_tie(cell->figure.estimate, own->best->figure.estimate);
            else if (own->count++,
                     !row->suspect && (!own->best || sign * cell->figure.estimate.value <
                                                         sign * own->best->figure.estimate.value))
                own->best = cell;
        }
}

static void fill(layout *self, size_t outer, sl_tables *tables) {
    add_headings(self, tables);
    SL_FOR_EACH (line, self->lines)
        add_line(self, line, outer);
    for (size_t i = 0; i < self->values.count; i++)
        if (self->values.at[i]->better && sl_fields_have(self->marked, self->values.at[i]->name))
            mark_best(self, i);
}

sl_table *sl_add_our_table(sl_query *query, size_t outer, sl_tables *tables) {
    layout self = {query};
    sl_error error;
    if (!find_fields(&self, &error) || !choose_rows(&self, &error))
        abort(); // a description of ours is at fault
    fill(&self, outer, query->rows.count ? tables : &(sl_tables){0});
    sl_table_drop_blank_columns(self.table);
    return self.table;
}

static bool read_count(const char *key, const char *text, int least, int *count, sl_error *error) {
    char *end = NULL;
    long number = text ? strtol(text, &end, 10) : *count;
    *count = (int)number;
    return !text || (end > text && !*end && number >= least && number <= 15) ||
           sl_bad_input(error, "%s: \"%s\" is no whole number from %d to 15", key, text, least);
}

static bool check_figures(const layout *self, sl_error *error) {
    const sl_query *query = self->query;
    const sl_field **empty = SL_FIND(field, self->values, !sl_has_values(*field, query->rows));
    return query->unmeasured || !empty || sl_refuse_empty(*empty, "value", error);
}

sl_table *sl_add_described_table(sl_query *query, sl_tables *tables, sl_error *error) {
    const sl_description *asked = &query->asked;
    layout self = {query};
    int digits = 0, decimals = -1;
    if (!read_count("digits", asked->digits, 1, &digits, error) ||
        !read_count("decimals", asked->decimals, 0, &decimals, error) || !find_fields(&self, error))
        return NULL;
    place_the_rest(&self);
    sl_fields placed = sl_fields_joined(query->pool, self.down, self.across);
    if (!sl_check_units(query, self.values, error) || !sl_check_order(query, placed, error) ||
        !check_figures(&self, error) || !choose_rows(&self, error))
        return NULL;
    // Cells of different problems must not pass for a comparison.
    sl_rows chosen = {0};
    SL_FOR_EACH (line, self.lines)
        for (size_t i = 0; i < self.groups.count; i++)
            sl_rows_add(&chosen, line->rows[i]);
    self.beside = sl_fields_joined(
        query->pool, self.beside,
        sl_hidden_problems(query, chosen, sl_fields_joined(query->pool, placed, self.values)));
    bool has_groups = self.down.count > 1 && !sl_sorting_field(query, &(bool){0}) &&
                      sl_partition(query->rows, (sl_fields){self.down.at, 1}).count < self.lines.count;
    fill(&self, has_groups, tables);
    sl_table *table = self.table;
    table->described = table->printed = true;
    table->intervals |= asked->interval;
    table->digits = digits;
    table->decimals = decimals;
    if (!sl_add_summary(table, query, error)) {
        tables->count--;
        return NULL;
    }
    sl_explain_table(table, query, placed, self.values, self.beside);
    return table;
}
