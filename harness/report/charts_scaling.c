// Scaling over threads and ranks: strong, weak, and communication against computing.
#include "report/charts.h"

#include "report/scaling.h"
#include "report/words.h"

typedef struct {
    const sl_view *view;
    const char *field;
    bool weak;
    sl_curves curves;
    sl_rows rows;      // of all the curves
    const char *where; // for a heading: ", at size 512"
} scaling;

// The curves of one variant differ in their dashes.
static void add_curve(sl_chart *chart, const scaling *self, sl_curve curve, const char *column) {
    int style = self->view->series[curve.rows.at[0]->series].style, dash = 1;
    SL_EACH (entry, chart->entries)
        dash += sl_number(entry, "style") == style;
    sl_chart_entry(chart, curve.label, style, dash);
    SL_EACH_ROW (row, curve.rows) {
        sl_estimate gain = sl_scaling_gain(curve.rows.at[0], row, column);
        SL_RECORD(chart, sl_field_number(row, self->field), gain.value, gain.lo, gain.hi);
    }
}

// A speed-up is over its curve's first count, so curves that start apart have different ideals.
static void add_ideals(sl_chart *chart, const scaling *self, sl_groups counts) {
    sl_rows firsts = sl_room_for_rows(self->view->pool, self->curves.count);
    for (size_t i = 0; i < self->curves.count; i++)
        firsts.at[firsts.count++] = self->curves.at[i].rows.at[0];
    sl_groups starts = sl_group_by(self->view->pool, firsts, SL_FIELDS(self->weak ? NULL : self->field));
    for (size_t start = 0; start < starts.count; start++) {
        double from = self->weak ? 0 : sl_field_number(starts.at[start].at[0], self->field);
        sl_chart_entry(chart, starts.count > 1 ? sl_word_of("ideal from %g", from).text : "ideal", SL_GUIDE,
                       1 + (int)start);
        for (size_t i = 0; i < counts.count; i++) {
            double count = sl_field_number(counts.at[i].at[0], self->field);
            if (count >= from)
                SL_RECORD(chart, count, self->weak ? 1 : count / from, NAN, NAN);
        }
    }
}

// Curves may differ in their other count, and runs in their cores, so one count need not part the points.
static const char *crowding_of(const scaling *self) {
    sl_pool *pool = self->view->pool;
    double first_count = INFINITY, first_workers = INFINITY, roomy_count = 0, roomy_workers = 0;
    SL_EACH_ROW (row, self->rows)
        if (sl_row_crowding(pool, row)) {
            first_count = fmin(first_count, sl_field_number(row, self->field));
            first_workers = fmin(first_workers, sl_row_workers(row));
        } else {
            roomy_count = fmax(roomy_count, sl_field_number(row, self->field));
            roomy_workers = fmax(roomy_workers, sl_row_workers(row));
        }
    if (isinf(first_count))
        return NULL;
    if (roomy_count == 0)
        return "cores are shared throughout";
    if (first_count > roomy_count)
        return sl_pool_format(pool, "cores are shared from %g %s on", first_count, self->field);
    return first_workers > roomy_workers
               ? sl_pool_format(pool, "cores are shared where threads × ranks is %g or more", first_workers)
               : "cores are shared at some points, which the tables mark";
}

static void add_chart(const scaling *self, sl_chart **list, const char *clock) {
    sl_pool *pool = self->view->pool;
    const char *name = sl_pool_format(pool, "%s scaling %s %s", self->weak ? "weak" : "", self->field,
                                      sl_same(clock, "total") ? "" : clock);
    const char *heading =
        sl_pool_format(pool, "%s scaling by %s time%s", self->weak ? "weak" : "strong", clock, self->where);
    sl_chart *chart =
        sl_chart_new(list, self->view, name, "lines", sl_join(pool, heading, "; ", crowding_of(self)),
                     SL_FIELDS("x", "y", "lo", "hi"));
    for (size_t i = 0; i < self->curves.count && sl_chart_has_room(chart); i++)
        add_curve(chart, self, self->curves.at[i], sl_word_of("%s_s", clock).text);
    sl_groups counts = sl_group_by(pool, self->rows, SL_FIELDS(self->field));
    sl_sort_groups(counts, self->field);
    add_ideals(chart, self, counts);
    bool logarithmic = sl_chart_axis_at(chart, self->rows, self->field);
    sl_chart_axis(chart, "y", self->weak ? "efficiency" : "speed-up", SL_FIELDS("y", "lo", "hi"),
                  self->weak ? SL_SHARE : SL_TIMES, logarithmic && !self->weak ? SL_DOUBLING : SL_FROM_ZERO);
    chart->caption = sl_pool_format(
        pool,
        self->weak ? "The work that each of the %s does in a second, against that of the fewest."
                   : "Each curve against its own time on the fewest %s.",
        self->field);
    chart->caption =
        sl_join(pool, chart->caption, " ", "Whiskers span all quotients of the two times' 95% intervals.");
}

static void add_communication(const scaling *self, sl_chart **list) {
    sl_pool *pool = self->view->pool;
    const char **names = sl_pool_array(pool, self->rows.count, sizeof *names), **name = names;
    const sl_view *view = self->view;
    bool one_series = sl_group_by(pool, self->rows, SL_FIELDS("@series")).count == 1;
    sl_fields fields =
        sl_varying(pool, self->rows, sl_fields_joined(pool, view->keys, SL_FIELDS("ranks", "threads")));
    SL_EACH_ROW (row, self->rows)
        *name++ = sl_join(pool, one_series ? NULL : view->series[row->series].label, ", ",
                          sl_show_fields(pool, row, fields));
    const char *heading = sl_join(pool, "communication against computing", " in ",
                                  one_series ? view->series[self->rows.at[0]->series].label : NULL);
    sl_add_parts_chart(view, list, "communication", sl_join(pool, heading, "", self->where), self->rows,
                       names);
}

static void add_scaling(const sl_view *view, sl_chart **list, const char *field, bool weak) {
    scaling self = {view,
                    field,
                    weak,
                    (weak ? sl_weak_scaling : sl_strong_scaling)(view, field),
                    sl_room_for_rows(view->pool, view->rows.count),
                    ""};
    bool copies = false;
    for (size_t i = 0; i < self.curves.count; i++)
        SL_EACH_ROW (row, self.curves.at[i].rows) {
            self.rows.at[self.rows.count++] = row;
            copies = copies || sl_get(row->cells, "upload_s");
        }
    if (!self.rows.count)
        return;
    if (sl_group_by(view->pool, self.rows, SL_FIELDS("@problem")).count == 1)
        self.where = sl_pool_format(view->pool, ", at %s", sl_problem_label(view, self.rows.at[0]->problem));
    add_chart(&self, list, "total");
    if (copies)
        add_chart(&self, list, "compute");
    if (sl_same(field, "ranks"))
        add_communication(&self, list);
}

void sl_add_scaling_charts(const sl_view *view, sl_chart **list) {
    for (sl_fields field = SL_FIELDS("threads", "ranks"); *field; field++) {
        add_scaling(view, list, *field, false);
        add_scaling(view, list, *field, true);
    }
}
