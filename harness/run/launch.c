// The command lines that start workers.
#include "run/launch.h"

#include "base/backend_kinds.h"
#include "base/files.h"
#include "base/host.h"
#include "base/memory.h"
#include "base/text.h"

#include <unistd.h>

static void add_words(cJSON *command, const char *const *words) {
    for (; *words; words++)
        cJSON_AddItemToArray(command, cJSON_CreateString(*words));
}

#define ADD(command, ...) add_words(command, (const char *const[]){__VA_ARGS__, NULL})

static cJSON *add_worker(cJSON *command, long parent, const char *role, const char *argument) {
    SL_AUTO char *program = sl_own_path("libexec/speedlab-worker");
    ADD(command, program, sl_word_of("%ld", parent).text, role, argument);
    return command;
}

cJSON *sl_command_to_describe(void) {
    return add_worker(cJSON_CreateArray(), getpid(), "describe", NULL);
}

cJSON *sl_command_to_plan(const char *backend) {
    return add_worker(cJSON_CreateArray(), getpid(), "plan", backend);
}

cJSON *sl_command_to_measure(const cJSON *plan, const cJSON *point) {
    (void)plan;
    const char *backend = sl_text(point, "backend");
    if (!sl_backend_kind_named(backend)->uses_mpirun)
        return add_worker(cJSON_CreateArray(), getpid(), "measure", backend);
    int ranks = (int)sl_number_or(point, "ranks", 1);
    cJSON *command = add_worker(cJSON_CreateArray(), getpid(), "exec", "mpirun");
    // Left to itself, Open MPI binds each of a few ranks to one core, which their threads would then share.
    ADD(command, "-n", sl_word_of("%d", ranks).text, "--allow-run-as-root", "--oversubscribe", "--bind-to",
        "none");
    if (ranks > sl_usable_cores())
        ADD(command, "--mca", "mpi_yield_when_idle", "1");
    return add_worker(command, 0, "measure", backend);
}
