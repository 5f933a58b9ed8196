// Gives each series of a described chart its entry and its colour.
#include "report/charts/described.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SERIES = 48 };

bool sl_read_colour(sl_pool *pool, const char *text, const char **rgb, sl_error *error) {
    static const char *const named[][2] = {{"black", "000000"},   {"grey", "808080"},   {"gray", "808080"},
                                           {"red", "D7191C"},     {"orange", "E69F00"}, {"yellow", "E6C800"},
                                           {"green", "009E73"},   {"teal", "008080"},   {"cyan", "56B4E9"},
                                           {"blue", "0072B2"},    {"navy", "000080"},   {"purple", "7B3294"},
                                           {"magenta", "C51B8A"}, {"pink", "CC79A7"},   {"brown", "8C510A"}};
    const char *digits = text + (*text == '#');
    sl_strings names = {0};
    for (size_t i = 0; i < SL_LENGTH(named); i++) {
        digits = sl_same_name(text, named[i][0]) ? named[i][1] : digits;
        sl_strings_add(pool, &names, named[i][0]);
    }
    if (*text == '#' && strlen(digits) == 3)
        digits = sl_pool_format(pool, "%c%c%c%c%c%c", digits[0], digits[0], digits[1], digits[1], digits[2],
                                digits[2]);
    *rgb = sl_pool_format(pool, "0x%s", digits);
    return (strlen(digits) == 6 && strspn(digits, "0123456789abcdefABCDEF") == 6) ||
           sl_bad_input(error, "colours: \"%s\" is no colour; write #0072B2, or one of %s", text,
                        sl_comma_list(pool, names));
}

static bool is_named(const sl_trends *trends, const sl_trend *trend, const char *name) {
    const sl_view_row *row = trend->rows.at[0];
    return sl_same(name, trend->label) || sl_same(name, trend->y->name) ||
           SL_ANY(field, trends->series, sl_has_value(*field, row, name));
}

// Adds each colour that names no series to `in_order`.
static bool read_colours(const sl_drawing *self, sl_values *by_name, sl_strings *in_order, sl_error *error) {
    sl_pool *pool = self->query->pool;
    SL_FOR_EACH (clause, self->query->asked.colours)
        SL_FOR_STRING (part, clause->column ? clause->values : sl_split_list(pool, clause->text)) {
            const char *equals = strrchr(part, '='), *rgb;
            const char *name =
                equals ? sl_pool_keep(pool, sl_trimmed(part, (size_t)(equals - part))) : clause->column;
            if (!sl_read_colour(pool, equals ? equals + 1 : part, &rgb, error))
                return false;
            if (name && !self->query->unmeasured &&
                !SL_ANY(trend, self->trends.all, is_named(&self->trends, trend, name)))
                sl_add_text(pool, &self->query->warnings, "colours: the chart has no series \"%s\"", name);
            if (name)
                sl_values_set(pool, by_name, name, sl_text_value(rgb));
            else
                sl_strings_add(pool, in_order, rgb);
        }
    return true;
}

// A variant keeps the colour that it has throughout the report, if that tells the series apart.
static bool follows_variants(const sl_trends *trends) {
    SL_FOR_EACH (trend, trends->all)
        if (SL_COUNT_BY(trend->rows, "@series") > 1 ||
            SL_ANY(other, trends->all,
                   other->series != trend->series &&
                       other->rows.at[0]->series->colour == trend->rows.at[0]->series->colour))
            return false;
    return true;
}

static sl_entry *add_entry(sl_chart *chart, const sl_trend *trend, bool by_variant) {
    const sl_series *series = trend->rows.at[0]->series;
    int colour = by_variant ? series->colour : sl_nth_colour(trend->series);
    int dash = (by_variant ? series->dash : 1) + (trend->suspect ? SL_SUSPECT_DASH : 0);
    while (SL_ANY(other, chart->entries, other->colour == colour && other->dash == dash))
        dash++;
    return sl_chart_entry(chart, sl_marked_label(trend->rows.at[0], trend->label), colour, dash);
}

bool sl_add_series_entries(sl_drawing *self, sl_error *error) {
    const sl_trends *trends = &self->trends;
    bool ours = !self->query->asked.product;
    if (!ours && trends->series_count > MOST_SERIES)
        return sl_bad_input(error,
                            "%zu series are too many for one chart, which takes %d; use `facet` or `where`",
                            trends->series_count, MOST_SERIES);
    sl_values by_name = {0};
    sl_strings in_order = {0};
    if (!read_colours(self, &by_name, &in_order, error))
        return false;
    bool divides_a_variant = trends->series_count > 1 && SL_COUNT_BY(self->query->rows, "@series") == 1;
    bool by_variant = (ours && !divides_a_variant) || follows_variants(trends);
    self->entries = sl_pool_array(self->query->pool, 2 * trends->series_count, sizeof *self->entries);
    SL_FOR_EACH (trend, trends->all) {
        if (sl_entry_of(self, trend) || (ours && !sl_chart_has_room(self->chart)))
            continue;
        const sl_named_value *named = SL_FIND(each, by_name, is_named(trends, trend, each->name));
        const char *rgb = trend->series < in_order.count ? in_order.at[trend->series] : NULL;
        add_entry(self->chart, trend, by_variant)->rgb = named ? named->value.text : rgb;
        self->entries[2 * trend->series + trend->suspect] = self->chart->entries.count;
    }
    return true;
}

size_t sl_entry_of(const sl_drawing *self, const sl_trend *trend) {
    return self->entries[2 * trend->series + trend->suspect];
}

void sl_add_series_point(sl_drawing *self, const sl_trend *trend, sl_point point) {
    point.entry = sl_entry_of(self, trend);
    point.panel = trend->panel;
    if (point.entry)
        *SL_ADD(self->query->pool, &self->chart->points) = point;
}
