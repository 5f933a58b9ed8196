// The look of a report.
#include "report/look.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const double POINTS_PER_CM = 72 / 2.54;

static bool read_width(const char *text, sl_look *look, sl_error *error) {
    char *end;
    double number = strtod(text, &end);
    SL_AUTO char *unit = sl_trimmed(end, strlen(end));
    double points = number * (sl_same_name(unit, "cm")   ? POINTS_PER_CM
                              : sl_same_name(unit, "mm") ? POINTS_PER_CM / 10
                              : sl_same_name(unit, "in") ? 72
                              : sl_same_name(unit, "pt") ? 1
                                                         : NAN);
    if (!(points >= 4.99 * POINTS_PER_CM && points <= 60.01 * POINTS_PER_CM))
        return sl_bad_input(
            error, "width: \"%s\" is no width from 5 to 60 cm; write it as 8.5cm, 85mm, 3.5in or 240pt",
            text);
    look->width = points;
    look->font_size = points < 10 * POINTS_PER_CM ? 8 : points < 20 * POINTS_PER_CM ? 10 : 14;
    return true;
}

// gnuplot copies a font's name into SVG as it is, so it may hold no markup.
static bool read_font(const char *text, sl_look *look, sl_error *error) {
    SL_AUTO char *name = sl_trimmed(text, strcspn(text, ","));
    bool plain = strlen(name) < sizeof look->font.text;
    for (const char *at = name; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || strchr(" -_.+", *at) || (unsigned char)*at > 127);
    const char *comma = strchr(text, ',');
    char *end = "";
    double size = comma ? strtod(comma + 1, &end) : look->font_size;
    end += strspn(end, " ");
    if (!plain || (*end && !sl_same_name(end, "pt")) || !(size >= 4 && size <= 48))
        return sl_bad_input(
            error, "font: \"%s\" is no font; write a name, or a name and a size from 4 to 48: \"Times,10\"",
            text);
    look->font_size = size;
    if (*name)
        look->font = sl_word_of("%s", name);
    return true;
}

bool sl_read_look(const cJSON *spec, sl_look *look, sl_error *error) {
    *look = (sl_look){12 * POINTS_PER_CM, 10, {"Helvetica"}};
    SL_EACH (label, sl_get(spec, "labels"))
        if (!cJSON_IsString(label))
            return sl_bad_input(error, "labels: the label of \"%s\" must be text in quotes", label->string);
    return (!sl_text(spec, "width") || read_width(sl_text(spec, "width"), look, error)) &&
           (!sl_text(spec, "font") || read_font(sl_text(spec, "font"), look, error));
}
