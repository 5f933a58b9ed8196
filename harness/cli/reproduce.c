// speedlab reproduce
#include "cli/command.h"
#include "published/published.h"
#include "record/folder.h"
#include "system/files.h"

#include <stdio.h>
#include <string.h>

// The specs are named SOURCE.json or SOURCE-TABLE.json; those of this source run when none is named.
static const char *const USUAL_SOURCE = "batka";

static sl_strings published_names(sl_pool *pool) {
    sl_strings names = {0};
    SL_FOR_STRING (file, sl_names_in(pool, sl_pool_keep(pool, sl_published_folder())))
        if (sl_ends_with(file, ".json"))
            *SL_ADD(pool, &names) = sl_pool_keep(pool, sl_stem_of(file));
    return names;
}

static const char *path_of(sl_pool *pool, const char *name) {
    return sl_pool_format(pool, "%s/%s.json", (char *)sl_pool_keep(pool, sl_published_folder()), name);
}

static bool add_target(sl_pool *pool, sl_strings *targets, const char *typed, sl_error *error) {
    sl_strings names = published_names(pool), found = {0};
    SL_FOR_STRING (name, names)
        sl_strings_add(pool, &found, sl_same_name(typed, name) ? path_of(pool, name) : NULL);
    SL_FOR_STRING (name, names) {
        const char *dash = strchr(name, '-'), *source = sl_split_at(pool, name, "-").at[0];
        if (sl_same_name(typed, "all") || sl_same_name(typed, source) ||
            (dash && sl_same_name(typed, dash + 1)))
            sl_strings_add_once(pool, &found, path_of(pool, name));
    }
    sl_strings_merge(pool, targets, found.count ? found : SL_STRINGS(typed));
    return found.count || sl_exists(typed) ||
           sl_bad_input(error,
                        "there is no published table \"%s\"; there are %s, and all. Half a name will do "
                        "(4.4), and so will a spec's file",
                        typed, sl_comma_list(pool, names));
}

static void print_names(void) {
    SL_LOCAL_POOL(pool);
    puts("\nTables (either half of a name will do):");
    SL_FOR_STRING (name, published_names(pool)) {
        sl_error error;
        const sl_spec *spec = sl_spec_read(pool, path_of(pool, name), &error);
        printf("  %-18s %s\n", name, spec ? sl_or(sl_spec_text(spec, "title"), "") : error.text);
    }
}

static bool reproduce(const sl_arguments *arguments, sl_error *error) {
    sl_pool *pool = arguments->pool;
    sl_strings targets = {0};
    SL_FOR_STRING (name, arguments->operands.count ? arguments->operands : SL_STRINGS(USUAL_SOURCE))
        if (!add_target(pool, &targets, name, error))
            return false;
    sl_run_options wanted = sl_run_options_of(arguments);
    sl_plans plans = sl_plan_targets(pool, targets, &wanted, error);
    // A spec that has its source's bare name keeps the folder of --out when the source gains others.
    wanted.nested = wanted.out && plans.count && arguments->operands.count == 1 &&
                    sl_same_name(arguments->operands.at[0], plans.at[0]->spec.name);
    const char *subfolder = plans.count == 1 ? sl_folder_name(pool, plans.at[0]->spec.name) : NULL;
    wanted.out =
        sl_or(wanted.out,
              sl_join(pool, wanted.check ? "reports/reproduce-check" : "reports/reproduce", "/", subfolder));
    wanted.brief = true;
    return plans.count && sl_execute(plans, &wanted, error);
}

static const sl_option options[] = {
    {"quick", NULL, "leave out the long cases; --resume without it adds them later"}, SL_RUN_OPTIONS, {0}};

SL_COMMAND(.name = "reproduce", .order = 70, .operands = "[NAME...]",
           .summary = "Run published tables, and set the new figures beside the old",
           .details = "Without a name, it runs the eight tables of Baťka's thesis, into reports/reproduce. "
                      "Each of a table's\n"
                      "findings gets a verdict. A cell that would take minutes is left out, unless --set "
                      "timeout=SECONDS\nis given.",
           .examples = "  speedlab reproduce --quick\n"
                       "  speedlab reproduce 4.4 --set timeout=10000\n"
                       "  speedlab reproduce liu zhao reeves\n"
                       "  speedlab reproduce all --out reports/my-machine",
           .options = options, .more_help = print_names, .run = reproduce);
