// Puts faults into sentences.
#include "diagnosis/diagnosis.h"

#include <ctype.h>

void sl_add_fault(sl_faults *found, bool matters, const char *cause, const char *advice, const char *format,
                  ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *clause = sl_pool_keep(found->pool, sl_format_from(format, arguments));
    va_end(arguments);
    if (matters)
        *SL_ADD(found->pool, &found->faults) =
            (sl_diagnosis){cause, sl_join(found->pool, clause, "; ", advice)};
    else if (!found->aside)
        found->aside = sl_join(found->pool, clause, ", but ", "that costs little here");
}

static const char *sentence(sl_pool *pool, const char *lead, const char *clause) {
    char *text = clause ? sl_pool_format(pool, "%s%s.", sl_or(lead, ""), clause) : NULL;
    if (text)
        *text = (char)toupper((unsigned char)*text);
    return text;
}

sl_diagnosis sl_conclude(const sl_faults *found, const char *lead, sl_diagnosis otherwise) {
    sl_pool *pool = found->pool;
    sl_diagnosis first = found->faults.count ? found->faults.at[0] : otherwise;
    const char *second = found->faults.count > 1 ? sentence(pool, "Also, ", found->faults.at[1].text) : NULL;
    if (!found->faults.count)
        second = sentence(pool, NULL, found->aside);
    const char *text = sl_join(pool, sentence(pool, lead, first.text), " ", second);
    return (sl_diagnosis){first.cause, *text ? text : NULL};
}

sl_word sl_percent(double share) {
    return sl_word_of("%g%%", share < 0.01 ? sl_rounded(100 * share, 1) : round(100 * share));
}

sl_word sl_roughly(double number) {
    if (number >= 1e9)
        return sl_word_of("%g billion", sl_rounded(number / 1e9, 2));
    if (number >= 1e6)
        return sl_word_of("%g million", sl_rounded(number / 1e6, 2));
    return sl_word_of("%g", number >= 100 ? round(number) : sl_rounded(number, 2));
}
