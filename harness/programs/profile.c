// A program's profile: a run under the CPU's counters, one under the tracers and, if that launched kernels,
// one for the GPU's counters.
#include "programs/trial.h"

#include "base/memory.h"
#include "profile/cpu_counters.h"
#include "profile/events.h"
#include "profile/threads.h"
#include "system/files.h"
#include "system/interrupt.h"

#include <string.h>

static bool count_on_cpu(sl_trial *trial, sl_profile *profile) {
    SL_LOCAL_POOL(pool);
    sl_cpu_counters *counters = sl_count_programs_of(pool, sl_launcher_process(trial->program));
    if (!sl_trial_run(trial))
        return false;
    sl_read_cpu_counters(trial->state->plan->pool, counters, trial->last.launch.usage, 1, profile);
    return true;
}

static void close_file(void *file) {
    fclose(file);
}

// The loader would split a path at a space or a colon, so such a one is given through /proc.
static const char *tracer_path(sl_pool *pool, const char *name) {
    const char *path =
        sl_pool_keep(pool, sl_own_path(sl_word_of("lib/speedlab/libspeedlab-trace-%s.so", name).text));
    if (!sl_exists(path) || !strpbrk(path, " :"))
        return sl_exists(path) ? path : NULL;
    FILE *file = fopen(path, "re");
    return file
               ? sl_pool_format(pool, "/proc/%d/fd/%d", getpid(), fileno(sl_pool_own(pool, file, close_file)))
               : NULL;
}

static const char *extended(const sl_trial *trial, const char *name, const char *more) {
    const char *value = getenv(name), *start = sl_pool_format(trial->pool, "%s=", name);
    SL_FOR_STRING (variable, trial->env)
        value = sl_starts_with(variable, start) ? variable + strlen(start) : value;
    return sl_pool_format(trial->pool, "%s%s", start, sl_join(trial->pool, value, ":", more));
}

static sl_strings tracers_variables(const sl_trial *trial, const char *log_path) {
    sl_pool *pool = trial->pool;
    sl_strings variables = {0};
    const char *cuda = tracer_path(pool, "cuda");
    SL_APPEND(pool, &variables, sl_join(pool, SL_LOG_VARIABLE, "=", log_path),
              extended(trial, "LD_PRELOAD", tracer_path(pool, "openmp")),
              extended(trial, "ASAN_OPTIONS", "verify_asan_link_order=0"), // it would refuse any preloading
              cuda ? sl_join(pool, "CUDA_INJECTION64_PATH", "=", cuda) : NULL);
    return variables;
}

static bool trace(sl_trial *trial, sl_event_log *log, sl_profile *profile) {
    sl_pool *pool = trial->state->plan->pool;
    pid_t launcher = sl_launcher_process(trial->program);
    sl_clear_log(log);
    sl_thread_watch *watch = launcher > 0 ? sl_watch_threads(log, launcher) : NULL;
    bool ran = sl_trial_run(trial);
    sl_values processes = watch ? sl_stop_watching(trial->pool, watch) : (sl_values){0};
    if (!ran)
        return false;
    sl_launch launch = trial->last.launch;
    sl_read_timeline(pool, log, processes, profile);
    sl_trim_timeline(profile, launch.start, launch.start + launch.seconds);
    profile->kernels = sl_read_kernels(pool, log);
    sl_take_notice(pool, log, profile);
    return true;
}

static void note_failure(const sl_trial *trial, const char *lost, sl_profile *profile) {
    sl_add_text(trial->state->plan->pool, &profile->notices, "%s has no %s, as under the tracers %s",
                sl_case_label(trial->pool, trial->subject), lost, trial->reason);
}

static void count_on_gpu(sl_trial *trial, sl_event_log *log, sl_profile *profile) {
    sl_pool *pool = trial->state->plan->pool;
    if (sl_axis_number(trial->subject, "ranks", 1) > 1) {
        sl_add_text(pool, &profile->notices, "ranks cannot share a GPU's counters; for those, set ranks=1");
        return;
    }
    sl_clear_log(log);
    log->counts_launches = true;
    if (!sl_trial_run(trial))
        note_failure(trial, "GPU counters", profile);
    sl_read_gpu_counters(pool, log, profile);
    sl_take_notice(pool, log, profile);
}

const sl_profile *sl_trial_profile(sl_trial *trial) {
    sl_pool *pool = trial->state->plan->pool;
    sl_profile *profile = sl_pool_array(pool, 1, sizeof *profile), notes = {0};
    if (!count_on_cpu(trial, profile))
        return NULL;
    const char *log_path;
    sl_event_log *log = sl_new_log(trial->pool, &log_path, &notes);
    sl_strings_merge(pool, &profile->notices, notes.notices);
    if (!log)
        return profile;
    sl_launcher *plain = trial->program;
    trial->program = sl_launcher_with(trial->pool, plain, tracers_variables(trial, log_path));
    if (!trace(trial, log, profile) && !sl_interrupted(NULL)) {
        note_failure(trial, "regions or kernels in its timeline", profile);
        trial->program = plain;
        trace(trial, log, profile);
    } else if (SL_ANY(kernel, profile->kernels, kernel->kind == SL_KERNEL_EVENT)) {
        count_on_gpu(trial, log, profile);
    }
    return profile;
}
