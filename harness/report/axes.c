// Fits a chart's axes to its data, with tics that have room.
#include "report/chart.h"

#include "report/words.h"

#include <stdlib.h>

enum { LOGARITHMIC_SPAN = 8 }; // from which an axis of sizes or counts is logarithmic

static void find_span(const sl_chart *chart, sl_fields columns, double *least, double *most) {
    *least = *most = NAN;
    SL_EACH (record, chart->records)
        for (sl_fields column = columns; *column; column++) {
            double value = NAN;
            if (sl_get(record, *column))
                value = strtod(sl_get(record, *column)->valuestring, NULL);
            *least = value > 0 ? fmin(*least, value) : *least;
            *most = value > 0 ? fmax(*most, value) : *most;
        }
    if (isnan(*least))
        *least = *most = 1;
}

static sl_word tic_text(double value, sl_unit unit) {
    if (unit == SL_SECONDS && value > 0)
        return sl_show_exact_time(value);
    if (unit == SL_SHARE)
        return sl_word_of("%g%%%%", 100 * value);
    const char *sign = unit == SL_TIMES && value > 0 ? "×" : "";
    if (value >= 1e4 && value < 1e9)
        return value < 1e6 ? sl_word_of("%gk%s", value / 1e3, sign) : sl_word_of("%gM%s", value / 1e6, sign);
    return sl_word_of(value > 0 && value < 1e-3 ? "%.2g%s" : "%g%s", value, sign);
}

static const char *add_tic(sl_pool *pool, const char *tics, const char *text, double value) {
    return sl_join(pool, tics, ", ", sl_pool_format(pool, "%s %.8g", sl_quoted(pool, text), value));
}

// How many labels an axis has room for.
static double room_for_tics(const sl_chart *chart, const char *axis) {
    const sl_look *look = &chart->view->look;
    return sl_same(axis, "y")
               ? 9
               : fmax(3, look->width / look->font_size / (sl_same(chart->kind, "lines") ? 5 : 7));
}

static const char *logarithmic_tics(const sl_chart *chart, double least, double most, double room,
                                    sl_unit unit) {
    static const double steps[] = {1, 2, 5};
    double decades = log10(most / least);
    int stride = (int)ceil(decades / room);
    const char *tics = "";
    for (int power = (int)floor(log10(least)); power <= (int)ceil(log10(most)); power++)
        for (int i = 0; power % stride == 0 && i < (3 * decades <= room || decades < 1.5 ? 3 : 1); i++) {
            double value = steps[i] * pow(10, power);
            if (value >= least && value <= most)
                tics = add_tic(chart->view->pool, tics, tic_text(value, unit).text, value);
        }
    return tics;
}

static const char *doubling_tics(const sl_chart *chart, double least, double most, double room,
                                 sl_unit unit) {
    int stride = (int)ceil(log2(most / least) / room);
    const char *tics = "";
    for (int power = (int)ceil(log2(least)); power <= (int)floor(log2(most)); power++)
        if (power % stride == 0)
            tics = add_tic(chart->view->pool, tics, tic_text(exp2(power), unit).text, exp2(power));
    return tics;
}

bool sl_chart_axis(sl_chart *chart, const char *axis, const char *label, sl_fields columns, sl_unit unit,
                   sl_scale scale) {
    double least, most, room = room_for_tics(chart, axis);
    find_span(chart, columns, &least, &most);
    bool logarithmic = scale == SL_AS_SUITS ? most > 25 * least : scale != SL_FROM_ZERO;
    const char *tics = "";
    if (logarithmic) {
        double margin = fmax(pow(most / least, 0.05), sqrt(5 * least / most));
        least /= margin;
        most *= margin;
        tics = (scale == SL_DOUBLING ? doubling_tics : logarithmic_tics)(chart, least, most, room, unit);
        sl_chart_set(chart, "set logscale %s", axis);
    } else {
        least = 0;
        most *= 1.05;
        double step = pow(10, floor(log10(most / fmin(room, 6))));
        step *= most / step <= fmin(room, 6)       ? 1
                : most / step <= 2 * fmin(room, 6) ? 2
                : most / step <= 5 * fmin(room, 6) ? 5
                                                   : 10;
        for (int i = 0; i * step <= most; i++)
            tics = add_tic(chart->view->pool, tics, tic_text(i * step, unit).text, i * step);
    }
    sl_chart_set(chart, "%slabel = %s", axis, sl_quoted(chart->view->pool, label));
    sl_chart_set(chart, "set %srange [%.6g:%.6g]", axis, least, most);
    sl_chart_set(chart, "set %stics (%s)", axis, tics);
    return logarithmic;
}

void sl_chart_label_axis(sl_chart *chart, const char *axis, const char *field) {
    const char *label = sl_same(field, "block")  ? "threads per block"
                        : sl_same(field, "grid") ? "blocks"
                                                 : field;
    sl_chart_set(chart, "%slabel = %s", axis, sl_quoted(chart->view->pool, label));
}

bool sl_chart_axis_at(sl_chart *chart, sl_rows rows, const char *field) {
    const sl_view *view = chart->view;
    sl_groups values = sl_group_by(view->pool, rows, SL_FIELDS(field));
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < values.count; i++) {
        least = fmin(least, sl_position(view, values.at[i].at[0], field));
        most = fmax(most, sl_position(view, values.at[i].at[0], field));
    }
    bool logarithmic = least > 0 && most >= LOGARITHMIC_SPAN * least;
    double from = logarithmic ? log(least) : least,
           span = fmax((logarithmic ? log(most) : most) - from, 1e-9);
    double characters = (view->look.width / view->look.font_size - 7) / 0.62; // that fit along the axis
    double *starts = sl_pool_array(view->pool, 2 * values.count, sizeof *starts),
           *ends = starts + values.count;
    const char *tics = "";
    size_t placed = 0;
    double overhang = 0; // of the last label beyond the axis, in ems
    for (size_t i = values.count; i-- > 0;) {
        const char *text = sl_field(view->pool, values.at[i].at[0], field);
        double position = sl_position(view, values.at[i].at[0], field);
        double middle = ((logarithmic ? log(position) : position) - from) / span * characters * 0.88;
        starts[placed] = middle - (double)sl_text_width(text) / 2 - 0.4;
        ends[placed] = 2 * middle - starts[placed];
        bool fits = !isnan(position);
        for (size_t other = 0; other < placed; other++)
            fits = fits && (ends[placed] < starts[other] || starts[placed] > ends[other]);
        tics = fits ? add_tic(view->pool, tics, text, position) : tics;
        placed += fits;
        overhang = fits ? fmax(overhang, 0.64 * (ends[placed - 1] - 0.94 * characters)) : overhang;
    }
    double low = from - 0.07 * span, high = from + 1.07 * span;
    if (logarithmic)
        sl_chart_set(chart, "set logscale x");
    if (overhang > 1)
        sl_chart_set(chart, "overhang = %.1f", overhang);
    sl_chart_label_axis(chart, "x", field);
    sl_chart_set(chart, "set xrange [%.8g:%.8g]", logarithmic ? exp(low) : low,
                 logarithmic ? exp(high) : high);
    sl_chart_set(chart, "set xtics (%s)", tics);
    return logarithmic;
}
