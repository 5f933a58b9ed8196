// Each thread's part in OpenMP's parallel regions, and its waits within them, by standing in for the
// functions of libgomp that GCC's code calls. Only a profile's own pass loads this.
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

// A region's code has no name that the loader knows, so regions are numbered as they first run.
static int number_of(body *code) {
    int place = 0;
    for (body *none = NULL; place < MOST_REGIONS; place++, none = NULL)
        if (atomic_compare_exchange_strong(&known[place], &none, code) || none == code)
            break;
    return place + 1;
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
    snprintf(made.name, sizeof made.name, "parallel region %d", events ? number_of(code) : 0);
    return made;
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

// The address that a call returns to may lie outside its caller's library, after a tail call.
#define WAIT(name, what)                                                                                     \
    SL_EXPORTED void name(void);                                                                             \
    void name(void) {                                                                                        \
        void (*wait)(void) = ORIGINAL(name, running ? running : __builtin_return_address(0));                \
        double start = sl_log_now();                                                                         \
        wait();                                                                                              \
        sl_log_since(running ? events : NULL, start, SL_WAIT_EVENT, what);                                   \
    }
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
WAIT(GOMP_barrier, "barrier")
WAIT(GOMP_loop_end, "barrier")
WAIT(GOMP_sections_end, "barrier")
WAIT(GOMP_critical_start, "critical section")
// clang-format on
