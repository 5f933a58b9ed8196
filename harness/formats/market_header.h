// The banner and the size line of a Matrix Market file.
#ifndef SL_FORMATS_MARKET_HEADER_H
#define SL_FORMATS_MARKET_HEADER_H

#include "formats/market_lines.h"

typedef struct {
    bool array, pattern, integer;
    int mirror; // what an entry is multiplied by across the diagonal: 1, -1, or 0 in a general matrix
    int64_t rows, columns;
    int64_t count; // the lines of entries that should follow
} sl_market_header;

bool sl_market_read_header(sl_market_lines *lines, sl_market_header *header);

#endif
