// Fits a chart's axes to its data, with tics that have room.
#include "report/charts/chart.h"

#include "base/memory.h"

#include <string.h>

enum { LOGARITHMIC_SPAN = 8 }; // from which an axis of sizes or counts is logarithmic
enum { WIDE_SPAN = 25 };       // from which an axis of measured values is
enum { MOST_NAMED = 200 };     // places whose names the page shows
enum { LONGEST_TIC = 48 };     // in bytes; gnuplot cuts off the rest

// As the chart's CSV has them.
static sl_span span_in(const sl_chart *chart, char side, size_t panel, bool only_positive) {
    sl_strings columns = sl_split_list(chart->pool, chart->kind->columns);
    sl_span found = {NAN, NAN};
    for (size_t i = 0; i < columns.count; i++) {
        if (!sl_in_list(columns.at[i], sl_or(side == 'x' ? chart->kind->x : chart->kind->y, "")))
            continue;
        bool is_end = sl_in_list(columns.at[i], "lo,hi"); // of an interval, which may reach past zero
        SL_FOR_EACH (point, chart->points) {
            double value = sl_rounded(point->values[i], 8);
            if (isfinite(value) && (value > 0 || !(only_positive || is_end)) &&
                (!panel || point->panel == panel))
                found = (sl_span){fmin(found.least, value), fmax(found.most, value)};
        }
    }
    return found;
}

sl_span sl_span_of(const sl_chart *chart, char side, size_t panel) {
    return span_in(chart, side, panel, false);
}

// The width of a panel's plot, as plots/frame.gp leaves it.
static double panel_ems(const sl_chart *chart) {
    double across = (double)sl_panels_across(chart);
    return fmax(3, (chart->view->style.ems - 7.5 - 5.7 * (across - 1)) / across);
}

static sl_word tic_text(double value, const sl_side *side) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    if (side->multiple.factor > 0 && !sl_is_sign(side->unit))
        return sl_word_of("%.8g", value * side->multiple.factor);
    if (sl_same(side->unit, "s") && value != 0)
        return sl_show_exact_time(value);
    if (sl_same(side->unit, "%"))
        return sl_word_of("%g%%", 100 * value);
    if (side->scale == SL_DOUBLING && value < 0.2 && log2(value) == floor(log2(value)))
        return sl_word_of("1/%g%s", 1 / value, sl_same(side->unit, "×") ? "×" : "");
    double size = fabs(value);
    int power = size >= 1e4 && size < 1e15 ? (int)floor(log10(size) / 3 + 1e-9) : 0;
    return sl_word_of(size > 0 && size < 1e-3 ? "%.2g%s%s" : "%g%s%s", value / pow(1000, power),
                      prefixes[power], sl_same(side->unit, "×") && value > 0 ? "×" : "");
}

// A tic's label is a format.
static void add_tic(sl_chart *chart, sl_strings *tics, const char *text, double position) {
    const char *format = "";
    for (const char *at = text; *at && strlen(format) < LONGEST_TIC - 4;) {
        const char *start = at;
        bool doubled = sl_next_character(&at) == '%';
        format =
            sl_pool_format(chart->pool, "%s%.*s%s", format, (int)(at - start), start, doubled ? "%" : "");
    }
    sl_add_text(chart->pool, tics, "%s %.8g", sl_quoted(chart->pool, format), position);
}

// Each of these three gives the places of at most about `room` tics.
static sl_numbers decade_tics(sl_pool *pool, sl_span range, double room) {
    static const double steps[] = {1, 2, 5};
    double decades = log10(range.most) - log10(range.least);
    int stride = (int)fmax(1, ceil(decades / room));
    sl_numbers tics = {0};
    for (int power = (int)floor(log10(range.least)); power <= (int)ceil(log10(range.most)); power++)
        for (int i = 0; power % stride == 0 && i < (3 * decades <= room || decades < 1.5 ? 3 : 1); i++) {
            double value = steps[i] * pow(10, power);
            if (value >= range.least && value <= range.most)
                *SL_ADD(pool, &tics) = value;
        }
    return tics;
}

