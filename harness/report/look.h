// The keys of a spec that change only how its report looks.
#ifndef SL_REPORT_LOOK_H
#define SL_REPORT_LOOK_H

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

typedef struct {
    double width, font_size; // of a chart, in points
    sl_word font;
} sl_look;

// Checks `font`, `width` and `labels`. The look has its defaults where this fails.
bool sl_read_look(const cJSON *spec, sl_look *look, sl_error *error);

#endif
