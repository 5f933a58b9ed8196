// Builds a chart, and fits its axes.
#include "report/chart.h"

#include "report/words.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sl_chart *sl_chart_new(sl_chart **list, const sl_view *view, const char *name, const char *kind,
                       const char *heading, sl_fields columns) {
    sl_pool *pool = view->pool;
    sl_chart *chart = sl_pool_array(pool, 1, sizeof *chart);
    *chart = (sl_chart){view,
                        sl_slug(pool, name),
                        kind,
                        heading,
                        "",
                        sl_pool_json(pool, cJSON_CreateArray()),
                        sl_pool_json(pool, cJSON_CreateArray()),
                        sl_pool_json(pool, cJSON_CreateArray()),
                        sl_pool_json(pool, cJSON_CreateArray())};
    sl_add_once(chart->columns, "entry");
    for (; *columns; columns++)
        sl_add_once(chart->columns, *columns);
    sl_add_once(chart->columns, "name");
    for (; *list; list = &(*list)->next)
        if (sl_same((*list)->name, chart->name))
            chart->name = sl_pool_format(pool, "%s-2", chart->name);
    return *list = chart;
}

void sl_chart_entry(sl_chart *chart, const char *name, int style, int dash) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(chart->entries, entry);
    sl_set_text(entry, "name", sl_one_line(chart->view->pool, name));
    sl_set_number(entry, "style", style);
    sl_set_number(entry, "dash", dash);
}

void sl_chart_series(sl_chart *chart, const sl_series *series) {
    sl_chart_entry(chart, series->label, series->style, series->dash);
}

void sl_chart_record(sl_chart *chart, const double *values) {
    cJSON *record = cJSON_CreateObject();
    cJSON_AddItemToArray(chart->records, record);
    sl_set_number(record, "entry", cJSON_GetArraySize(chart->entries));
    for (const cJSON *column = chart->columns->child->next; column->next; column = column->next, values++)
        if (isfinite(*values))
            cJSON_AddRawToObject(record, column->valuestring, sl_word_of("%.8g", *values).text);
    sl_set_copy(record, "name", sl_get(chart->entries->child->prev, "name"));
}

void sl_chart_set(sl_chart *chart, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = NULL;
    if (vasprintf(&line, format, arguments) >= 0)
        sl_add_once(chart->settings, sl_pool_keep(chart->view->pool, line));
    va_end(arguments);
}

// gnuplot runs what stands in backquotes and expands @names, even within quotes; an octal escape is safe.
const char *sl_quoted(sl_pool *pool, const char *text) {
    text = sl_one_line(pool, text);
    char *quoted = sl_pool_array(pool, 6 * strlen(text) + 3, 1), *end = stpcpy(quoted, "\"");
    for (bool escaped = false; *text; text++) {
        // An escape would swallow a digit after it.
        escaped = strchr("\"'\\`@$#;", *text) || (escaped && isdigit((unsigned char)*text));
        end += sprintf(end, escaped ? "\\%03o" : "%c", *text);
        // The SVG terminal takes "&#x" for markup, unless a word joiner parts it.
        end = stpcpy(end, sl_starts_with(text, "&#x") ? "\u2060" : "");
    }
    stpcpy(end, "\"");
    return quoted;
}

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

bool sl_chart_axis(sl_chart *chart, const char *axis, const char *label, sl_fields columns, sl_unit unit,
                   sl_scale scale) {
    double least, most, room = room_for_tics(chart, axis);
    find_span(chart, columns, &least, &most);
    bool logarithmic = scale == SL_LOGARITHMIC || (scale == SL_AS_SUITS && most > 25 * least);
    const char *tics = "";
    if (logarithmic) {
        double margin = fmax(pow(most / least, 0.05), sqrt(5 * least / most));
        least /= margin;
        most *= margin;
        tics = logarithmic_tics(chart, least, most, room, unit);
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

double sl_position(const sl_view *view, const sl_row *row, const char *field) {
    double number = sl_field_number(row, field);
    if (!sl_same(field, "size") || strchr(sl_text_or(row->fields, field, ""), 'x'))
        return number;
    return view->has_shapes ? pow(number, sl_number_or(view->algorithm, "dimensions", 1)) : number;
}

void sl_chart_axis_at(sl_chart *chart, sl_rows rows, const char *field) {
    const sl_view *view = chart->view;
    sl_groups values = sl_group_by(view->pool, rows, SL_FIELDS(field));
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < values.count; i++) {
        least = fmin(least, sl_position(view, values.at[i].at[0], field));
        most = fmax(most, sl_position(view, values.at[i].at[0], field));
    }
    bool logarithmic = least > 0 && most >= SL_LOGARITHMIC_SPAN * least;
    double from = logarithmic ? log(least) : least,
           span = fmax((logarithmic ? log(most) : most) - from, 1e-9);
    double characters = (view->look.width / view->look.font_size - 7) / 0.62; // that fit along the axis
    double *starts = sl_pool_array(view->pool, 2 * values.count, sizeof *starts),
           *ends = starts + values.count;
    const char *tics = "";
    size_t placed = 0;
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
    }
    double low = from - 0.07 * span, high = from + 1.07 * span;
    if (logarithmic)
        sl_chart_set(chart, "set logscale x");
    sl_chart_set(chart, "xlabel = %s",
                 sl_quoted(view->pool, sl_same(field, "block")  ? "threads per block"
                                       : sl_same(field, "grid") ? "blocks"
                                                                : field));
    sl_chart_set(chart, "set xrange [%.8g:%.8g]", logarithmic ? exp(low) : low,
                 logarithmic ? exp(high) : high);
    sl_chart_set(chart, "set xtics (%s)", tics);
}
