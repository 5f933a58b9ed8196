// Groups rows into the lines, columns, series and cells of a table or a chart.
#include "report/query/query.h"

#include <stdlib.h>
#include <string.h>

// Series may share a label, so they go by their numbers.
static sl_value identity(const sl_field *field, const sl_view_row *row) {
    return sl_same(field->axis, "@series") ? sl_values_get(row->axes, field->axis)
                                           : sl_field_value(field, row);
}

sl_groups sl_partition(sl_rows rows, sl_fields fields) {
    SL_LOCAL_POOL(scratch);
    sl_map *numbers = sl_pool_map(scratch);
    sl_groups groups = {0};
    SL_FOR_VALUE (row, rows) {
        SL_LOCAL_POOL(pool);
        const char *key = "";
        SL_FOR_VALUE (field, fields) {
            const char *text = sl_show_value(pool, identity(field, row));
            key = sl_pool_format(pool, "%s%zu:%s", key, strlen(text), text);
        }
        size_t number = sl_map_number(numbers, key);
        sl_rows_add(number < groups.count ? &groups.at[number] : SL_ADD(row->view->pool, &groups), row);
    }
    return groups;
}

size_t *sl_group_numbers(const sl_query *query, sl_groups groups) {
    size_t *numbers = sl_pool_array(query->pool, query->view->rows.count, sizeof *numbers);
    for (size_t i = 0; i < groups.count; i++)
        SL_FOR_VALUE (row, groups.at[i])
            numbers[row->number] = i;
    return numbers;
}

const sl_field *sl_sorting_field(const sl_query *query, bool *falling) {
    SL_FOR_EACH (clause, query->asked.order) {
        const sl_field *field =
            clause->text ? sl_find_field(query, clause->text + (*clause->text == '-')) : NULL;
        if (field && field->measure) {
            *falling = *clause->text == '-';
            return field;
        }
    }
    return NULL;
}

static bool is_asked(const sl_query *query, const char *word) {
    return SL_ANY(clause, query->asked.order, sl_same(clause->text, word));
}

// The values that `order` lists for a field, or for any.
static sl_strings listed(const sl_query *query, const sl_field *field) {
    sl_strings values = {0};
    SL_FOR_EACH (clause, sl_split_clauses(query, query->asked.order))
        if (!clause->column || sl_find_field(query, clause->column) == field)
            sl_strings_append(query->pool, &values, clause->values);
    return values;
}

typedef struct {
    sl_rows rows;
    double ranks[3]; // its place in `order`, its number, and where it first appears
} ranked_group;

static int by_rank(const void *left, const void *right) {
    const double *a = ((const ranked_group *)left)->ranks, *b = ((const ranked_group *)right)->ranks;
    int i = 0;
    while (i < 2 && !islessgreater(a[i], b[i]))
        i++;
    return (a[i] > b[i]) - (a[i] < b[i]);
}

static sl_groups in_order(const sl_query *query, sl_rows rows, const sl_field *field) {
    sl_groups groups = sl_partition(rows, (sl_fields){&field, 1});
    ranked_group *ranked = sl_pool_array(query->pool, groups.count, sizeof *ranked);
    sl_strings first = listed(query, field);
    bool numeric = sl_is_numeric(field, rows), follows_series = field->axis && *field->axis == '@';
    double sign = is_asked(query, sl_pool_format(query->pool, "-%s", field->name)) ? -1 : 1;
    for (size_t i = 0; i < groups.count; i++) {
        const sl_view_row *row = groups.at[i].at[0];
        const char **place = SL_FIND(typed, first, sl_has_value(field, row, *typed));
        double number = numeric ? fmax(sl_field_estimate(field, row).value, -INFINITY) : 0;
        if (follows_series)
            number = sl_same(field->axis, "@run") ? (double)(row->run - row->view->runs.at)
                                                  : sl_values_number(row->axes, "@series");
        ranked[i] = (ranked_group){
            groups.at[i], {place ? (double)(place - first.at) : INFINITY, sign * number, sign * (double)i}};
    }
    qsort(ranked, groups.count, sizeof *ranked, by_rank);
    for (size_t i = 0; i < groups.count; i++)
        groups.at[i] = ranked[i].rows;
    return groups;
}

void sl_sort_by_value(const sl_query *query, sl_groups groups, const sl_field *field, bool falling) {
    ranked_group *ranked = sl_pool_array(query->pool, groups.count, sizeof *ranked);
    for (size_t i = 0; i < groups.count; i++) {
        const sl_view_row *row = groups.at[i].at[groups.at[i].count - 1];
        double value = sl_is_ranked(row) ? sl_field_estimate(field, row).value : NAN;
        ranked[i] = (ranked_group){groups.at[i], {isnan(value), falling ? -value : value, (double)i}};
    }
    qsort(ranked, groups.count, sizeof *ranked, by_rank);
    for (size_t i = 0; i < groups.count; i++)
        groups.at[i] = ranked[i].rows;
}

static void add_groups(const sl_query *query, sl_rows rows, sl_fields fields, sl_groups *all) {
    if (!fields.count) {
        *SL_ADD(query->pool, all) = rows;
        return;
    }
    SL_FOR_VALUE (group, in_order(query, rows, fields.at[0]))
        add_groups(query, group, (sl_fields){fields.at + 1, fields.count - 1}, all);
}

sl_groups sl_ordered_groups(const sl_query *query, sl_rows rows, sl_fields fields) {
    // The variants have the spec's order anyway, which need not be that of the cases.
    if (is_asked(query, "spec") && !(fields.count == 1 && sl_same(fields.at[0]->axis, "@series")))
        return sl_partition(rows, fields);
    sl_groups all = {0};
    if (rows.count)
        add_groups(query, rows, fields, &all);
    return all;
}

