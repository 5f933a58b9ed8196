// How the driver and a worker talk: a line of JSON asks, and a line of JSON answers.
//
// The worker takes over its standard input and output for this, because mpirun carries those two between
// hosts, and sends whatever kernels print to standard error. The mark tells its lines from mpirun's own.
//
// A reply that is an sl_refusal says why there is no other. Before the reply come beats, such as
// {"beat": "call"}.
#ifndef SL_MODEL_PROTOCOL_H
#define SL_MODEL_PROTOCOL_H

#include "model/plan.h"
#include "model/round.h"

#define SL_LINE_MARK "@speedlab "

// The exit status of a worker that cannot go on, and whose last line on standard error says why.
enum { SL_WORKER_GAVE_CAUSE = 86 };

// Is set for the workers of a profile, which must load a tracer before anything else.
#define SL_PROFILING_VARIABLE "SPEEDLAB_PROFILING"

// Beats come no oftener than this, so that the driver sleeps while short calls are timed.
#define SL_BEAT_SECONDS 0.1

typedef enum {
    SL_CALL_BEAT,   // restarts the driver's time-out
    SL_PAUSE_BEAT,  // suspends it
    SL_STRICT_BEAT, // does so too, and says that a failure from here on may be one that `lenient` avoids
} sl_beat;
extern const char *const sl_beat_names[];

// The comment on each names its reply.
typedef enum {
    SL_QUIT,
    SL_LIST_ALGORITHMS,  // sl_name_list
    SL_DESCRIBE,         // sl_algorithm_info
    SL_INSPECT,          // sl_inspection, of the last of the modules
    SL_PROBE,            // sl_probe
    SL_MEASURE_CEILINGS, // sl_ceilings
    SL_PLAN_CASE,        // sl_case, with its defaults settled and its `plan`
    SL_RUN_ROUND,        // sl_round
} sl_operation;

typedef struct {
    bool f32, f64, tensor;
    bool slow; // those that take a good part of a second to measure
} sl_wanted_ceilings;

typedef struct {
    sl_operation op;
    const char *algorithm; // to describe or inspect
    sl_modules modules;    // the user's, to load first

    sl_case subject; // to plan or run
    int ranks_on_first_host;
    int round;            // from 1
    bool untimed, once;   // only the answer matters: two checked calls, or else one
    bool lenient;         // the inputs never change, and no call is watched
    bool trace;           // send the variant's curve
    bool profile;         // make the calls of a profile, in place of timed ones
    bool counters;        // and take the GPU's counters among them
    const char *scratch;  // a folder for costly reference answers
    const char *pictures; // the start of a path for the algorithm's pictures
    const char *output;   // a file to save the result in

    sl_wanted_ceilings wanted;
    int threads; // for the ceilings
    const char *device;

    sl_memory_layout memory; // of the driver's host; sl_worker_ask fills it in
} sl_request;

typedef struct {
    sl_strings names;
} sl_name_list;

typedef struct {
    const char *algorithm; // that the module defines, or NULL
    sl_variants variants;
    // Of a Python file: the user's other files that it imports, and what this machine lacks to run it.
    sl_strings imports;
    const char *lack;
} sl_inspection;

typedef struct {
    const char *problem;
    int exit;
} sl_refusal;

extern const sl_schema sl_request_schema, sl_names_schema, sl_contents_schema, sl_refusal_schema;

sl_request sl_request_to(sl_operation op); // with nothing else given

#endif
