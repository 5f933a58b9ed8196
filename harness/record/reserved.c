// Looks names up in the list of those that speedlab 1.0 has.
#include "record/reserved.h"

#include "base/text.h"
#include "system/files.h"
#include "system/progress.h"

enum { ALIASES, VARIANTS, PARAMS_AND_OUTCOMES };

// The file is read once, since every column of every plan asks.
static sl_strings all_lines(void) {
    static sl_pool lasting;
    static const char *path;
    static sl_strings lines;
    if (path)
        return lines;
    path = sl_pool_keep(&lasting, sl_own_path("share/speedlab/reserved-names.txt"));
    const char *text = sl_pool_keep(&lasting, sl_read_if_present(path));
    if (!text)
        sl_warning("%s is missing; build or install speedlab again", path);
    lines = sl_split_at(&lasting, text, "\n");
    return lines;
}

// The lists on the algorithm's line; none if it has no line.
static sl_strings lists_of(sl_pool *pool, const char *algorithm) {
    SL_FOR_STRING (line, all_lines()) {
        sl_strings lists = sl_split_words(pool, line);
        if (*line != '#' && lists.count > VARIANTS && sl_in_list(algorithm, lists.at[ALIASES]))
            return lists;
    }
    return (sl_strings){0};
}

bool sl_is_reserved_name(const char *algorithm, const char *variant) {
    SL_LOCAL_POOL(pool);
    sl_strings lists = lists_of(pool, algorithm);
    return lists.count && (!variant || sl_in_list(variant, lists.at[VARIANTS]));
}

bool sl_is_later_name(const char *algorithm, const char *name) {
    SL_LOCAL_POOL(pool);
    sl_strings lists = lists_of(pool, algorithm);
    return lists.count &&
           (lists.count <= PARAMS_AND_OUTCOMES || !sl_in_list(name, lists.at[PARAMS_AND_OUTCOMES]));
}