bool sl_check_order(sl_query *query, sl_fields placed, sl_error *error) {
    SL_FOR_EACH (clause, sl_split_clauses(query, query->asked.order)) {
        const char *name = clause->column ? clause->column : clause->text + (*clause->text == '-');
        if ((clause->column || sl_find_field(query, name)) && !sl_field_named(query, "order", name, error))
            return false;
        if (!clause->column && (sl_find_field(query, name) || sl_same(name, "spec")))
            continue;
        SL_FOR_STRING (typed, clause->values)
            if (!SL_ANY(field, placed, SL_ANY(row, query->view->rows, sl_has_value(*field, *row, typed))))
                sl_add_text(query->pool, &query->warnings,
                            "order: \"%s\" is neither a value that is shown nor a column to sort by", typed);
    }
    return true;
}

// 1 for what tells series apart, 2 for what tells problems apart, and 0 for anything else.
static int kind_of(const sl_field *field) {
    if (!field->column)
        return sl_same(field->axis, "@variant") || sl_same(field->axis, "@run") ? 1 : 0;
    if (!field->axis)
        return 0;
    return field->column->role == SL_SERIES_AXIS ? 1 : 2;
}

// Variants that were measured on different problems are still different series.
static bool variants_mix(const sl_query *query, sl_fields placed, const sl_field *variant) {
    sl_fields naming = {0};
    SL_FOR_VALUE (field, placed)
        if (kind_of(field) != 2)
            *SL_ADD(query->pool, &naming) = field;
    sl_groups groups = sl_partition(query->rows, naming);
    return SL_ANY(rows, groups, sl_partition(*rows, (sl_fields){&variant, 1}).count > 1);
}

sl_fields sl_unplaced(const sl_query *query, sl_fields placed, bool problems) {
    const sl_field *leading[] = {sl_find_field(query, problems ? "algorithm" : "@variant"),
                                 sl_find_field(query, "size")};
    sl_fields found = {0},
              all = sl_fields_joined(query->pool, (sl_fields){leading, 1 + problems}, query->fields);
    size_t groups = sl_partition(query->rows, placed).count;
    // The run comes last, since it is often told by the others.
    for (int runs = 0; runs < 2; runs++)
        SL_FOR_VALUE (field, all) {
            bool tunable = field->column && field->column->role == SL_TUNABLE_AXIS;
            bool swept =
                tunable && SL_ANY(series, query->view->series, sl_strings_have(series->swept, field->axis));
            if ((field != leading[0] && kind_of(field) != 1 + problems) ||
                sl_same(field->axis, "@run") != runs || (tunable && (!swept || query->asked.best)))
                continue;
            sl_fields more = sl_fields_joined(query->pool, placed, (sl_fields){&field, 1});
            size_t count = sl_partition(query->rows, more).count;
            if (count > groups || (!problems && field == leading[0] && variants_mix(query, placed, field))) {
                *SL_ADD(query->pool, &found) = field;
                placed = more;
                groups = count;
            }
        }
    return found;
}

static bool refuse_several(const sl_query *query, sl_rows rows, sl_error *error) {
    sl_pool *pool = query->pool;
    const sl_field *algorithm = sl_find_field(query, "algorithm");
    sl_strings names = {0};
    const char *example = NULL;
    SL_FOR_VALUE (field, query->fields) {
        if ((!field->axis && field != algorithm) || *field->name == '@' ||
            sl_partition(rows, (sl_fields){&field, 1}).count == 1)
            continue;
        sl_strings_add(pool, &names, field->name);
        const sl_view_row **set = SL_FIND(row, rows, sl_field_value(field, *row).type);
        example = example ? example
                          : sl_pool_format(pool, "%s=%s", field->name,
                                           sl_show_value(pool, sl_field_value(field, *set)));
    }
    bool is_table = query->asked.product == SL_TABLE;
    return sl_bad_input(error,
                        "%zu cases fall into one %s, and differ in %s. Add %s to %s, keep one with `where` "
                        "(such as %s), or ask for the `best`",
                        rows.count, is_table ? "cell" : "point", sl_prose_list(pool, names),
                        names.count > 1 ? "those" : "that",
                        is_table                           ? "`rows` or `columns`"
                        : query->asked.product == SL_CHART ? "`series` or `facet`"
                                                           : "`series`",
                        sl_or(example, "run=NAME"));
}

// A ranked row comes before a suspect one, and that before one without a time.
static bool is_better(const sl_field *field, const sl_view_row *row, const sl_view_row *than) {
    int lead = row->timed + sl_is_ranked(row) - than->timed - sl_is_ranked(than);
    double own = sl_field_estimate(field, row).value, other = sl_field_estimate(field, than).value;
    if (lead || isnan(own) != isnan(other))
        return lead ? lead > 0 : isnan(other);
    return field->better == SL_HIGHER ? own > other : own < other;
}

bool sl_choose_row(const sl_query *query, sl_rows rows, sl_fields values, const sl_view_row **row,
                   sl_error *error) {
    const sl_field **judge = SL_FIND(field, values, (*field)->better);
    bool by_value = judge && !query->asked.by;
    sl_rows run = {0};
    *row = NULL;
    SL_FOR_VALUE (each, rows) {
        if (rows.count > 1 && !query->asked.best && !query->unsure && !each->subject->plan.skip &&
            (each->cells->status != SL_SKIPPED || query->unmeasured))
            sl_rows_add(&run, each);
        if (!*row || is_better(by_value ? *judge : query->by, each, *row))
            *row = each;
    }
    return run.count < 2 || refuse_several(query, run, error);
}
