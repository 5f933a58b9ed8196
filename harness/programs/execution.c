// The driver's side of speedlab-launcher.
#include "programs/execution.h"

#include "base/memory.h"
#include "keys/values.h"
#include "system/files.h"
#include "system/interrupt.h"
#include "system/process.h"
#include "system/progress.h"
#include "system/waiting.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HALF = SL_MOST_OUTPUT / 2,
    CHUNK = 1 << 16,
    PIPE_BYTES = 1 << 20,
    QUOTED_BYTES = 500,
    QUOTED_LINES = 6
};
static const char GAP[] = "\n[speedlab left out a part of this output]\n";

typedef struct {
    int descriptor;
    char *bytes;
    size_t used, room;
    bool is_cut;
} stream;

struct sl_launcher {
    sl_pool *pool;
    sl_invocation invocation;
    sl_process process; // its id is 0 while none is running
    int requests, input;
    stream streams[2];
};

static void stop(sl_launcher *self) {
    if (self->process.id > 0) {
        kill(self->process.id, SIGTERM);
        shutdown(self->requests, SHUT_WR);
        while (waitpid(self->process.id, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    self->process.id = 0;
}

static void close_descriptors(sl_launcher *self) {
    int *all[] = {&self->requests, &self->input, &self->streams[0].descriptor, &self->streams[1].descriptor};
    for (size_t i = 0; i < SL_LENGTH(all); i++) {
        close(*all[i]);
        *all[i] = -1;
    }
}

static void release(void *launcher) {
    sl_launcher *self = launcher;
    stop(self);
    close_descriptors(self);
    free(self->streams[0].bytes);
    free(self->streams[1].bytes);
    free(self);
}

sl_launcher *sl_launcher_new(sl_pool *pool, sl_invocation invocation) {
    sl_launcher *self = sl_allocate(1, sizeof *self);
    *self = (sl_launcher){pool, invocation, .requests = -1, .input = -1, .streams = {{-1}, {-1}}};
    return sl_pool_own(pool, self, release);
}

sl_launcher *sl_launcher_with(sl_pool *pool, const sl_launcher *like, sl_strings more_env) {
    sl_invocation invocation = like->invocation;
    invocation.env = sl_strings_union(pool, invocation.env, more_env);
    return sl_launcher_new(pool, invocation);
}

static const char *input_path(sl_launcher *self) {
    const char *text = self->invocation.input;
    if (!text)
        return "/dev/null";
    self->input = memfd_create("input", MFD_CLOEXEC);
    sl_write_all(self->input, text, strlen(text)); // a failure shows when the file is opened
    return sl_pool_format(self->pool, "/proc/%d/fd/%d", getpid(), self->input);
}

// Pipes, because a script that writes to /dev/stderr would empty a file.
static bool start(sl_launcher *self, sl_error *error) {
    close_descriptors(self);
    int in[2] = {-1, -1}, out[2] = {-1, -1}, err[2] = {-1, -1};
    bool made = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, in) == 0 && pipe2(out, O_CLOEXEC) == 0 &&
                pipe2(err, O_CLOEXEC) == 0;
    self->requests = in[0];
    self->streams[0].descriptor = out[0];
    self->streams[1].descriptor = err[0];
    fcntl(out[0], F_SETPIPE_SZ, PIPE_BYTES); // a smaller one only makes the program wait more
    fcntl(out[0], F_SETFL, O_NONBLOCK);
    fcntl(err[0], F_SETFL, O_NONBLOCK);
    sl_strings words = {0};
    SL_APPEND(self->pool, &words, sl_pool_keep(self->pool, sl_own_path("libexec/speedlab-launcher")),
              sl_word_of("%d", getpid()).text, input_path(self));
    sl_strings_append(self->pool, &words, self->invocation.env);
    SL_APPEND(self->pool, &words, sl_pool_format(self->pool, "PWD=%s", self->invocation.folder), "--");
    sl_strings_append(self->pool, &words, self->invocation.words);
    sl_program program = {words, self->invocation.folder, (int[]){in[1], out[1], err[1]}, .own_group = true};
    bool started = made ? sl_process_start(program, &self->process, error)
                        : sl_failure(error, "cannot make a pipe: %s", strerror(errno));
    close(in[1]);
    close(out[1]);
    close(err[1]);
    return started;
}

pid_t sl_launcher_process(sl_launcher *self) {
    return self->process.id || start(self, &(sl_error){0}) ? self->process.id : -1;
}

// Returns whether anything came.
static bool read_some(stream *from) {
    if (from->used >= SL_MOST_OUTPUT + HALF) {
        memmove(from->bytes + HALF, from->bytes + from->used - HALF, HALF);
        memcpy(from->bytes + HALF, GAP, sizeof GAP - 1);
        from->used = SL_MOST_OUTPUT;
        from->is_cut = true;
    }
    if (from->room - from->used <= CHUNK) {
        from->room = (size_t)sl_min(2 * (int64_t)from->room, SL_MOST_OUTPUT + HALF) + CHUNK + 1;
        from->bytes = sl_resize(from->bytes, from->room, 1);
    }
    ssize_t got = read(from->descriptor, from->bytes + from->used, CHUNK);
    from->used += (size_t)sl_max(got, 0);
    return got > 0;
}

static const char *finish_text(stream *from) {
    // Unless a stray process could not be killed, the pipe has all that there will be.
    for (int chunks = 0; read_some(from) && chunks < PIPE_BYTES / CHUNK; chunks++)
        continue;
    for (char *at = from->bytes; (at = memchr(at, 0, from->used - (size_t)(at - from->bytes)));)
        *at = ' ';
    from->bytes[from->used] = '\0';
    return from->bytes;
}

// Returns whether the run has ended by itself.
static bool wait_for_end(sl_launcher *self) {
    for (double left, deadline = sl_seconds_awake() + self->invocation.timeout;
         (left = deadline - sl_seconds_awake()) > 0 && !sl_interrupted(NULL);) {
        struct pollfd sources[] = {{self->streams[0].descriptor, POLLIN},
                                   {self->streams[1].descriptor, POLLIN},
                                   {self->requests, POLLIN}};
        if (poll(sources, SL_LENGTH(sources), (int)ceil(1e3 * fmin(left, SL_WAKE_SECONDS))) == 0)
            sl_progress_tick();
        for (int i = 0; i < 2; i++)
            if (sources[i].revents)
                read_some(&self->streams[i]);
        if (sources[2].revents)
            return true;
    }
    return false;
}

static const char *fault_of(const sl_launcher *self, sl_launch launch) {
    sl_strings words = self->invocation.words;
    const char *program = words.count ? words.at[0] : "an empty command";
    if (launch.cause == ENOENT && !strchr(program, '/') &&
        sl_exists(sl_path_in(self->pool, self->invocation.folder, program)))
        return sl_pool_format(self->pool, "could not start: %s is not on PATH; write ./%s", program, program);
    if (launch.cause)
        return sl_pool_format(self->pool, "could not start in %s: %s: %s", self->invocation.folder, program,
                              strerror(launch.cause));
    if (WIFSIGNALED(launch.status))
        return sl_pool_format(self->pool, "was ended by signal %d (%s)", WTERMSIG(launch.status),
                              strsignal(WTERMSIG(launch.status)));
    return launch.status ? sl_pool_format(self->pool, "exited with status %d", WEXITSTATUS(launch.status))
                         : NULL;
}

sl_execution sl_launcher_run(sl_launcher *self) {
    sl_execution run = {.status = SL_FAILED, .output = "", .errors = ""};
    sl_error error;
    if (!self->process.id && !start(self, &error)) {
        run.fault = sl_pool_format(self->pool, "could not start: %s", error.text);
        return run;
    }
    for (int i = 0; i < 2; i++)
        self->streams[i].used = self->streams[i].is_cut = 0;
    bool ended = send(self->requests, "", 1, MSG_NOSIGNAL) != 1 || wait_for_end(self);
    if (ended && recv(self->requests, &run.launch, sizeof run.launch, MSG_WAITALL) == sizeof run.launch) {
        run.fault = fault_of(self, run.launch);
        run.status = run.fault ? SL_FAILED : SL_OK;
    } else {
        stop(self);
        run.status = ended ? SL_FAILED : SL_TIMED_OUT;
        run.fault = ended ? "was killed, together with the process that timed it"
                          : sl_pool_format(self->pool, "ran over the time-out of %g s (\"timeout\" sets it)",
                                           self->invocation.timeout);
    }
    run.output = finish_text(&self->streams[0]);
    run.errors = finish_text(&self->streams[1]);
    run.is_cut = self->streams[0].is_cut;
    return run;
}

const char *sl_printable(sl_pool *pool, const char *text, size_t length) {
    char *copy = sl_pool_keep(pool, sl_trimmed(text, length));
    for (char *at = copy; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = ' ';
    for (const char *bad = copy; (bad = sl_find_bad_encoding(bad));)
        copy[bad - copy] = '?';
    return copy;
}

// Its last few lines as one, without the rules that mpirun draws.
static const char *end_of(sl_pool *pool, const char *text) {
    size_t length = strlen(text), skipped = length > QUOTED_BYTES ? length - QUOTED_BYTES : 0;
    sl_strings lines = {0};
    SL_FOR_STRING (line, sl_split_at(pool, text + skipped, "\r\n"))
        if (line[strspn(line, "-")])
            sl_strings_add(pool, &lines, sl_printable(pool, line, strlen(line)));
    size_t first = (size_t)sl_max((int64_t)lines.count - QUOTED_LINES, skipped && lines.count > 1);
    return lines.count
               ? sl_strings_join(pool, (sl_strings){lines.at + first, lines.count - first}, " | ", " | ")
               : "";
}

const char *sl_quote_output(sl_pool *pool, const sl_execution *execution) {
    const char *output = end_of(pool, execution->output), *errors = end_of(pool, execution->errors);
    return sl_pool_format(pool, "%s%s%s%s", *output ? "; its output ends: " : "", output,
                          *errors ? "; its standard error ends: " : "", errors);
}
