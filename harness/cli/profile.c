// speedlab profile
#include "cli/command.h"

static bool run(const sl_arguments *arguments, sl_error *error) {
    if (!arguments->operands.count)
        return sl_bad_input(error, "profile needs a spec or an algorithm; try `speedlab profile sumsq`");
    sl_run_options wanted = sl_run_options_of(arguments);
    wanted.profile = true;
    wanted.commands = sl_given(arguments, "command");
    sl_plans plans = sl_plan_targets(arguments->pool, arguments->operands, &wanted, error);
    return plans.count && sl_execute(plans, &wanted, error);
}

static const sl_option options[] = {
    {"out", "DIR", "where to write; by default reports/NAME-profile", 'o'},
    SL_ONLY_OPTION,
    SL_SET_OPTION,
    {"command", NULL, "the targets are commands in quotes, as for `time`"},
    {"resume", NULL, "continue in that folder, or add a profile to the run that is there"},
    {"require", "SELECTOR[,...]", "fail if any of these is skipped"},
    {"dry-run", NULL, "list the cases, and run nothing"},
    SL_NO_REPORT_OPTION,
    {0},
};

SL_COMMAND(.name = "profile", .order = 75, .operands = "TARGET...",
           .summary = "Say why it is slow: a timeline, counters and a diagnosis",
           .details = "Times the target as `run` does. A pass of its own then traces each case and takes its "
                      "counters.\n"
                      "trace.json opens in Perfetto (ui.perfetto.dev).",
           .examples =
               "  speedlab profile sumsq --only cuda --set sizes=4e6\n"
               "  speedlab profile matadd --only cuda/tuned --set sizes=4000 --set transfer=pinned,streams\n"
               "  speedlab profile my-spec.json\n"
               "  speedlab profile --command './solver 1000' --set threads=4",
           .options = options, .run = run);
