// A log of what happened when, which any thread of any process that has mapped it may add to, without a lock.
// Tracers are loaded into users' programs, so this folder uses nothing of speedlab's.
#ifndef SL_TRACERS_LOG_H
#define SL_TRACERS_LOG_H

#include "tracers/gpu_counters.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// A chart paints later kinds over earlier ones.
typedef enum {
    SL_RUNNING_EVENT, // a thread had a core, or was ready for one
    SL_HOOK_EVENT,    // a variant's set-up or preparation
    SL_CALL_EVENT,    // its `run`
    SL_DRIVER_EVENT,  // a call into CUDA
    SL_REGION_EVENT,  // a thread's part in a parallel region
    SL_WAIT_EVENT,    // at a barrier or for a lock, within one
    SL_MESSAGE_EVENT, // a call into MPI, or the scatter or the gather
    // These take place on a device, and their `lane` is a stream.
    SL_FILL_EVENT, // a fill, or a copy within the device
    SL_UPLOAD_EVENT,
    SL_DOWNLOAD_EVENT,
    SL_KERNEL_EVENT,
    SL_EVENT_KINDS
} sl_event_kind;

enum { SL_EVENT_NAME_BYTES = 104, SL_MOST_EVENTS = 1 << 19, SL_MOST_COUNTED = 256 };

typedef struct {
    sl_event_kind kind;
    int process, lane; // the system's numbers; 0 for the process, or for a thread, stands for the caller's
    unsigned order;    // of a kernel: rises with each launch
    double start, end; // in seconds, as sl_log_now gives them
    double bytes;      // that it copied, or a kernel's shared memory
    double blocks;
    int threads, registers; // in each block, and of each thread
    char name[SL_EVENT_NAME_BYTES];
} sl_event;

typedef struct {
    char kernel[SL_EVENT_NAME_BYTES];
    double values[SL_GPU_COUNTERS]; // NaN for those that the card lacks
} sl_counted_launch;

typedef struct {
    bool counts_launches;                      // the CUDA tracer is to take counters in place of times
    char notice[400];                          // why a tracer could not do all that it should have
    _Atomic size_t event_count, counted_count; // which go on rising when the lists are full
    sl_counted_launch counted[SL_MOST_COUNTED];
    sl_event events[SL_MOST_EVENTS];
} sl_event_log;

// Names the log's file to a user's program.
#define SL_LOG_VARIABLE "SPEEDLAB_EVENT_LOG"

static inline double sl_log_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// The C library has gettid only from 2.30 on.
static inline int sl_thread_id(void) {
    return (int)syscall(SYS_gettid);
}

static inline void sl_log_event(sl_event_log *log, sl_event event, const char *name) {
    size_t place = log->event_count++;
    if (place >= SL_MOST_EVENTS)
        return;
    event.process = event.process ? event.process : getpid();
    event.lane = event.lane || event.kind >= SL_FILL_EVENT ? event.lane : sl_thread_id();
    snprintf(event.name, sizeof event.name, "%s", name);
    log->events[place] = event;
}

// Something that this thread has been doing until now. Takes NULL for the log.
static inline void sl_log_since(sl_event_log *log, double start, sl_event_kind kind, const char *name) {
    if (log)
        sl_log_event(log, (sl_event){kind, .start = start, .end = sl_log_now()}, name);
}

// Reads no clock unless there is a log.
static inline double sl_log_start(const sl_event_log *log) {
    return log ? sl_log_now() : 0;
}

static inline size_t sl_events_in(const sl_event_log *log) {
    return log->event_count < SL_MOST_EVENTS ? log->event_count : SL_MOST_EVENTS;
}

// The one that the environment names, or NULL.
static inline sl_event_log *sl_inherited_log(void) {
    const char *path = getenv(SL_LOG_VARIABLE);
    int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return NULL;
    bool fits = lseek(file, 0, SEEK_END) == sizeof(sl_event_log);
    void *log =
        fits ? mmap(NULL, sizeof(sl_event_log), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return log == MAP_FAILED ? NULL : log;
}

#endif
