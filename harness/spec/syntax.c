// Parses the text of a spec.
#include "spec/syntax.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

// cJSON stops at the fault or a byte past it.
static const char *find_near(const char *text, const char **at, const char *const *signs) {
    for (const char *place = *at > text ? *at - 1 : text; place <= *at; place++)
        for (const char *const *sign = signs; *sign; sign++)
            if (sl_starts_with(place, *sign)) {
                *at = place;
                return *sign;
            }
    return NULL;
}

static char last_before(const char *text, const char *at) {
    while (at > text && isspace((unsigned char)at[-1]))
        at--;
    return (char)(at > text ? at[-1] : '\0');
}

#define SIGNS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *cause_at(const char *text, const char **at, bool has_value) {
    if (find_near(text, at, SIGNS("//", "/*", "#")))
        return "JSON has no comments; remove this one, or use the key \"description\"";
    if (has_value)
        return "there is text after the closing brace; remove it";
    if (find_near(text, at, SIGNS("“", "”", "„", "‘", "’")))
        return "this is a curly quote; use straight ones (\")";
    if (find_near(text, at, SIGNS("'")))
        return "JSON needs double quotes (\")";
    if (find_near(text, at, SIGNS("\xc2\xa0")))
        return "this is a non-breaking space; use an ordinary one";
    if (find_near(text, at, SIGNS("\\")))
        return "a backslash in text must be doubled; in a path, use / instead";
    const char *closer = *at;
    if (find_near(text, &closer, SIGNS("}", "]")) && last_before(text, closer) == ',') {
        *at = closer;
        return "there is a comma before the closing bracket; remove it";
    }
    if (!(*at)[strspn(*at, " \t\r\n")])
        return "the file ends too soon; a closing bracket or quote is missing";
    if (**at == '"')
        return "a comma or a colon is missing before this";
    return "this is not JSON; look for a missing comma, bracket or pair of quotes";
}

cJSON *sl_parse_json(const char *text, size_t length, sl_error *error) {
    if (strlen(text) != length) {
        sl_bad_input(error, "this is UTF-16 or no text at all; save it as UTF-8");
        return NULL;
    }
    const char *end = text;
    cJSON *value = cJSON_ParseWithOpts(text, &end, false);
    const char *at = value ? end + strspn(end, " \t\r\n") : end;
    if (value && !*at)
        return value;
    const char *cause = cause_at(text, &at, value != NULL);
    int line = 1, column = 1;
    for (const char *each = text; each < at; each++) {
        column = *each == '\n' ? 1 : column + ((*each & 0xc0) != 0x80);
        line += *each == '\n';
    }
    sl_bad_input(error, "line %d, column %d: %s", line, column, cause);
    cJSON_Delete(value);
    return NULL;
}
