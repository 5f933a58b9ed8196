// See launcher.h. It links only the C library, since a child's peak memory starts from its parent's.
#include "launcher/launcher.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A launcher such as mpirun needs a moment to end its ranks, and its helpers may end just after it.
enum { SECONDS_TO_END = 2, MILLISECONDS_FOR_STRAYS = 200 };

static volatile sig_atomic_t child, is_ending;

static void end_child(int number) {
    is_ending = 1;
    if (child > 0 && kill(-child, number == SIGALRM ? SIGKILL : SIGTERM) != 0)
        kill(child, SIGKILL);
    alarm(SECONDS_TO_END);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds_in(struct timeval time) {
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

static int kill_children(void) {
    int killed = 0;
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id > 0 && waitpid(id, NULL, WNOHANG) == 0) // only a living child gives 0
            killed += kill(id, SIGKILL) == 0;
    }
    if (processes)
        closedir(processes);
    return killed;
}

// Whatever the program has left behind is a child of this process by now, or becomes one as its parent dies.
static int end_strays(void) {
    int strays = 0;
    double patience = is_ending ? 0 : now() + 1e-3 * MILLISECONDS_FOR_STRAYS, most = now() + SECONDS_TO_END;
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0 && now() < most;) {
        int killed = now() > patience ? kill_children() : 0;
        strays = strays ? strays : killed;
        if (!ended)
            usleep(1000);
    }
    return strays;
}

// A main thread's counts. The kernel's Documentation/scheduler/sched-stats.rst has the format. They stay text
// until the run is over, since the C library's pages that a child touches count towards its peak memory.
typedef struct {
    char text[80];
} waits;

static const char OWN_WAITS[] = "/proc/self/schedstat";

static waits read_waits(const char *path) {
    waits found = {""};
    int file = open(path, O_RDONLY);
    if (read(file, found.text, sizeof found.text - 1) < 0)
        found.text[0] = '\0';
    close(file);
    return found;
}

static void add_waits(sl_launch *launch, waits counts, double sign) {
    char *at = counts.text + strcspn(counts.text, " ");
    launch->waited_seconds += sign * 1e-9 * strtod(at, &at);
    launch->turns += sign * strtod(at, &at);
}

// What the child tells its parent. It starts the clock itself, so that the fork is not timed.
typedef struct {
    double start;
    waits before;
    int cause;
} start;

static sl_launch run_once(const char *input, char **words, volatile start *shared) {
    sl_launch launch = {0};
    shared->cause = 0;
    pid_t id = fork();
    if (id == 0) {
        setsid(); // so that it has no terminal to wait for
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(STDIN_FILENO);
        if (open(input, O_RDONLY) == STDIN_FILENO) {
            shared->before = read_waits(OWN_WAITS);
            shared->start = now();
            execvp(words[0], words);
        }
        shared->cause = errno;
        _exit(127);
    }
    if (id < 0)
        return (sl_launch){errno};
    child = id;
    if (is_ending)
        end_child(SIGTERM);
    // The clock stops only when this process has a core again.
    waits own = read_waits(OWN_WAITS);
    while (waitid(P_PID, (id_t)id, &(siginfo_t){0}, WEXITED | WNOWAIT) < 0 && errno == EINTR)
        continue;
    launch.seconds = now() - shared->start;
    add_waits(&launch, read_waits(OWN_WAITS), 1);
    add_waits(&launch, own, -1);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/schedstat", id);
    add_waits(&launch, read_waits(path), 1);
    add_waits(&launch, shared->before, -1);
    struct rusage usage;
    wait4(id, &launch.status, 0, &usage);
    child = 0;
    launch.cause = shared->cause;
    launch.user_seconds = seconds_in(usage.ru_utime);
    launch.system_seconds = seconds_in(usage.ru_stime);
    launch.max_rss_bytes = 1024.0 * (double)usage.ru_maxrss;
    launch.start = shared->start;
    launch.usage = usage;
    launch.strays = end_strays();
    return launch;
}

int main(int count, char **words) {
    char **command = words + 3;
    for (; count > 3 && *command && strcmp(*command, "--") != 0; command++)
        putenv(*command);
    if (count <= 3 || !*command++) {
        fputs("speedlab starts this program itself; try `speedlab time --help`\n", stderr);
        return 2;
    }
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = end_child}, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = end_child}, NULL);
    signal(SIGXFSZ, SIG_DFL); // the driver ignores it
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); // a crash is an ordinary result here
    start *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED || getppid() != strtol(words[1], NULL, 10))
        return 1;
    for (char request; !is_ending && read(STDIN_FILENO, &request, 1) == 1;) {
        sl_launch launch = *command ? run_once(words[2], command, shared) : (sl_launch){ENOENT};
        if (write(STDIN_FILENO, &launch, sizeof launch) != sizeof launch)
            return 1;
    }
    return 0;
}
