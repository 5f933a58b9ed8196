// The list of commands, their options, and their help.
#include "cli/command.h"

#include "base/json.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

static sl_command *commands;

void sl_register_command(sl_command *command) {
    sl_command **place = &commands;
    while (*place && (*place)->order < command->order)
        place = &(*place)->next;
    if (command->describes)
        command->options = sl_description_options(command->describes, command->options);
    command->next = *place;
    *place = command;
}

const sl_command *sl_commands(void) {
    return commands;
}

static const sl_option *find_option(const sl_command *command, const char *word, sl_error *error) {
    static const sl_option help = {"help", .letter = 'h'};
    SL_AUTO char *name = sl_trimmed(word + strspn(word, "-"), strcspn(word + strspn(word, "-"), "="));
    if (sl_same(word, "--help") || sl_same(word, "-h"))
        return &help;
    SL_LOCAL_POOL(pool);
    sl_strings names = {0};
    for (const sl_option *option = command->options; option && option->name; option++) {
        if (word[1] == '-' ? sl_same(name, option->name) || sl_same(name, option->alias)
                           : word[1] == option->letter && !word[2])
            return option;
        sl_strings_add(pool, &names, option->name);
    }
    const sl_key *key = sl_strings_have(names, "set") ? sl_key_named(name) : NULL;
    if (key)
        sl_bad_input(error, "%s has no option %s; write --set %s=VALUE", command->name, word, key->name);
    else if (sl_closest(names, name))
        sl_bad_input(error, "%s has no option %s; did you mean --%s?", command->name, word,
                     sl_closest(names, name));
    else
        sl_bad_input(error,
                     "%s has no option %s; see `speedlab %s --help`. A file with such a name goes after --",
                     command->name, word, command->name);
    return NULL;
}

bool sl_parse_arguments(const sl_command *command, char **words, sl_arguments *arguments, sl_error *error) {
    for (bool options_ended = false; *words; words++) {
        const char *word = *words;
        if (options_ended || word[0] != '-' || !word[1]) {
            sl_strings_add(arguments->pool, &arguments->operands, word);
            continue;
        }
        options_ended = sl_same(word, "--");
        if (options_ended)
            continue;
        const sl_option *option = find_option(command, word, error);
        if (!option)
            return false;
        const char *joined = strchr(word, '='), *value = joined ? joined + 1 : "";
        if (!joined && option->value)
            value = *++words;
        if (joined && !option->value)
            return sl_bad_input(error, "--%s takes no value", option->name);
        if (option->value && (!value || (!*value && !option->may_be_empty)))
            return sl_bad_input(error, "--%s needs a value: --%s %s", option->name, option->name,
                                option->value);
        *SL_ADD(arguments->pool, &arguments->options) = (sl_given_option){option->name, value};
    }
    return true;
}

sl_strings sl_option_values(const sl_arguments *arguments, const char *option) {
    sl_strings values = {0};
    SL_FOR_EACH (given, arguments->options)
        if (sl_same(given->name, option))
            sl_strings_add(arguments->pool, &values, given->value);
    return values;
}

const char *sl_option_value(const sl_arguments *arguments, const char *option) {
    sl_strings values = sl_option_values(arguments, option);
    return values.count ? values.at[values.count - 1] : NULL;
}

bool sl_given(const sl_arguments *arguments, const char *option) {
    return sl_option_value(arguments, option) != NULL;
}

static sl_strings selectors(const sl_arguments *arguments, const char *option) {
    sl_strings all = {0};
    SL_FOR_STRING (value, sl_option_values(arguments, option))
        sl_strings_merge(arguments->pool, &all, sl_split_list(arguments->pool, value));
    return all;
}

sl_run_options sl_run_options_of(const sl_arguments *arguments) {
    return (sl_run_options){.only = selectors(arguments, "only"),
                            .require = selectors(arguments, "require"),
                            .set = sl_option_values(arguments, "set"),
                            .out = sl_option_value(arguments, "out"),
                            .look = sl_option_value(arguments, "look"),
                            .part = sl_option_value(arguments, "part"),
                            .check = sl_given(arguments, "check"),
                            .quick = sl_given(arguments, "quick"),
                            .resume = sl_given(arguments, "resume"),
                            .dry_run = sl_given(arguments, "dry-run"),
                            .no_report = sl_given(arguments, "no-report"),
                            .no_chart_files = sl_given(arguments, "no-chart-files"),
                            .page_only = sl_given(arguments, "page-only")};
}

static void print_overview(void) {
    puts("speedlab times an algorithm on each back end of this machine, checks every answer, and draws the\n"
         "tables and charts.\n\nUsage: speedlab COMMAND [OPTION...]\n\nCommands:");
    for (const sl_command *command = commands; command; command = command->next)
        printf("  %-10s %s\n", command->name, command->summary);
    puts("\nExamples:\n"
         "  speedlab run matmul --set sizes=100,500\n"
         "  speedlab list matmul\n"
         "  speedlab run --help\n\n"
         "Exit status: 0 all is well; 1 a case was wrong, failed or timed out, or nothing could run;\n"
         "2 the command line, a spec or an input file is at fault; 130 interrupted.");
}

void sl_print_help(const sl_command *command) {
    if (!command) {
        print_overview();
        return;
    }
    printf("Usage: speedlab %s%s%s%s\n\n%s.\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "", command->options ? " [OPTION...]" : "",
           command->summary);
    if (command->details)
        printf("%s\n", command->details);
    if (command->options)
        puts("\nOptions:");
    for (const sl_option *option = command->options; option && option->name; option++) {
        sl_word letter = option->letter ? sl_word_of("-%c, ", option->letter) : (sl_word){""};
        printf("  %-24s %s\n",
               sl_word_of("%s--%s %s", letter.text, option->name, option->value ? option->value : "").text,
               option->help);
    }
    if (command->more_help)
        command->more_help();
    printf("\nExamples:\n%s\n", command->examples);
}

void sl_print_json(cJSON *value) {
    SL_AUTO char *text = sl_json_document(value);
    fputs(text, stdout);
    cJSON_Delete(value);
}
