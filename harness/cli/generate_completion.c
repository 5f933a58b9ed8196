// The bash completion.
#include "base/backend_kinds.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/generate.h"
#include "spec/keys.h"

#include <stdio.h>
#include <string.h>

// Names come from our own tables, and hold nothing that a shell would read.
static void print_variable(const char *name, const cJSON *words) {
    printf("    local %s='", name);
    SL_EACH (word, words)
        printf("%s%s", word->valuestring, word->next ? " " : "");
    puts("'");
}

static void add_key(cJSON *lists, const char *name) {
    SL_AUTO char *word = sl_format("%s=", name);
    sl_add_once(sl_array_at(lists, "keys"), word);
}

static void print_names(const cJSON *algorithms) {
    SL_AUTO_JSON cJSON *lists = cJSON_CreateObject();
    for (const sl_command *command = sl_commands(); command; command = command->next)
        sl_add_once(sl_array_at(lists, "commands"), command->name);
    for (const sl_backend_kind *kind = sl_backend_kinds; kind->name; kind++)
        sl_add_once(sl_array_at(lists, "backends"), kind->name);
    for (const sl_key *key = sl_keys; key->name; key++)
        add_key(lists, key->name);
    SL_EACH (algorithm, algorithms) {
        sl_add_once(sl_array_at(lists, "algorithms"), sl_text(algorithm, "name"));
        SL_EACH (param, sl_get(algorithm, "params"))
            add_key(lists, sl_text(param, "name"));
        SL_EACH (variant, sl_get(algorithm, "variants")) {
            sl_add_once(sl_array_at(lists, "variants"), sl_text(variant, "name"));
            sl_add_once(sl_get(lists, "variants"), sl_text(variant, "variant"));
        }
    }
    SL_EACH (list, lists)
        print_variable(list->string, list);
}

// What may stand where the usage has this word. Where nothing matches, bash offers files.
static const char *words_for(const char *placeholder) {
    static const char *const lists[][2] = {
        {"SELECTOR", "$backends $variants"}, {"BACKEND", "$backends"},  {"KEY=", "$keys"},
        {"ALGORITHM", "$algorithms"},        {"TARGET", "$algorithms"}, {"schema", "man completion schema"},
    };
    for (size_t i = 0; placeholder && i < SL_LENGTH(lists); i++)
        if (strstr(placeholder, lists[i][0]))
            return lists[i][1];
    return "";
}

static void print_cases(const sl_command *command) {
    SL_AUTO char *options = sl_copy("--help");
    for (const sl_option *option = command->options; option && option->name; option++) {
        sl_append(&options, " --%s", option->name);
        if (option->value)
            printf("    %s:--%s:*) offers=\"%s\" ;;\n", command->name, option->name,
                   words_for(option->value));
        if (option->value && option->letter)
            printf("    %s:-%c:*) offers=\"%s\" ;;\n", command->name, option->letter,
                   words_for(option->value));
    }
    printf("    %s:*:-*) offers='%s' ;;\n", command->name, options);
    printf("    %s:*) offers=\"%s\" ;;\n", command->name, words_for(command->operands));
}

void sl_print_completion(const cJSON *algorithms) {
    puts("# shellcheck shell=bash\n# Written by `speedlab generate completion`.\n_speedlab() {");
    print_names(algorithms);
    puts("    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} offers=\n"
         "    case ${COMP_WORDS[1]}:$before:$word in\n"
         "    *:=:* | *:=) ;;");
    for (const sl_command *command = sl_commands(); command; command = command->next)
        print_cases(command);
    puts("    help:*) offers=$commands ;;\n"
         "    esac\n"
         "    ((COMP_CWORD > 1)) || offers=\"$commands --help --version\"\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$offers\" -- \"$word\")\n"
         "    if [[ $offers == \"$algorithms\" && $before != --algorithm ]]; then\n"
         "        compopt -o filenames 2>/dev/null\n"
         "        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- \"$word\")\n"
         "    elif [[ ${COMPREPLY[0]-} == *= ]]; then\n"
         "        compopt -o nospace 2>/dev/null\n"
         "    fi\n"
         "    return 0\n"
         "}\n"
         "complete -o default -F _speedlab speedlab");
}