static sl_numbers doubling_tics(sl_pool *pool, sl_span range, double room) {
    int stride = (int)fmax(1, ceil((log2(range.most) - log2(range.least)) / room));
    sl_numbers tics = {0};
    for (int power = (int)ceil(log2(range.least)); power <= (int)floor(log2(range.most)); power++)
        if (power % stride == 0)
            *SL_ADD(pool, &tics) = exp2(power);
    return tics;
}

static sl_numbers even_tics(sl_pool *pool, sl_span range, double room) {
    static const double factors[] = {1, 2, 5, 10};
    double length = range.most - range.least, decade = pow(10, floor(log10(length / room)));
    const double *factor = factors;
    while (*factor < 10 && length / decade > *factor * room)
        factor++;
    double step = decade * *factor, first = ceil(range.least / step - 1e-9);
    sl_numbers tics = {0};
    for (int i = 0; i <= room + 1 && (first + i) * step <= range.most + 1e-9 * step; i++)
        *SL_ADD(pool, &tics) = (first + i) * step + 0.0;
    return tics;
}

static sl_strings round_tics(sl_chart *chart, char name, const sl_side *side, sl_span range) {
    double room = name == 'y' ? (chart->panels.count ? 5 : 9)
                              : fmax(3, panel_ems(chart) / (chart->kind == &sl_lines ? 4 : 5.5));
    double factor = side->multiple.factor > 0 ? side->multiple.factor : 1;
    range = (sl_span){range.least * factor, range.most * factor};
    sl_numbers places = {0};
    if (side->scale != SL_FROM_ZERO && range.least > 0 && isfinite(range.most))
        places = (side->scale == SL_DOUBLING ? doubling_tics : decade_tics)(chart->pool, range, room);
    if (places.count < 2)
        places = even_tics(chart->pool, range, fmin(room, 6));
    sl_strings tics = {0};
    SL_FOR_VALUE (place, places)
        add_tic(chart, &tics, sl_with_decimal_mark(chart->view, tic_text(place / factor, side).text),
                place / factor);
    return tics;
}

// From the right, since the largest value says most.
static sl_strings named_tics(sl_chart *chart, const sl_side *side, sl_span range) {
    bool logarithmic = side->scale != SL_FROM_ZERO;
    double from = logarithmic ? log(range.least) : range.least;
    double length = (logarithmic ? log(range.most) : range.most) - from;
    double characters = panel_ems(chart) / 0.62; // that fit
    double taken = INFINITY, overhang = 0;       // of the last label beyond the axis, in ems
    sl_strings tics = {0};
    for (size_t i = side->places.count; i-- > 0;) {
        sl_tic place = side->places.at[i];
        const char *text = sl_translated(chart->view, place.text);
        double middle = ((logarithmic ? log(place.position) : place.position) - from) / length * characters;
        double half = (double)sl_text_width(text) / 2 + 0.6;
        if (!(middle >= -1e-6 && middle <= characters + 1e-6))
            continue;
        if (middle + half >= taken) {
            chart->crowded |= side->all_named;
            continue;
        }
        taken = middle - half;
        add_tic(chart, &tics, text, place.position);
        overhang = fmax(overhang, 0.64 * (middle + half - characters));
    }
    if (overhang > 1 && !chart->panel)
        SL_SET(chart, "overhang = %.1f", overhang);
    return tics;
}

static sl_span range_for(const sl_side *side, sl_span data) {
    sl_span range = isnan(data.least) ? (sl_span){1, 1} : data;
    double length = range.most - range.least, ratio = range.most / range.least;
    if (side->scale != SL_FROM_ZERO) {
        double margin =
            side->places.count && ratio > 1 ? pow(ratio, 0.07) : fmax(pow(ratio, 0.05), sqrt(3 / ratio));
        range = (sl_span){range.least / margin, range.most * margin};
    } else if (side->places.count) {
        double margin = length > 0 ? 0.07 * length : 1;
        range = (sl_span){range.least - margin, range.most + margin};
    } else {
        range = (sl_span){1.05 * fmin(range.least, 0),
                          range.least == 0 && length == 0 ? 1 : side->headroom * fmax(range.most, 0)};
    }
    range = (sl_span){side->has_end[0] ? side->ends[0] : range.least,
                      side->has_end[1] ? side->ends[1] : range.most};
    // An open end that the other has passed.
    if (range.most <= range.least && side->has_end[0])
        range.most = range.least + fmax(fabs(range.least), 1e-9);
    else if (range.most <= range.least)
        range.least = range.most - fmax(fabs(range.most), 1e-9) / 2;
    return range;
}

