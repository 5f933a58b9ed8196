// speedlab-launcher runs a user's command, and times it:
//
//   speedlab-launcher PARENT INPUT NAME=VALUE... -- PROGRAM ARGUMENT...
//
// Each byte on its standard input, which is a socket, asks for one run, and is answered there by an
// sl_launch. The program reads the file INPUT, and prints on the launcher's own streams. SIGTERM ends the
// run.
#ifndef SL_LAUNCHER_LAUNCHER_H
#define SL_LAUNCHER_LAUNCHER_H

#include <sys/resource.h>

typedef struct {
    int cause;  // errno, if the program could not be started
    int status; // as waitpid gives it
    int strays; // processes that outlived it, and were killed
    double seconds, user_seconds, system_seconds, max_rss_bytes;
    double waited_seconds, turns; // within `seconds`: its main thread waiting for a core, and getting one
    double start;                 // on the monotonic clock
    struct rusage usage;
} sl_launch;

#endif
