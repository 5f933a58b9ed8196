// What a description selects from a view: its rows, and the fields that place them or give their values.
#ifndef SL_REPORT_QUERY_QUERY_H
#define SL_REPORT_QUERY_QUERY_H

#include "description/description.h"
#include "report/view/view.h"

// A column of the results, or a value that is worked out from some.
typedef struct sl_field {
    const char *name, *label, *unit;
    sl_better better;
    int digits; // as in sl_figure; 0 leaves them to the interval
    // One of these two gives a row's value. Only a measured figure has the first.
    sl_estimate (*measure)(const struct sl_field *field, const sl_view_row *row);
    sl_value (*describe)(const struct sl_field *field, const sl_view_row *row);
    const char *axis; // its id, if it is one of the view's
    const char *id;   // of one that we work out, which holds even if the user has taken its name
    const sl_column *column;
    struct sl_query *query;
    const void *context;
} sl_field;
typedef SL_LIST(const sl_field *) sl_fields;

typedef struct sl_query {
    const sl_view *view;
    sl_pool *pool;
    sl_description asked;
    sl_rows rows;        // that `where` leaves
    sl_topics left_out;  // the series that were skipped throughout, under their reasons
    const sl_field *by;  // what speed-ups are of
    sl_fields fields;    // all that can be named
    sl_strings deriving; // the derived values that are being looked up, to notice a circle
    sl_strings warnings;
    sl_values headings; // ours, by the fields' names, in place of their labels
    bool unmeasured;    // the run is only planned, so nothing can be said of its figures
    bool unsure;        // and so it is not known which rows `where` will leave

    // Set with the first field that needs them, unless the caller has set them.
    const sl_view_row **bases;      // of the speed-ups, by the row's number
    const char *over;               // what those are
    sl_strings alike_in;            // the settings that a row shares with its base, by their labels
    bool for_efficiency, on_fewest; // so the bases are on the fewest processors; and they had others too
    const sl_field *count;          // of processors, if it is not the threads and ranks
    bool grows;                     // the problem grows with that count
} sl_query;

// query.c. `rows` are those of the view to choose from, in the order that "spec" stands for.
sl_query *sl_query_new(const sl_view *view, sl_rows rows, const sl_description *description, sl_error *error);
// The same for a description of ours, which names only what the view has, and keeps the order of the rows.
sl_query *sl_our_query(const sl_view *view, sl_rows rows, sl_description description);
// The axes and variants that the view has several of, and the query just one: "size 1000, 4 threads".
const char *sl_fixed_settings(const sl_query *query, sl_fields placed);
bool sl_refuse_empty(const sl_field *field, const char *key, sl_error *error); // says why no row has a value
// The axes of the problem that have no place, and in which these rows of an algorithm still differ.
sl_fields sl_hidden_problems(const sl_query *query, sl_rows rows, sl_fields placed);
// The axes along which the best case is taken.
sl_strings sl_hidden_axes(const sl_query *query, sl_fields placed);

// fields.c
void sl_declare_fields(sl_query *query);
sl_field *sl_add_field(sl_query *query, sl_field field);                      // hides any of that name
const sl_field *sl_field_of_column(sl_query *query, const sl_column *column); // of any of the runs
// By its name, its label or an axis's id; NULL if there is none. The second explains that, under `key`.
const sl_field *sl_find_field(const sl_query *query, const char *name);
const sl_field *sl_field_named(sl_query *query, const char *key, const char *name, sl_error *error);
bool sl_fields_named(sl_query *query, const char *key, sl_strings names, sl_fields *fields, sl_error *error);
sl_fields sl_fields_joined(sl_pool *pool, sl_fields first, sl_fields second);
bool sl_fields_have(sl_fields fields, const char *name);

sl_value sl_field_value(const sl_field *field, const sl_view_row *row);
sl_estimate sl_field_estimate(const sl_field *field, const sl_view_row *row); // of a size, its product
sl_figure sl_field_figure(const sl_field *field, const sl_view_row *row);
const char *sl_field_heading(const sl_field *field);
void sl_set_headings(sl_query *query, const char *pairs);                 // "compute_s=compute,total_s=total"
const char *sl_field_text(const sl_field *field, const sl_view_row *row); // under that heading: "4"
const char *sl_fields_text(sl_fields fields, const sl_view_row *row); // by itself: "cuda/tuned, 4 threads"
bool sl_has_values(const sl_field *field, sl_rows rows);              // some row has one
bool sl_is_numeric(const sl_field *field, sl_rows rows); // in each that has a value, and some has
// The multiple that the description's `unit` asks for; its factor is NaN if none applies to the field.
sl_multiple sl_asked_multiple(const sl_field *field);
bool sl_check_units(const sl_query *query, sl_fields values, sl_error *error); // each applies to one

// derived.c
bool sl_derive_field(sl_field *field, const char *formula, sl_error *error);
sl_fields sl_inputs_of(const sl_field *derived);
sl_estimate sl_measure_derived(const sl_field *field, const sl_view_row *row);

// conditions.c. Keeps the rows that meet all the clauses. Adds the fields that these name to `named`.
bool sl_filter(sl_query *query, const char *key, sl_clauses clauses, sl_rows *rows, sl_fields *named,
               sl_error *error);
bool sl_has_value(const sl_field *field, const sl_view_row *row, const char *typed);
// Gives each clause its column, where its text names one. Any other keeps its text, and has it as its values.
sl_clauses sl_split_clauses(const sl_query *query, sl_clauses clauses);

// speedup.c
bool sl_find_bases(sl_query *query, bool for_efficiency, sl_error *error);
void sl_find_usual_bases(sl_query *query); // the view's baseline
// Takes the curves' rows, each over the first of its curve, and adds the field "@curve" for their labels.
void sl_follow_curves(sl_query *query, sl_curves curves, bool grows);
const char *sl_explain_speedups(const sl_query *query); // a sentence; NULL if there are none
void sl_set_base(sl_query *query, const sl_view_row *row, const sl_view_row *base);
double sl_growth_of_count(const sl_query *query, const sl_view_row *row); // over that of its base
sl_estimate sl_measure_speedup(const sl_field *field, const sl_view_row *row);
sl_estimate sl_measure_efficiency(const sl_field *field, const sl_view_row *row);

// groups.c
sl_groups sl_partition(sl_rows rows, sl_fields fields); // in the order of their first rows
// The same in the description's `order`. Without one, numbers rise and texts keep the order of the spec.
sl_groups sl_ordered_groups(const sl_query *query, sl_rows rows, sl_fields fields);
size_t *sl_group_numbers(const sl_query *query, sl_groups groups); // by the row's number
bool sl_check_order(sl_query *query, sl_fields placed, sl_error *error);
// The value that `order` sorts by, or NULL.
const sl_field *sl_sorting_field(const sl_query *query, bool *falling);
// By the last row of each, where the largest problem usually is. Those without a ranked figure come last.
void sl_sort_by_value(const sl_query *query, sl_groups groups, const sl_field *field, bool falling);
// The axes of problems, or else of series, that tell apart rows which agree in `placed`. Variants never share
// a series.
sl_fields sl_unplaced(const sl_query *query, sl_fields placed, bool problems);
// The one row for a cell or a point: NULL, and no error, if there are no rows. `values` say which is best.
bool sl_choose_row(const sl_query *query, sl_rows rows, sl_fields values, const sl_view_row **row,
                   sl_error *error);

#endif