static void set_range(sl_chart *chart, char name, const sl_side *side) {
    sl_span range = range_for(side, span_in(chart, name, chart->panel, side->scale != SL_FROM_ZERO));
    sl_strings tics = side->places.count ? named_tics(chart, side, range) : (sl_strings){0};
    tics = tics.count ? tics : round_tics(chart, name, side, range);
    SL_SET(chart, "set %crange [%.8g:%.8g]", name, range.least, range.most);
    SL_SET(chart, "set %ctics (%s)", name, sl_comma_list(chart->pool, tics));
}

// Panels share a range, unless that would flatten some of them.
static bool needs_own_ranges(const sl_chart *chart, char name) {
    sl_span all = sl_span_of(chart, name, 0);
    for (size_t panel = 1; panel <= chart->panels.count; panel++)
        if (LOGARITHMIC_SPAN * fabs(sl_span_of(chart, name, panel).most) < fabs(all.most))
            return true;
    return false;
}

static void name_places(sl_chart *chart, sl_tics places) {
    sl_strings positions = {0}, texts = {0};
    SL_FOR_EACH (place, places) {
        if (place > places.at && place[-1].position == place->position)
            continue;
        sl_strings_add(chart->pool, &positions, sl_word_of("%.8g", place->position).text);
        sl_strings_add(chart->pool, &texts, place->text);
    }
    SL_SET(chart, "array x_place[%zu] = [%s]", positions.count, sl_comma_list(chart->pool, positions));
    sl_set_texts(chart, "x_place_name", texts);
}

static bool ends_are_positive(const sl_side *side) {
    return !(side->has_end[0] && side->ends[0] <= 0) && !(side->has_end[1] && side->ends[1] <= 0);
}

bool sl_fit_side(sl_chart *chart, char name, sl_side side) {
    sl_span data = sl_span_of(chart, name, 0);
    if (side.scale == SL_AS_SUITS)
        side.scale = span_in(chart, name, 0, true).least * WIDE_SPAN < data.most && data.least >= 0 &&
                             ends_are_positive(&side)
                         ? SL_LOGARITHMIC
                         : SL_FROM_ZERO;
    sl_span kept = {side.has_end[0] ? side.ends[0] : -INFINITY, side.has_end[1] ? side.ends[1] : INFINITY};
    if (data.least < kept.least || data.most > kept.most)
        chart->cut_side = name;
    side.headroom = fmax(side.headroom, 1.05);
    const char *unit = side.multiple.factor > 0  ? side.multiple.name.text
                       : sl_same(side.unit, "s") ? NULL
                                                 : side.unit;
    const char *label = sl_translated(chart->view, side.label);
    if (unit && !sl_is_sign(unit) && !strstr(label, unit))
        label = sl_pool_format(chart->pool, "%s (%s)", label, unit);
    SL_SET(chart, "%clabel = %s", name, sl_quoted(chart->pool, label));
    if (side.unit)
        SL_SET(chart, "%c_unit = %s", name, sl_quoted(chart->pool, side.unit));
    if (side.scale != SL_FROM_ZERO)
        SL_SET(chart, "set logscale %c", name);
    if (side.places.count && side.places.count <= MOST_NAMED)
        name_places(chart, side.places);
    set_range(chart, name, &side);
    for (size_t panel = needs_own_ranges(chart, name) ? chart->panels.count : 0; panel; panel--) {
        chart->panel = panel;
        set_range(chart, name, &side);
        chart->panel = 0;
    }
    return side.scale != SL_FROM_ZERO;
}

static bool are_evenly_spaced(sl_tics places) {
    for (size_t i = 2; i < places.count; i++) {
        double gap = places.at[i].position - places.at[i - 1].position;
        if (fabs(gap / (places.at[1].position - places.at[0].position) - 1) > 0.01)
            return false;
    }
    return places.count > 2;
}

static bool can_be_logarithmic(const sl_side *side, sl_span span) {
    return span.least > 0 && !side->all_named && !sl_same(side->unit, "%") && ends_are_positive(side);
}

