// Runs programs, and judges what they printed.
#include "support/support.h"

#include "launch/launch.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// What the programs that have been started print.
static struct {
    pid_t process;
    FILE *out, *err;
} running[16];

const char *speedlab_path(void) {
    return keep_text(sl_own_path("bin/speedlab"));
}

static size_t slot_of(pid_t process) {
    size_t slot = 0;
    while (slot < SL_LENGTH(running) - 1 && running[slot].process != process)
        slot++;
    assert_int_equal(running[slot].process, process);
    return slot;
}

pid_t start_program(const char *const *words) {
    size_t slot = slot_of(0);
    running[slot].out = sl_must(tmpfile());
    running[slot].err = sl_must(tmpfile());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(running[slot].out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(running[slot].err), STDERR_FILENO);
    int cause = posix_spawnp(&running[slot].process, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause)
        fail_msg("cannot start %s: %s", words[0], strerror(cause));
    return running[slot].process;
}

static const char *drain(FILE *file) {
    fseek(file, 0, SEEK_END);
    size_t length = (size_t)ftell(file);
    char *text = sl_allocate(length + 1, 1);
    rewind(file);
    text[fread(text, 1, length, file)] = '\0';
    fclose(file);
    return keep_text(text);
}

outcome finish_program(pid_t process) {
    size_t slot = slot_of(process);
    int status = 0;
    waitpid(process, &status, 0);
    running[slot].process = 0;
    return (outcome){WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
                     drain(running[slot].out), drain(running[slot].err)};
}

void expect_status_at(outcome result, int status, const char *file, int line) {
    if (result.status == status)
        return;
    fprintf(stderr, "exit status %d, not %d\n--- output\n%.6000s\n--- errors\n%.6000s\n", result.status,
            status, result.out, result.err);
    _fail(file, line);
}

void expect_text_at(const char *text, const char *part, bool present, const char *file, int line) {
    if (text && (strstr(text, part) != NULL) == present)
        return;
    fprintf(stderr, "\"%s\" should %sbe in:\n%.6000s\n", part, present ? "" : "not ",
            text ? text : "(nothing)");
    _fail(file, line);
}

void expect_within_at(double found, double wanted, double within, const char *file, int line) {
    if (fabs(found - wanted) <= within)
        return;
    fprintf(stderr, "%g is not %g within %g\n", found, wanted, within);
    _fail(file, line);
}

const sl_probe *probe_of(const char *backend) {
    return sl_catalog_probe(sl_backend_named(backend));
}

void need_backend(const char *backend) {
    const char *reason = probe_of(backend)->reason;
    if (reason && getenv("SPEEDLAB_REQUIRE_GPU") && strstr(backend, "cuda"))
        fail_msg("%s", reason);
    if (reason)
        skip();
}

void need_program(const char *name) {
    if (!keep_text(sl_find_program(name)))
        skip();
}
