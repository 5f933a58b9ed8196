// Each thread's part in OpenMP's parallel regions, and its waits and tasks within them, by standing in for
// the functions of libgomp that GCC's code calls. Only a profile's own pass loads this.
#include "tracers/tracers.h"

#include <dlfcn.h>
#include <stdatomic.h>

typedef void body(void *data);

enum { MOST_REGIONS = 256 };

static sl_event_log *_Atomic events;
static body *_Atomic known[MOST_REGIONS];

void sl_trace_openmp(sl_event_log *log) {
    for (int i = 0; i < MOST_REGIONS; i++)
        known[i] = NULL;
    events = log;
}

__attribute__((constructor)) static void inherit_log(void) {
    events = sl_inherited_log();
}

static void *symbol_seen_from(const void *address, const char *name) {
    Dl_info place;
    void *library = dladdr(address, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return library ? dlsym(library, name) : NULL;
}

// The function of the runtime that the caller's other calls reach. A process may have several, each loaded
// privately by a library, so the answer is kept only for the place that asked last.
typedef struct {
    const void *caller;
    void *function;
} original;

static void *find(original *last, const void *caller, const char *name) {
    static void *_Atomic shared_runtime;
    if (last->function && (last->caller == caller || !last->caller))
        return last->function;
    shared_runtime = shared_runtime ? shared_runtime : dlsym(RTLD_DEFAULT, "omp_get_thread_num");
    void *runtime = shared_runtime ? shared_runtime : symbol_seen_from(caller, "omp_get_thread_num");
    *last = (original){shared_runtime ? NULL : caller, runtime ? symbol_seen_from(runtime, name) : NULL};
    if (!last->function) {
        fprintf(stderr, "speedlab's tracer cannot find OpenMP's %s\n", name);
        abort();
    }
    return last->function;
}

#define ORIGINAL(name, caller)                                                                               \
    __extension__({                                                                                          \
        static _Thread_local original last;                                                                  \
        (__typeof__(name) *)find(&last, caller, #name);                                                      \
    })

// Code has no name that the loader knows, so it gets the next free place when it first runs; `count` if there
// is none.
static int place_of(body *code, body *_Atomic *places, int count) {
    int place = 0;
    for (body *none = NULL; place < count; place++, none = NULL)
        if ((!places[place] && atomic_compare_exchange_strong(&places[place], &none, code)) ||
            places[place] == code)
            break;
    return place;
}

typedef struct {
    body *code;
    void *data;
    char name[32];
} region;

static _Thread_local const void *running; // the code of the region that this thread is in

static void run_region(void *context) {
    const region *self = context;
    const void *outer = running;
    running = self->code;
    double start = sl_log_now();
    self->code(self->data);
    sl_log_since(outer ? NULL : events, start, SL_REGION_EVENT, self->name);
    running = outer;
}

static region region_for(body *code, void *data) {
    region made = {code, data};
    snprintf(made.name, sizeof made.name, "parallel region %d",
             events ? 1 + place_of(code, known, MOST_REGIONS) : 0);
    return made;
}

static _Thread_local struct {
    const char *what; // NULL unless this thread is waiting
    double since;
} waiting;

static void begin_wait(const char *what) {
    waiting.what = running ? what : NULL;
    waiting.since = sl_log_now();
}

static void end_wait(void) {
    sl_log_since(waiting.what ? events : NULL, waiting.since, SL_WAIT_EVENT, waiting.what);
    waiting.what = NULL;
}

// Threads take up tasks while they wait at a barrier, also at the one that follows their part of the region.
static void run_task(body *code, void *data) {
    const char *interrupted = waiting.what;
    if (!running) {
        run_region(&(region){code, data, "tasks"});
    } else if (interrupted) {
        end_wait();
        code(data);
        begin_wait(interrupted);
    } else {
        code(data);
    }
}

// The runtime copies a task's data and writes into it, so the data cannot carry the task's code as a region's
// does. Each task in the source gets a function of its own instead, as long as they last.
#define EIGHT(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define EACH_OCTAL_PLACE(each) EIGHT(each, 00) EIGHT(each, 01) EIGHT(each, 02) EIGHT(each, 03)
#define DEFINE_TASK(place)                                                                                   \
    static void task_##place(void *data) {                                                                   \
        run_task(task_codes[place], data);                                                                   \
    }
#define NAME_TASK(place) task_##place,
enum { MOST_TASKS = 32 };
static body *_Atomic task_codes[MOST_TASKS];
EACH_OCTAL_PLACE(DEFINE_TASK)

static body *traced_task(body *code) {
    static body *const tasks[MOST_TASKS] = {EACH_OCTAL_PLACE(NAME_TASK)};
    int place = events ? place_of(code, task_codes, MOST_TASKS) : MOST_TASKS;
    return place < MOST_TASKS ? tasks[place] : code;
}

// NOLINTBEGIN(bugprone-macro-parentheses): these take lists of parameters and of arguments
#define LIST(...) __VA_ARGS__
#define REGION(name, parameters, arguments)                                                                  \
    SL_EXPORTED void name(body *code, void *data, unsigned threads, LIST parameters);                        \
    void name(body *code, void *data, unsigned threads, LIST parameters) {                                   \
        region self = region_for(code, data);                                                                \
        ORIGINAL(name, code)(run_region, &self, threads, LIST arguments);                                    \
    }
#define LOOP(name)                                                                                           \
    REGION(name, (long first, long end, long step, long chunk, unsigned flags),                              \
           (first, end, step, chunk, flags))
#define RUNTIME_LOOP(name)                                                                                   \
    REGION(name, (long first, long end, long step, unsigned flags), (first, end, step, flags))

#define TASK(name, parameters, arguments)                                                                    \
    SL_EXPORTED void name(body *code, void *data, void *copy, long size, long align, LIST parameters);       \
    void name(body *code, void *data, void *copy, long size, long align, LIST parameters) {                  \
        ORIGINAL(name, code)(traced_task(code), data, copy, size, align, LIST arguments);                    \
    }
#define TASK_LOOP(name, type)                                                                                \
    TASK(name, (unsigned flags, unsigned long tasks, int priority, type first, type end, type step),         \
         (flags, tasks, priority, first, end, step))

// The address that a call returns to may lie outside its caller's library, after a tail call.
#define WAIT(name, what, parameters, arguments)                                                              \
    SL_EXPORTED void name parameters;                                                                        \
    void name parameters {                                                                                   \
        __typeof__(name) *wait = ORIGINAL(name, running ? running : __builtin_return_address(0));            \
        begin_wait(what);                                                                                    \
        wait arguments;                                                                                      \
        end_wait();                                                                                          \
    }
#define BARRIER(name) WAIT(name, "barrier", (void), ())
#define LOCK(name) WAIT(name, "critical section", (void *lock), (lock))
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
REGION(GOMP_parallel, (unsigned flags), (flags))
REGION(GOMP_parallel_sections, (unsigned count, unsigned flags), (count, flags))
LOOP(GOMP_parallel_loop_static)
LOOP(GOMP_parallel_loop_dynamic)
LOOP(GOMP_parallel_loop_guided)
LOOP(GOMP_parallel_loop_nonmonotonic_dynamic)
LOOP(GOMP_parallel_loop_nonmonotonic_guided)
RUNTIME_LOOP(GOMP_parallel_loop_runtime)
RUNTIME_LOOP(GOMP_parallel_loop_nonmonotonic_runtime)
RUNTIME_LOOP(GOMP_parallel_loop_maybe_nonmonotonic_runtime)
TASK(GOMP_task, (bool deferred, unsigned flags, void **depend, int priority, void *detach),
     (deferred, flags, depend, priority, detach))
TASK_LOOP(GOMP_taskloop, long)
TASK_LOOP(GOMP_taskloop_ull, unsigned long long)
BARRIER(GOMP_barrier)
BARRIER(GOMP_loop_end)
BARRIER(GOMP_sections_end)
WAIT(GOMP_critical_start, "critical section", (void), ())
LOCK(GOMP_critical_name_start)
LOCK(omp_set_lock)
LOCK(omp_set_nest_lock)
// clang-format on
