// Opens and reads the CPU's counters.
#include "profile/cpu_counters.h"

#include "base/memory.h"
#include "system/files.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>

static const struct {
    const char *key;
    unsigned type, config;
} EVENTS[] = {
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"cache_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {"branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"page_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
};
enum { EVENT_COUNT = SL_LENGTH(EVENTS) };

typedef struct {
    uint64_t count, enabled, running; // the last two in nanoseconds
} reading;

typedef struct {
    int event, descriptor;
    reading before;
} counter;

struct sl_cpu_counters {
    SL_LIST(counter) all;
    int refusals[EVENT_COUNT]; // errno, or 0
    sl_pool pool;
};

static void release(void *counters) {
    sl_cpu_counters *self = counters;
    SL_FOR_EACH (each, self->all)
        close(each->descriptor);
    sl_pool_free(&self->pool);
    free(self);
}

static void add_thread(sl_cpu_counters *self, pid_t thread, bool from_exec) {
    for (int event = 0; event < EVENT_COUNT; event++) {
        struct perf_event_attr wanted = {.type = EVENTS[event].type,
                                         .size = sizeof wanted,
                                         .config = EVENTS[event].config,
                                         .read_format =
                                             PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
                                         .disabled = from_exec,
                                         .enable_on_exec = from_exec,
                                         .inherit = true,
                                         .exclude_kernel = true,
                                         .exclude_hv = true};
        int descriptor = (int)syscall(SYS_perf_event_open, &wanted, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
        if (descriptor >= 0)
            *SL_ADD(&self->pool, &self->all) = (counter){event, descriptor};
        else if (errno != ESRCH) // the thread has ended
            self->refusals[event] = errno;
    }
}

sl_cpu_counters *sl_count_own_threads(sl_pool *pool) {
    sl_cpu_counters *self = sl_pool_own(pool, sl_allocate(1, sizeof *self), release);
    struct rlimit files; // each thread takes several
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    SL_FOR_STRING (thread, sl_names_in(pool, "/proc/self/task"))
        add_thread(self, (pid_t)strtol(thread, NULL, 10), false);
    return self;
}

sl_cpu_counters *sl_count_programs_of(sl_pool *pool, pid_t parent) {
    sl_cpu_counters *self = sl_pool_own(pool, sl_allocate(1, sizeof *self), release);
    add_thread(self, parent, true);
    return self;
}

static reading read_counter(sl_cpu_counters *self, const counter *one) {
    reading now = {0};
    if (read(one->descriptor, &now, sizeof now) != sizeof now)
        self->refusals[one->event] = EIO;
    return now;
}

void sl_restart_counters(sl_cpu_counters *self) {
    SL_FOR_EACH (each, self->all)
        each->before = read_counter(self, each);
}

static const char *advice_on(sl_pool *pool, int refusal) {
    SL_AUTO char *setting = sl_read_if_present("/proc/sys/kernel/perf_event_paranoid");
    long level = setting ? strtol(setting, NULL, 10) : 0;
    bool forbidden = refusal == EACCES || refusal == EPERM;
    if (forbidden && level > 2)
        return sl_pool_format(pool, "kernel.perf_event_paranoid is %ld; an administrator can set it to 2",
                              level);
    if (forbidden)
        return "perf_event_open is forbidden here; in a container, add --cap-add PERFMON";
    if (refusal == ENOENT || refusal == ENODEV || refusal == EOPNOTSUPP || refusal == ENOSYS ||
        refusal == EINVAL)
        return "this machine offers none, like most virtual ones; use a physical one, or have its host pass "
               "on "
               "the PMU";
    return sl_pool_format(pool, "perf_event_open failed (%s); see whether `perf stat` works here",
                          strerror(refusal));
}

static double seconds_in(struct timeval time) {
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

void sl_read_cpu_counters(sl_pool *pool, sl_cpu_counters *self, struct rusage used, double calls,
                          sl_profile *profile) {
    double counts[EVENT_COUNT] = {0}, enabled[EVENT_COUNT] = {0}, running[EVENT_COUNT] = {0};
    SL_FOR_EACH (each, self->all) {
        reading now = read_counter(self, each);
        counts[each->event] += (double)(now.count - each->before.count);
        enabled[each->event] += (double)(now.enabled - each->before.enabled);
        running[each->event] += (double)(now.running - each->before.running);
    }
    sl_values found = {0};
    sl_values_set(pool, &found, "page_faults", sl_number_value((double)(used.ru_minflt + used.ru_majflt)));
    sl_values_set(pool, &found, "context_switches",
                  sl_number_value((double)(used.ru_nvcsw + used.ru_nivcsw)));
    sl_values_set(pool, &found, "user_s", sl_number_value(seconds_in(used.ru_utime)));
    sl_values_set(pool, &found, "system_s", sl_number_value(seconds_in(used.ru_stime)));
    // Where the CPU has too few counters, events take turns, and each count stands for the whole span.
    for (int event = 0; event < EVENT_COUNT; event++)
        if (!self->refusals[event] && running[event] > 0)
            sl_values_set(pool, &found, EVENTS[event].key,
                          sl_number_value(counts[event] * enabled[event] / running[event]));
    SL_FOR_EACH (each, found)
        sl_values_set(pool, &profile->counters, each->name,
                      sl_number_value(sl_rounded(each->value.number / calls, 8)));
    if (self->refusals[0])
        sl_add_text(pool, &profile->notices, "no CPU counters of cycles, instructions or misses, as %s",
                    advice_on(pool, self->refusals[0]));
}
