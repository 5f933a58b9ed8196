// The worker's loop, and the one place where its requests and replies are JSON.
#include "base/memory.h"
#include "modules/loading.h"
#include "system/files.h"
#include "system/host.h"
#include "worker/worker.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int answers = -1;

static void send_line(const char *json) {
    SL_AUTO char *line = sl_format("\n" SL_LINE_MARK "%s\n", json);
    if (!sl_write_all(answers, line, strlen(line)))
        _Exit(SL_EXIT_FAILED); // the driver has gone
}

void sl_send_beat(sl_beat kind) {
    static sl_beat last_kind = SL_CALL_BEAT;
    static double last;
    if (kind != last_kind || sl_now() - last > SL_BEAT_SECONDS) {
        send_line(sl_word_of("{\"beat\":\"%s\"}", sl_beat_names[kind]).text);
        last_kind = kind;
        last = sl_now();
    }
}

// Moves the channel to descriptors of its own, so that a kernel can neither print into it nor read from it.
static FILE *take_over_streams(void) {
    answers = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    FILE *requests = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3), "r");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IOLBF, 0);
    return requests && freopen("/dev/null", "r", stdin) ? requests : NULL;
}

static char *measure(sl_worker_context *self, sl_pool *pool, const sl_request *request, sl_error *error) {
    const sl_backend *backend = &self->backend;
    *error = self->unavailable;
    if (error->status)
        return NULL;
    if (request->op == SL_MEASURE_CEILINGS) {
        sl_ceilings ceilings;
        sl_schema_clear(&sl_ceilings_schema, &ceilings);
        if (backend->ceilings)
            backend->ceilings(request, &ceilings);
        return sl_schema_line(&sl_ceilings_schema, &ceilings);
    }
    sl_round round = sl_measure_round(self, pool, request);
    if (backend->on_device)
        SL_SET_VALUE(pool, &round.values, "context_s", self->open_seconds);
    self->open_seconds = NAN;
    return sl_schema_line(&sl_round_schema, &round);
}

static char *line_of(const sl_schema *schema, const void *reply) {
    return reply ? sl_schema_line(schema, reply) : NULL;
}

static char *inspect(const sl_worker_context *self, sl_pool *pool, sl_lookup lookup, sl_error *error) {
    sl_inspection *found = sl_inspect_module(pool, lookup, error);
    if (found && self->services.interpreter)
        self->services.interpreter->complete(pool, found);
    return line_of(&sl_contents_schema, found);
}

static char *answer(sl_worker_context *self, sl_pool *pool, const sl_request *request, sl_error *error) {
    // A user's constructor or `unsupported` may never return, so the time-out runs for them too.
    if (request->modules.count && request->op != SL_RUN_ROUND)
        send_line("{\"beat\":\"call\"}");
    sl_lookup lookup = sl_lookup_for(request);
    switch (request->op) {
    case SL_LIST_ALGORITHMS: return line_of(&sl_names_schema, &(sl_name_list){sl_algorithm_names(pool)});
    case SL_DESCRIBE: return line_of(&sl_algorithm_schema, sl_describe_algorithm(pool, lookup, error));
    case SL_INSPECT: return inspect(self, pool, lookup, error);
    case SL_PROBE: return line_of(&sl_probe_schema, &self->probe);
    case SL_PLAN_CASE: return line_of(&sl_case_schema, sl_plan_job(self, pool, request, error));
    default: return measure(self, pool, request, error);
    }
}

// Returns false if the request is to quit.
static bool serve_request(sl_worker_context *self, const char *line) {
    SL_LOCAL_POOL(pool);
    sl_request request;
    sl_error error;
    bool understood = sl_schema_parse(&sl_request_schema, pool, line, &request, &error) ||
                      sl_failure(&error, "the worker cannot read its request: %s", error.text);
    if (understood && request.op == SL_QUIT)
        return false;
    SL_AUTO char *reply = understood ? answer(self, pool, &request, &error) : NULL;
    if (!reply)
        reply = sl_schema_line(&sl_refusal_schema, &(sl_refusal){error.text, (int)error.status});
    send_line(reply);
    return true;
}

int sl_serve(const char *backend_name, bool measures, double (*now)(void)) {
    return sl_serve_with(sl_services_with(now), backend_name, measures);
}

int sl_serve_with(sl_services services, const char *backend_name, bool measures) {
    FILE *requests = take_over_streams();
    if (!requests)
        return SL_EXIT_FAILED;
    sl_usable_cores(); // before a back end brings an OpenMP runtime
    sl_worker_context self = {services, .beat = sl_send_beat};
    sl_backend *backend = &self.backend;
    sl_error *unavailable = &self.unavailable;
    if (measures && getenv(SL_PROFILING_VARIABLE)) // without it, a timeline lacks only OpenMP's regions
        sl_library_symbol("trace-openmp", "sl_trace_openmp", RTLD_GLOBAL, &(sl_error){0});
    // Global, because Open MPI's plug-ins look for its symbols there.
    bool loaded = backend_name ? sl_load_backend(backend_name, RTLD_GLOBAL, backend, unavailable)
                               : sl_failure(unavailable, "the worker has no back end");
    SL_LOCAL_POOL(pool);
    self.probe.available =
        loaded && (measures || !backend->probe || backend->probe(pool, &self.probe, unavailable));
    self.probe.reason = self.probe.available ? NULL : unavailable->text;
    double start = sl_now();
    bool opened = measures && loaded && (!backend->open || backend->open(unavailable));
    self.open_seconds = sl_now() - start;
    bool serving = !(opened && backend->follow && backend->follow(&self.services));

    SL_AUTO char *line = NULL;
    for (size_t room = 0; serving && getline(&line, &room, requests) > 0;)
        serving = serve_request(&self, line);
    if (opened && backend->close)
        backend->close();
    sl_problem_forget();
    fclose(requests);
    return SL_EXIT_OK;
}
