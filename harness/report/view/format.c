// Numbers and text as a reader sees them.
#include "report/view/format.h"

#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

sl_word sl_show_digits(double value, int digits) {
    if (!isfinite(value) || value == 0)
        return sl_word_of("%s", value == 0 ? "0" : "");
    value = sl_rounded(value, digits);
    return sl_word_of("%.*f", (int)fmax(0, digits - 1 - floor(log10(fabs(value)))), value);
}

// The last digit is the first that the interval leaves in doubt.
static int digits_of(sl_estimate estimate, int most) {
    double margin = (estimate.hi - estimate.lo) / 2;
    if (!(margin > 0 && estimate.value > 0))
        return 3;
    return (int)fmax(2, fmin(most, floor(log10(estimate.value)) - floor(log10(margin)) + 1));
}

sl_figure sl_figure_of(sl_estimate estimate, const char *unit) {
    double value = estimate.value;
    int digits = digits_of(estimate, 4);
    if (sl_same(unit, "×"))
        digits = value < 1 ? 2 : digits_of(estimate, 3);
    else if (sl_same(unit, "%"))
        digits = value < 0.01 ? 1 : (int)fmax(2, floor(log10(round(100 * value))) + 1);
    else if (sl_in_list(sl_or(unit, ""), "B,B/s,/s"))
        digits = 3;
    else if (value == floor(value) && !sl_same(unit, "s"))
        digits = fabs(value) < 1e15 ? -15 : -3;
    return (sl_figure){estimate, unit, isfinite(value) ? digits : 0};
}

int sl_decimals_of(sl_figure figure, double factor) {
    double value = sl_rounded(figure.estimate.value * factor, abs(figure.digits));
    int decimals = value == 0 ? 0 : (int)fmax(0, abs(figure.digits) - 1 - floor(log10(fabs(value)) + 1e-13));
    while (figure.digits < 0 && decimals > 0 &&
           strtod(sl_word_of("%.*f", decimals - 1, value).text, NULL) == value)
        decimals--;
    return decimals;
}

sl_word sl_show_number_in(sl_figure figure, double factor) {
    double value = sl_rounded(figure.estimate.value * factor, abs(figure.digits)), size = fabs(value);
    bool keeps_zeros = sl_same(figure.unit, "s") || sl_is_sign(figure.unit);
    if (size > 0 && (size < (keeps_zeros ? 1e-9 : 1e-3) || size >= 1e15))
        return sl_word_of("%.*g", (int)fmin(6, abs(figure.digits)), value);
    return sl_word_of("%.*f", sl_decimals_of(figure, factor), value + 0.0);
}

sl_word sl_show_in_own_unit(sl_figure figure) {
    double size = fabs(sl_rounded(figure.estimate.value, abs(figure.digits)));
    if (!figure.digits)
        return (sl_word){""};
    if (sl_same(figure.unit, "×") && size > 0 && size < 0.001) // rather than a row of zeros
        return sl_word_of("1/%s×", sl_show_digits(1 / figure.estimate.value, 2).text);
    sl_multiple multiple = sl_multiple_for(figure.unit, size, size);
    bool joined = sl_is_sign(figure.unit) || !*multiple.name.text;
    return sl_word_of("%s%s%.*s", sl_show_number_in(figure, multiple.factor).text, joined ? "" : " ",
                      sl_bytes_within(multiple.name.text, 40), multiple.name.text);
}

sl_word sl_show_figure(sl_estimate figure, const char *unit) {
    return sl_show_in_own_unit(sl_figure_of(figure, unit));
}

sl_word sl_show_time(sl_estimate seconds) {
    return sl_show_figure(seconds, "s");
}

sl_word sl_show_exact_time(double seconds) {
    return sl_show_in_own_unit((sl_figure){sl_exactly(seconds), "s", isnan(seconds) ? 0 : -12});
}

sl_word sl_show_ratio(sl_estimate ratio) {
    return sl_show_figure(ratio, "×");
}

sl_word sl_show_share(double share) {
    return sl_show_figure(sl_exactly(share), "%");
}

bool sl_times_tie(sl_estimate a, sl_estimate b) {
    // Without an interval, fmin and fmax leave the value itself.
    bool overlap = fmin(a.lo, a.value) <= fmax(b.hi, b.value) && fmin(b.lo, b.value) <= fmax(a.hi, a.value);
    return (overlap && sl_is_close(a.value / b.value)) ||
           (!isnan(a.value) && sl_same(sl_show_time(a).text, sl_show_time(b).text));
}

uint32_t sl_next_character(const char **text) {
    static iconv_t decoder;
    decoder = decoder ? decoder : iconv_open("WCHAR_T", "UTF-8");
    wchar_t code = 0xfffd;
    char *in = (char *)*text, *out = (char *)&code;
    size_t bytes = strnlen(in, 4), room = sizeof code;
    iconv(decoder, &in, &bytes, &out, &room);
    *text = room ? *text + 1 : in;
    return code < ' ' || (code >= 0x7f && code < 0xa0) ? ' ' : (uint32_t)code;
}

size_t sl_text_width(const char *text) {
    size_t width = 0;
    while (text && *text) {
        uint32_t code = sl_next_character(&text);
        width += code < 0x300 || code > 0x36f; // accents that combine take no room
    }
    return width;
}

const char *sl_one_line(sl_pool *pool, const char *text) {
    char *line = sl_pool_array(pool, 3 * strlen(text) + 1, 1), *end = line;
    while (*text) {
        const char *start = text;
        uint32_t code = sl_next_character(&text);
        if (code == ' ' || code == 0xfffd)
            end = stpcpy(end, code == ' ' ? " " : "\ufffd");
        else
            end = mempcpy(end, start, (size_t)(text - start));
    }
    return line;
}

sl_strings sl_wrap(sl_pool *pool, const char *text, size_t width) {
    sl_strings lines = {0};
    const char *line = "";
    SL_FOR_STRING (word, sl_split_at(pool, sl_one_line(pool, text), " ")) {
        if (*line && sl_text_width(line) + 1 + sl_text_width(word) > width) {
            sl_strings_add(pool, &lines, line);
            line = "";
        }
        line = sl_join(pool, line, " ", word);
    }
    sl_strings_add(pool, &lines, *line ? line : NULL);
    return lines;
}

void sl_split_heading(sl_pool *pool, const char *text, const char *lines[2]) {
    text = sl_or(text, "");
    const char *space = strchr(text + strlen(text) / 3, ' ');
    const char *slash = strchr(text, '/');
    bool in_path = slash && (slash == text || strchr(" .}", slash[-1]));
    bool in_unit = slash && memchr(text, '(', (size_t)(slash - text));
    const char *gap = sl_or(strstr(text, ", "), slash && !in_path && !in_unit ? slash : space);
    lines[0] = sl_pool_format(pool, "%.*s", gap ? (int)(gap - text) + (*gap != ' ') : 0, text);
    lines[1] = gap ? gap + 1 + (*gap == ',') : text;
}

const char *sl_slug(sl_pool *pool, const char *text) {
    enum { LONGEST = 80 };
    char *slug = sl_pool_array(pool, LONGEST + 1, 1), *end = slug;
    for (; *text && end < slug + LONGEST; text++) {
        bool in_number = *text == '.' && end > slug && isdigit((unsigned char)end[-1]);
        if (isalnum((unsigned char)*text) || in_number)
            *end++ = (char)tolower((unsigned char)*text);
        else if (end > slug && end[-1] != '-')
            *end++ = '-';
    }
    if (end > slug && end[-1] == '-')
        end[-1] = '\0';
    return slug;
}
