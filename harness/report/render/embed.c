// Charts and pictures within a page.
#include "report/render/render.h"

#include "base/memory.h"
#include "system/files.h"

#include <string.h>

// Pictures weigh most on a page. It has those of the main problem and of a few that it sets side by side, and
// others until either bound is reached.
enum { MOST_SIDE_BY_SIDE = 6, ENOUGH_PICTURES = 12, ENOUGH_BYTES = 120000, LARGEST_PICTURE = 4 << 20 };

typedef struct {
    FILE *file;
    sl_strings *notices;
    sl_map *seen; // by their captions and bytes: problems often start from the same picture
    size_t bytes;
    bool starts_line; // the next picture does
} gallery;

static void put_png(FILE *file, const char *bytes, size_t length, const char *description) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    sl_html(file, "<div class=frame><img alt=\"%s\" src=\"data:image/png;base64,", description);
    for (size_t at = 0; at < length; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < length ? (unsigned char)bytes[at + i] : 0u);
        for (size_t i = 0; i < 4; i++)
            fputc(at + i <= length ? digits[bits >> (18 - 6 * i) & 63] : '=', file);
    }
    fputs("\"></div>", file);
}

// Nearly half of what gnuplot writes is empty groups, indents, titles, and attributes at their defaults.
static size_t needless_length(const char *at) {
    const char *title_end = sl_starts_with(at, "<title>") ? strstr(at, "</title>") : NULL;
    if (title_end)
        return (size_t)(title_end - at) + strlen("</title>");
    const char *defaults = " stroke-linecap=\"butt\" stroke-linejoin=\"miter\">", *empty = ">\n</g>\n";
    size_t tag = sl_starts_with(at, "<g fill=") ? strcspn(at, ">") : 0;
    if (tag && sl_starts_with(at + tag, empty))
        return tag + strlen(empty);
    return sl_starts_with(at, defaults) ? strlen(defaults) - 1 : 0;
}

const char *sl_chart_description(const sl_chart *chart) {
    return chart->heading && *chart->heading ? chart->heading : chart->name;
}

// As text, which is a quarter shorter than base64. Within tags, single quotes do for double ones.
void sl_embed_chart(FILE *file, const sl_chart *chart) {
    const char *svg = chart->svg;
    sl_html(file, "<div class=frame><img alt=\"%s\" src=\"data:image/svg+xml,", sl_chart_description(chart));
    for (bool in_tag = false, in_mark = false; *svg;) {
        size_t needless = in_mark || *svg != '\t' ? needless_length(svg) : 1;
        svg += needless;
        if (needless)
            continue;
        in_mark = *svg == '<' ? sl_starts_with(svg, "<desc") : in_mark; // whose tabs divide its fields
        in_tag = *svg == '<' || (in_tag && *svg != '>');
        if (in_tag && *svg == '"')
            fputc('\'', file);
        else if (strchr("\"%#&\t", *svg))
            fprintf(file, "%%%02X", *svg);
        else
            fputc(*svg == '\n' ? ' ' : *svg, file);
        svg++;
    }
    fputs("\"></div>", file);
}

char *sl_read_optional(sl_pool *pool, const char *path, size_t limit, size_t *length, sl_strings *notices) {
    sl_error error;
    char *bytes = sl_read_file(path, limit, length, &error);
    if (!bytes && sl_exists(path))
        sl_strings_add_once(pool, notices, error.text);
    return bytes;
}

// A run may have been shared without its pictures.
static void put_picture(gallery *shown, const sl_view_row *row, const sl_picture_file *picture) {
    const char *path = sl_join(row->view->pool, row->run->results->folder, "/", picture->file);
    const char *caption = sl_or(picture->caption, "");
    size_t length, before = shown->seen->count;
    SL_AUTO char *bytes = sl_read_optional(row->view->pool, path, LARGEST_PICTURE, &length, shown->notices);
    if (!bytes || !sl_starts_with(bytes, "\x89PNG") ||
        sl_map_number(shown->seen,
                      sl_show_hash(sl_hash(sl_hash(0, caption, strlen(caption)), bytes, length)).text) !=
            before)
        return;
    fputs(shown->starts_line ? "<figure class=first>" : "<figure>", shown->file);
    shown->starts_line = false;
    put_png(shown->file, bytes, length, caption);
    sl_html(shown->file, "<figcaption>%s (%s)</figcaption></figure>\n", caption, sl_problem_label(row));
    shown->bytes += length;
}

static const sl_round *round_of(const sl_view_row *row) {
    return sl_first_round(row->cells->result);
}

static void put_pictures_of(gallery *shown, const sl_view *view, size_t problem) {
    SL_FOR_VALUE (row, view->problems.at[problem])
        SL_FOR_EACH (picture, round_of(row)->pictures)
            put_picture(shown, row, picture);
}

// Of the problems with pictures, the most that differ only in their parameters and have equally many.
static sl_rows comparable_rows(const sl_view *view) {
    sl_rows illustrated = {0}, most = {0};
    SL_FOR_VALUE (row, view->rows)
        sl_rows_add(&illustrated, round_of(row)->pictures.count ? row : NULL);
    if (!illustrated.count)
        return most;
    SL_FOR_VALUE (rows, SL_GROUP_BY(illustrated, "size", "input", "@run")) {
        size_t count = round_of(rows.at[0])->pictures.count;
        if (rows.count > 1 && rows.count >= most.count &&
            SL_ALL(row, rows, round_of(*row)->pictures.count == count))
            most = rows;
    }
    sl_rows in_order = {0};
    for (size_t problem = 0; problem < view->problems.count && in_order.count < MOST_SIDE_BY_SIDE; problem++)
        SL_FOR_VALUE (row, most)
            sl_rows_add(&in_order, row->problem == problem ? row : NULL);
    return in_order;
}

// A line for each kind of picture.
static void put_side_by_side(gallery *shown, sl_rows rows) {
    for (size_t kind = 0; rows.count && kind < round_of(rows.at[0])->pictures.count; kind++) {
        shown->starts_line = true;
        SL_FOR_VALUE (row, rows)
            put_picture(shown, row, &round_of(row)->pictures.at[kind]);
    }
    shown->starts_line = rows.count > 0;
}

const char *sl_embedded_pictures(const sl_view *view, sl_strings *notices) {
    SL_LOCAL_POOL(pool);
    sl_text_stream figures;
    gallery shown = {sl_open_text(&figures), notices, sl_pool_map(pool)};
    put_side_by_side(&shown, comparable_rows(view));
    if (view->problems.count)
        put_pictures_of(&shown, view, view->focus);
    for (size_t problem = view->problems.count;
         problem-- > 0 && shown.seen->count < ENOUGH_PICTURES && shown.bytes < ENOUGH_BYTES;)
        put_pictures_of(&shown, view, problem);
    return sl_close_text(view->pool, &figures);
}
