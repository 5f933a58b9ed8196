// Runs a user's command under speedlab-launcher, as often as asked, and keeps what it prints.
#ifndef SL_PROGRAMS_EXECUTION_H
#define SL_PROGRAMS_EXECUTION_H

#include "launcher/launcher.h"
#include "model/round.h"

typedef struct {
    sl_strings words, env; // NAME=VALUE
    const char *folder;
    const char *input; // its standard input; NULL for none
    double timeout;
} sl_invocation;

// Of a longer stream, only its start and its end are kept. Any NUL in it becomes a space.
enum { SL_MOST_OUTPUT = 32 << 20 };

typedef struct {
    sl_launch launch;
    sl_status status;            // ok, failed or timed out
    const char *fault;           // what happened, unless it is ok: "exited with status 3"
    const char *output, *errors; // they hold until the next run
    bool is_cut;                 // the middle of `output` is missing
} sl_execution;

// It lasts as long as the pool, and leaves no process behind.
typedef struct sl_launcher sl_launcher;
sl_launcher *sl_launcher_new(sl_pool *pool, sl_invocation invocation);
sl_launcher *sl_launcher_with(sl_pool *pool, const sl_launcher *like, sl_strings more_env);
// The number of the process that starts each run; -1 if it cannot be started.
pid_t sl_launcher_process(sl_launcher *self);
// An interrupt ends the run as a failure.
sl_execution sl_launcher_run(sl_launcher *self);

// Without the bytes that could upset a terminal or a file of UTF-8.
const char *sl_printable(sl_pool *pool, const char *text, size_t length);
// "; its output ends: ...", or "" if there is none.
const char *sl_quote_output(sl_pool *pool, const sl_execution *execution);

#endif
