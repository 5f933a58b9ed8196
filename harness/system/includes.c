// Reads a source together with its headers. OpenCL's compilers could be given a search path instead, but they
// do not say what they read, and a driver's cache need not notice that a header has changed.
#include "base/text.h"
#include "system/files.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_SOURCE = 16 << 20 };

typedef struct {
    sl_pool *pool;
    FILE *out;
    sl_strings *files, open; // the second are those that are being read
    sl_error *error;
} reading;

static void mark_line(FILE *out, int line, const char *path) {
    fprintf(out, "#line %d \"", line);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        fprintf(out, *at < ' ' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
    fputs("\"\n", out);
}

// The file that a line includes, if it is there.
static const char *included_by(sl_pool *pool, const char *line, const char *path) {
    int start = 0, end = 0;
    sscanf(line, " # include \"%n%*[^\"]%n", &start, &end); // NOLINT(cert-err33-c): `end` tells
    if (!end)
        return NULL;
    const char *name = sl_pool_format(pool, "%.*s", end - start, line + start);
    const char *file = sl_path_in(pool, sl_pool_keep(pool, sl_folder_of(path)), name);
    return sl_exists(file) ? sl_absolute_path(pool, file) : NULL;
}

static bool copy_file(reading self, const char *path) {
    char *rest = sl_pool_keep(self.pool, sl_read_file(path, LARGEST_SOURCE, NULL, self.error));
    if (!rest)
        return false;
    rest += sl_starts_with(rest, "\ufeff") ? strlen("\ufeff") : 0;
    // A header that guards itself with #pragma once would not be known again as text.
    if (sl_strings_have(self.open, path) ||
        (sl_strings_have(*self.files, path) && strstr(rest, "#pragma once")))
        return true;
    sl_strings_add_once(self.pool, self.files, path);
    self.open = sl_strings_union(self.pool, self.open, SL_STRINGS(path));
    mark_line(self.out, 1, path);
    for (int number = 1; rest; number++) {
        const char *line = strsep(&rest, "\n"), *included = included_by(self.pool, line, path);
        if (included && !copy_file(self, included))
            return false;
        if (included)
            mark_line(self.out, number + 1, path);
        else
            fprintf(self.out, "%.*s\n",
                    sl_starts_with(line, "#pragma once") ? 0 : (int)strlen(line) - sl_ends_with(line, "\r"),
                    line);
    }
    return true;
}

const char *sl_read_with_includes(sl_pool *pool, const char *path, sl_strings *files, sl_error *error) {
    sl_text_stream stream;
    sl_strings read = {0};
    bool whole = copy_file((reading){pool, sl_open_text(&stream), &read, .error = error}, path);
    const char *text = sl_close_text(pool, &stream);
    sl_strings_merge(pool, files, read);
    return whole ? text : NULL;
}

// "FILE:LINE" for a line of the text, or NULL before its first mark.
static const char *place_of(sl_pool *pool, sl_strings lines, size_t number) {
    const char *place = NULL;
    for (size_t i = 0; i + 1 < number && i < lines.count; i++) {
        const char *line = lines.at[i], *file = strchr(line, '"');
        if (sl_starts_with(line, "#line ") && file)
            place = sl_pool_format(pool, "%.*s:%zu", (int)strcspn(file + 1, "\""), file + 1,
                                   strtoul(line + strlen("#line "), NULL, 10) + number - i - 2);
    }
    return place;
}

const char *sl_follow_line_marks(sl_pool *pool, const char *log, const char *text) {
    static const char UNNAMED[] = "<kernel>:";
    sl_strings lines = {0};
    for (char *rest = sl_pool_copy(pool, text); rest;)
        sl_strings_add(pool, &lines, strsep(&rest, "\n"));
    const char *followed = "";
    for (const char *at; (at = strstr(log, UNNAMED));) {
        char *end;
        const char *place = place_of(pool, lines, strtoul(at + strlen(UNNAMED), &end, 10));
        sl_extend(pool, &followed, "", "%.*s%s", (int)((place ? at : end) - log), log, sl_or(place, ""));
        log = end;
    }
    return sl_pool_format(pool, "%s%s", followed, log);
}
