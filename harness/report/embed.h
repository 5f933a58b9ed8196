// Charts and pictures within a page, so that it needs no other file.
#ifndef SL_REPORT_EMBED_H
#define SL_REPORT_EMBED_H

#include "report/view.h"

#include <stdio.h>

// As an image, in which a browser runs no script.
void sl_embed_svg(FILE *file, const char *svg, const char *description);
// The section of the algorithm's own pictures, if it drew any.
void sl_embed_pictures(FILE *file, const sl_view *view);

#endif
