// A job on the host back end, without a worker.
#include "support/in_process.h"

#include "backends/host/host.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

sl_case parse_case(sl_pool *pool, const char *members) {
    sl_case c;
    sl_error error;
    const char *json =
        sl_pool_format(pool, "{\"case\": {\"backend\": \"serial\", \"variant\": \"naive\", %s}}", members);
    if (!sl_schema_parse(&sl_case_schema, pool, json, &c, &error))
        fail_msg("%s: %s", json, error.text);
    return c;
}

bool load_job(sl_pool *pool, sl_case c, sl_job *job, sl_error *error) {
    static sl_services services;
    services = sl_services_with(sl_now);
    sl_request *request = sl_pool_array(pool, 1, sizeof *request);
    *request = sl_request_to(SL_RUN_ROUND);
    request->subject = c;
    return services.load_job(&services, pool, request, job, error);
}

static void set_params(sl_pool *pool, sl_case *c, const sl_param *params, const char *setting) {
    for (const sl_param *param = params; param && param->name; param++) {
        sl_word start = sl_word_of("%s=", param->name);
        const char *text = param->preset;
        SL_FOR_STRING (each, sl_split_list(pool, setting))
            text = sl_starts_with(each, start.text) ? each + strlen(start.text) : text;
        sl_value value = sl_text_value(text);
        if (text && param->kind != SL_CHOICE)
            value = sl_value_of_json(sl_pool_json(pool, cJSON_Parse(text)));
        sl_case_set(pool, c, SL_FROM_PARAMS, param->name, value);
    }
}

bool declare_job(sl_job *job, const char *algorithm, const char *variant, const char *size,
                 const char *setting) {
    // A call says that there is one thread, and no back end is here to tell OpenMP so. Its runtime loads with
    // the variant, unless muparser has brought it already.
    setenv("OMP_NUM_THREADS", "1", 1);
    void (*set_threads)(int);
    *(void **)&set_threads = dlsym(RTLD_DEFAULT, "omp_set_num_threads");
    if (set_threads)
        set_threads(1);
    sl_error error;
    const sl_algorithm *loaded = sl_load_algorithm((sl_lookup){.algorithm = algorithm}, &error);
    if (!loaded) {
        fail_msg("%s", error.text);
        return false;
    }
    static sl_pool pool;
    sl_pool_free(&pool);
    sl_case c = sl_empty_case();
    c.algorithm = algorithm;
    c.size = size;
    size_t slash = strcspn(variant, "/");
    sl_case_set_variant(&pool, &c, sl_backend_named(keep_text(sl_trimmed(variant, slash))),
                        variant + slash + 1);
    set_params(&pool, &c, loaded->params, setting);
    if (!load_job(&pool, c, job, &error))
        return false;
    sl_problem_forget();
    sl_problem *problem = sl_problem_for(job->algorithm, &job->subject, &error);
    if (!problem)
        fail_msg("%s %s: %s", algorithm, size, error.text);
    sl_job_attach(job, problem);
    return !job->variant.unsupported || !job->variant.unsupported(&job->call);
}

void prepare_job(sl_job *job) {
    sl_error error;
    if (!sl_problem_prepare(job->problem, NULL, &error))
        fail_msg("%s", error.text);
    sl_job_attach(job, job->problem);
    sl_poison_outputs(&job->call, 1);
}

void run_job(sl_job *job) {
    sl_sample sample;
    job->call.first = true;
    sl_host_begin(job);
    sl_host_sample(job, &sample);
    sl_host_end(job);
    if (sl_failed(&job->call))
        fail_msg("%s %s: %s", job->algorithm->name, job->variant.name, job->failure.text);
}

bool passes_check(const sl_job *job) {
    job->problem->state->error.status = SL_EXIT_OK;
    return job->algorithm->check(job->problem);
}
