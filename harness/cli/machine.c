// speedlab machine
#include "run/machine.h"
#include "base/backend_kinds.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/command.h"
#include "run/catalog.h"

#include <stdio.h>
#include <string.h>

static void print_facts(const cJSON *facts, int indent) {
    int number = 0;
    SL_EACH (fact, facts) {
        SL_AUTO char *name = fact->string ? sl_copy(fact->string) : sl_format("%d", number++);
        bool in_bytes = sl_ends_with(name, "_bytes") && cJSON_IsNumber(fact);
        if (in_bytes)
            name[strlen(name) - strlen("_bytes")] = '\0';
        for (char *at = name; (at = strchr(at, '_'));)
            *at = ' ';
        SL_AUTO char *value = in_bytes ? sl_copy(sl_show_bytes(fact->valuedouble).text) : sl_json_plain(fact);
        if (cJSON_IsObject(fact) || cJSON_IsArray(fact)) {
            printf("%*s%s\n", indent, "", name);
            print_facts(fact, indent + 2);
        } else {
            printf("%*s%-*s %s\n", indent, "", 22 - indent, name, value);
        }
    }
}

static sl_exit run(const sl_arguments *arguments, sl_error *error) {
    if (sl_first(arguments->operands)) {
        sl_bad_input(error, "machine takes no argument");
        return error->status;
    }
    SL_AUTO_JSON cJSON *facts = cJSON_CreateObject();
    sl_set(facts, "machine", sl_machine_facts());
    sl_set(facts, "speedlab", sl_build_facts());
    for (const sl_backend_kind *kind = sl_backend_kinds; kind->name; kind++)
        sl_set_copy(sl_object_at(facts, "backends"), kind->name, sl_catalog_backend(kind->name));
    if (sl_given(arguments, "json"))
        sl_print_json(facts);
    else
        print_facts(facts, 0);
    return SL_EXIT_OK;
}

static const sl_option options[] = {{"json", NULL, "print JSON, for scripts"}, {0}};

SL_COMMAND(.name = "machine", .order = 30, .summary = "Show the CPU, memory, GPUs and library versions",
           .examples = "  speedlab machine\n  speedlab machine --json > machine.json", .options = options,
           .run = run);
