// The clocks of a sample: what a back end reads, the record stores, and the CSV files show.
#ifndef SL_BASE_CLOCKS_H
#define SL_BASE_CLOCKS_H

#include <stddef.h>

// In seconds; NaN where a clock does not apply.
typedef struct {
    double compute, total, setup, upload, download;
    double communication; // the part of `compute` that ranks spent talking
    double waited;        // no clock, but the share of the sample that a thread went without a core
} sl_sample;

typedef struct {
    const char *name;                  // in the record
    const char *column;                // in the CSV files
    const char *lo_column, *hi_column; // of its interval; NULL if results.csv shows none
    size_t offset;                     // in a sample
} sl_clock;

enum { SL_CLOCKS = offsetof(sl_sample, waited) / sizeof(double) };
extern const sl_clock sl_clocks[SL_CLOCKS]; // "compute" comes first

static inline double sl_reading(const sl_sample *sample, const sl_clock *clock) {
    return *(const double *)((const char *)sample + clock->offset);
}

#endif