static void settle(sl_side *side, bool logarithmic) {
    if (side->scale == SL_AS_SUITS && logarithmic)
        side->scale = side->doubles ? SL_DOUBLING : SL_LOGARITHMIC;
    else if (side->scale == SL_AS_SUITS)
        side->scale = SL_FROM_ZERO;
}

// With one of each, growth in proportion would look exponential, or would seem to level off.
void sl_fit_sides(sl_chart *chart, sl_side x, sl_side y) {
    sl_span across = sl_span_of(chart, 'x', 0), up = sl_span_of(chart, 'y', 0);
    bool x_can = can_be_logarithmic(&x, across), y_can = can_be_logarithmic(&y, up);
    bool x_wants = x_can && across.most >= LOGARITHMIC_SPAN * across.least && !are_evenly_spaced(x.places);
    // A share levels off anyway. Other values that reach zero keep x linear, until its points would crowd.
    x_wants = x_wants && (y_can || sl_same(y.unit, "%") || across.most > WIDE_SPAN * across.least);
    bool logarithmic = x_wants || (y_can && up.most > WIDE_SPAN * up.least);
    if (x.scale != SL_AS_SUITS || y.scale != SL_AS_SUITS)
        logarithmic = (x.scale != SL_AS_SUITS ? x.scale : y.scale) != SL_FROM_ZERO;
    settle(&x, logarithmic && x_can);
    settle(&y, logarithmic && y_can);
    sl_fit_side(chart, 'x', x);
    sl_fit_side(chart, 'y', y);
}

void sl_fit_ratios(sl_chart *chart, const char *label, double far) {
    static const double tics[] = {1.02, 1.05, 1.1, 1.2, 1.5, 2, 3, 5, 10, 30, 100, 1000, 1e4, 1e6};
    sl_span range = span_in(chart, 'x', 0, true);
    range = (sl_span){fmin(range.least, 1 / far), fmax(range.most, far)};
    double margin = fmax(pow(range.most / range.least, 0.08), 1.01);
    range = (sl_span){range.least / margin, range.most * margin};
    double gap = pow(range.most / range.least, 1 / fmax(3, chart->view->style.ems / 7)), last = 1;
    const char *list = "\"1\" 1";
    for (const double *tic = tics; tic < tics + SL_LENGTH(tics); tic++)
        if (*tic >= last * gap) {
            double inverse = sl_rounded(1 / *tic, 2);
            SL_FOR_VALUE (value, ((sl_numbers){(double[]){*tic, inverse}, 2}))
                sl_extend(chart->pool, &list, ", ", "\"%s\" %g",
                          sl_with_decimal_mark(chart->view, sl_word_of("%g", value).text), value);
            last = *tic;
        }
    SL_SET(chart, "xlabel = %s\nset logscale x", sl_said(chart, label));
    SL_SET(chart, "set xrange [%.6g:%.6g]\nset xtics (%s)", range.least, range.most, list);
    SL_SET(chart,
           "do for [side = -1:1:2] { set arrow from %.6f ** side, graph 0 to %.6f ** side, graph 1 nohead "
           "dashtype 2 linewidth 0.6 linecolor rgb \"#999999\" }",
           far, far);
}

const char *sl_side_label(const sl_view *view, const char *axis) {
    const sl_column *column = sl_axis_column(view, axis);
    const char *label = sl_label_for(view, sl_axis_name(view, axis));
    if (label || sl_in_list(axis, "block,grid"))
        return sl_or(label, sl_same(axis, "grid") ? "blocks" : "threads per block");
    return column && !sl_is_users(column) ? column->label : sl_axis_name(view, axis);
}

sl_side sl_side_along(sl_rows rows, const char *axis) {
    const sl_view *view = rows.at[0]->view;
    sl_side side = {sl_side_label(view, axis), .scale = SL_AS_SUITS};
    SL_FOR_VALUE (group, sl_groups_along(rows, axis)) {
        double position = sl_position(group.at[0], axis);
        const sl_column *column = sl_axis_column(view, axis);
        const char *text = column && sl_same(column->unit, "B")
                               ? sl_pool_copy(view->pool, sl_show_bytes(position).text)
                               : sl_setting_text(group.at[0], axis);
        if (!isnan(position))
            *SL_ADD(view->pool, &side.places) = (sl_tic){position, sl_with_decimal_mark(view, text)};
    }
    return side;
}
