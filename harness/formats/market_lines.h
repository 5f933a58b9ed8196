// The lines, words and numbers of a Matrix Market file.
#ifndef SL_FORMATS_MARKET_LINES_H
#define SL_FORMATS_MARKET_LINES_H

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>

// The format itself allows lines of 1024 characters, and no line of it has more than five words.
enum { SL_MARKET_LONGEST_LINE = 1 << 16, SL_MARKET_MOST_WORDS = 6 };

typedef struct {
    FILE *file;
    sl_error *error;
    int64_t number; // of the line in hand, from 1
    int word_count; // it may be more than `words` holds
    const char *words[SL_MARKET_MOST_WORDS];
    char text[SL_MARKET_LONGEST_LINE + 1];
} sl_market_lines;

// Moves to the next line that has words. Where `comments` is set, they count as words too. Returns false at
// the end of the file, and after a fault, which sets the error's status.
bool sl_market_next_line(sl_market_lines *lines, bool comments);

// Sets the error to "line N: ..." and returns false.
bool sl_market_refuse(const sl_market_lines *lines, const char *format, ...) SL_PRINTF(2);

// The start of a word, fit to be quoted in a message.
sl_word sl_market_show(const char *word);

// Reads a word of the line as a finite number, in C's or Fortran's notation.
bool sl_market_number(const sl_market_lines *lines, int word, double *value);

#endif
