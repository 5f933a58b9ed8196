// speedlab machine
#include "base/json.h"
#include "base/memory.h"
#include "cli/command.h"
#include "launch/launch.h"
#include "plan/plan.h"
#include "run/session.h"
#include "system/progress.h"

#include <stdio.h>
#include <string.h>

static bool cut_ending(char *name, const char *ending) {
    bool has_it = sl_ends_with(name, ending);
    if (has_it)
        name[strlen(name) - strlen(ending)] = '\0';
    return has_it;
}

// A number's unit moves from the end of its name to its value.
static char *value_of(const cJSON *fact, char *name) {
    if (cJSON_IsNumber(fact) && cut_ending(name, "_bytes"))
        return sl_copy(sl_show_bytes(fact->valuedouble).text);
    if (cJSON_IsNumber(fact) && cut_ending(name, "_s"))
        return sl_copy(sl_show_seconds(fact->valuedouble).text);
    if (cJSON_IsNumber(fact) && cut_ending(name, "_gbps"))
        return sl_format("%.1f GB/s", fact->valuedouble);
    if (cJSON_IsNumber(fact) && cut_ending(name, "_gflops"))
        return sl_format("%.1f GFLOP/s", fact->valuedouble);
    if (cJSON_IsNumber(fact) && cut_ending(name, "_ghz"))
        return sl_format("%.2f GHz", fact->valuedouble);
    return sl_json_plain(fact);
}

static void print_facts(const cJSON *facts, int indent) {
    int number = 0;
    SL_EACH (fact, facts) {
        SL_AUTO char *name = fact->string ? sl_copy(fact->string) : sl_format("%d", number++);
        SL_AUTO char *value = value_of(fact, name);
        if (sl_ends_with(value, " GB/s"))
            sl_append(&name, " speed");
        for (char *at = name; (at = strchr(at, '_'));)
            *at = ' ';
        if (cJSON_IsObject(fact) || cJSON_IsArray(fact)) {
            printf("%*s%s\n", indent, "", name);
            print_facts(fact, indent + 2);
        } else {
            printf("%*s%-*s %s\n", indent, "", 28 - indent, name, value);
        }
    }
}

#define PART(key, field, ...) SL_MEMBER_AS(key, sl_plan, field, __VA_ARGS__)
static const sl_schema FACTS = SL_STRUCT_SCHEMA(sl_plan, PART("machine", machine, &sl_machine_schema),
                                                PART("speedlab", build, &sl_build_schema),
                                                PART("backends", backends, &sl_probe_schema, SL_KEYED),
                                                PART("ceilings", ceilings, &sl_ceilings_schema, SL_KEYED));

static bool run(const sl_arguments *arguments, sl_error *error) {
    if (arguments->operands.count)
        return sl_bad_input(error, "machine takes no argument");
    sl_pool *pool = arguments->pool;
    sl_plan facts = {.machine = sl_this_machine(pool), .build = sl_this_build()};
    for (const sl_backend_info *backend = sl_backends(); backend; backend = backend->next) {
        *SL_ADD(pool, &facts.backends) = *sl_catalog_probe(backend);
        if (sl_catalog_probe(backend)->available && !sl_given(arguments, "no-ceilings") &&
            !sl_measure_backend(pool, backend, &facts.ceilings, error))
            sl_warning("%s", error->text);
    }
    cJSON *json = sl_schema_write(&FACTS, &facts);
    if (sl_given(arguments, "json"))
        sl_print_json(json);
    else
        print_facts(sl_pool_json(pool, json), 0);
    return true;
}

static const sl_option options[] = {
    {"json", NULL, "print JSON, for scripts"},
    {"no-ceilings", NULL, "leave out the ceilings, which take a few seconds to measure"},
    {0}};

SL_COMMAND(.name = "machine", .order = 30,
           .summary = "Show the CPU, memory, GPUs, library versions, and measured and theoretical ceilings",
           .examples = "  speedlab machine\n  speedlab machine --json > machine.json", .options = options,
           .run = run);
