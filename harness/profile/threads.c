// Samples the states of threads. proc(5) has the formats.
#include "profile/threads.h"

#include "base/map.h"
#include "base/memory.h"
#include "system/files.h"

#include <pthread.h>
#include <string.h>

// Looks come further apart as time passes, and where they take long.
static const double SHORTEST_PAUSE = 250e-6, PAUSE_PER_SECOND = 1e-3, PAUSE_PER_LOOK = 3,
                    LONGEST_PAUSE = 0.05;

typedef struct {
    sl_event running; // has a start while the thread runs
    bool seen;        // running, in this look
    bool named;       // its process, if this is the main thread
} thread;

struct sl_thread_watch {
    sl_event_log *log;
    pid_t parent;
    pthread_t watcher;
    bool has_started;
    _Atomic bool stops;
    double now; // halfway between this look and the last
    sl_pool pool;
    sl_map *numbers;
    SL_LIST(thread) threads;
    sl_values processes;
};

// Returns whether it saw any variables. A program that is just starting has its name before it has those.
static bool name_process(sl_thread_watch *self, pid_t process, const char *command) {
    static const char RANK[] = "OMPI_COMM_WORLD_RANK=";
    sl_word name = sl_word_of("%s %d", command, process);
    SL_AUTO char *variable = NULL;
    size_t room = 0;
    FILE *file = fopen(sl_word_of("/proc/%d/environ", process).text, "re");
    bool has_variables = false;
    for (; file && getdelim(&variable, &room, '\0', file) > 0; has_variables = true)
        if (sl_starts_with(variable, RANK))
            name = sl_word_of("rank %ld", strtol(variable + strlen(RANK), NULL, 10));
    if (file)
        fclose(file);
    sl_values_set(&self->pool, &self->processes, sl_word_of("%d", process).text, sl_text_value(name.text));
    return has_variables;
}

static void end_span(sl_thread_watch *self, thread *one) {
    one->running.end = self->now;
    if (one->running.start)
        sl_log_event(self->log, one->running, one->running.name);
    one->running.start = 0;
}

static void look_at_thread(sl_thread_watch *self, pid_t process, pid_t id) {
    SL_AUTO char *status = sl_read_if_present(sl_word_of("/proc/%d/task/%d/stat", process, id).text);
    char *name = status ? strchr(status, '(') : NULL, *after = name ? strrchr(name++, ')') : NULL;
    if (!after || !sl_starts_with(after, ") R") || id == sl_thread_id())
        return;
    *after = '\0';
    size_t number = sl_map_number(self->numbers, sl_word_of("%d", id).text);
    thread *one =
        number < self->threads.count ? &self->threads.at[number] : SL_ADD(&self->pool, &self->threads);
    if (!sl_same(one->running.name, name)) { // it is new, or has become another program
        end_span(self, one);
        one->running = (sl_event){SL_RUNNING_EVENT, process, id};
        snprintf(one->running.name, sizeof one->running.name, "%s", name);
        one->named = false;
    }
    if (id == process && self->parent && !one->named)
        one->named = name_process(self, process, name);
    one->running.start = one->running.start ? one->running.start : self->now;
    one->seen = true;
}

static void look_at_process(sl_thread_watch *self, pid_t process) {
    SL_LOCAL_POOL(pool);
    SL_FOR_STRING (number, sl_names_in(pool, sl_word_of("/proc/%d/task", process).text)) {
        pid_t id = (pid_t)strtol(number, NULL, 10);
        if (process != self->parent)
            look_at_thread(self, process, id);
        SL_AUTO char *children =
            self->parent ? sl_read_if_present(sl_word_of("/proc/%d/task/%d/children", process, id).text)
                         : NULL;
        SL_FOR_STRING (child, sl_split_words(pool, children))
            look_at_process(self, (pid_t)strtol(child, NULL, 10));
    }
}

static void *watch(void *context) {
    sl_thread_watch *self = context;
    double began = sl_log_now(), last = began;
    for (bool ends = false; !ends;) {
        ends = self->stops;
        double start = sl_log_now();
        self->now = (last + start) / 2;
        last = start;
        if (!ends)
            look_at_process(self, self->parent ? self->parent : getpid());
        SL_FOR_EACH (each, self->threads) {
            if (!each->seen)
                end_span(self, each);
            each->seen = false;
        }
        double pause = fmax(PAUSE_PER_SECOND * (start - began), PAUSE_PER_LOOK * (sl_log_now() - start));
        usleep(ends ? 0 : (useconds_t)(1e6 * fmin(fmax(pause, SHORTEST_PAUSE), LONGEST_PAUSE)));
    }
    return NULL;
}

sl_thread_watch *sl_watch_threads(sl_event_log *log, pid_t parent) {
    sl_thread_watch *self = sl_allocate(1, sizeof *self);
    *self = (sl_thread_watch){log, parent};
    self->numbers = sl_pool_map(&self->pool);
    self->has_started = pthread_create(&self->watcher, NULL, watch, self) == 0;
    return self;
}

sl_values sl_stop_watching(sl_pool *pool, sl_thread_watch *self) {
    self->stops = true;
    if (self->has_started)
        pthread_join(self->watcher, NULL);
    sl_values names = {0};
    SL_FOR_EACH (process, self->processes)
        sl_values_set(pool, &names, process->name, process->value);
    sl_pool_free(&self->pool);
    free(self);
    return names;
}
