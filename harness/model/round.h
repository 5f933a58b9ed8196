// What one round of one case gave: a worker's answer, and a line of cases.jsonl.
#ifndef SL_MODEL_ROUND_H
#define SL_MODEL_ROUND_H

#include "base/schema.h"
#include "base/strings.h"
#include "base/value.h"
#include "model/profile.h"

typedef enum { SL_OK, SL_WRONG, SL_FAILED, SL_TIMED_OUT, SL_SKIPPED } sl_status;
const char *sl_status_name(sl_status status);
bool sl_is_fault(sl_status status); // wrong, failed or timed out

typedef SL_LIST(double) sl_numbers;

typedef struct {
    const char *field; // of the metric's column
    sl_numbers values;
} sl_samples;

typedef struct {
    const char *file, *caption; // the file is relative to the run's folder
} sl_picture_file;

enum { SL_MOST_ROUNDS = 1000 };

typedef struct {
    const char *case_id;
    int number, planned; // from 1; how many rounds the case is to have
    sl_status status;
    const char *reason;
    bool bad_input; // the user's file is the cause
    char *log;      // all that a program printed, if the round is a fault. Not stored, and gone by the next

    SL_LIST(sl_samples) samples;
    // The fields of the columns from SL_FROM_ROUNDS, and "flops", "least_flops", "bytes", "traffic", "watts",
    // "waited", "device", "salt", "lenient" and "suspect". A name with a dot, such as "launch.grid", is
    // stored within an object.
    sl_values values;
    sl_values outcomes, facts;
    sl_values hosts; // how many ranks ran on each
    sl_strings warnings;
    SL_LIST(sl_numbers) trace; // pairs of an iteration and a value
    SL_LIST(sl_picture_file) pictures;
    const sl_profile *profile; // makes it no round of times, but what a profile's own pass gave
} sl_round;

extern const sl_schema sl_round_schema;

sl_round sl_round_of(sl_status status, const char *reason);            // with nothing measured
sl_numbers sl_round_samples(const sl_round *round, const char *field); // empty if it has none
void sl_round_add_sample(sl_pool *pool, sl_round *round, const char *field, double value);

#endif
