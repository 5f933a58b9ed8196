// speedlab report
#include "cli/command.h"

static bool report(const sl_arguments *arguments, sl_error *error) {
    if (!arguments->operands.count)
        return sl_bad_input(error, "report needs the folder of a run; try `speedlab report reports/matmul`");
    sl_run_options wanted = sl_run_options_of(arguments);
    return sl_redraw(arguments->operands, &wanted, error);
}

static const sl_option options[] = {
    {"out", "DIR", "where to write; by default the run's folder, or reports/side-by-side for several", 'o'},
    {"set", "KEY=VALUE",
     "title, caption, baseline, labels.NAME, decimal, font, width and the like; repeatable"},
    {"look", "FILE", "the same keys in JSON, with `tables` and `charts` of your own; a spec will do"},
    {"no-chart-files", NULL, "keep the charts within the page alone, for a small folder to share"},
    {"page-only", NULL, "write no tables or CSV files either, and link to none"},
    {0}};

SL_COMMAND(.name = "report", .order = 50, .operands = "RUN...",
           .summary = "Redraw tables and charts from stored runs",
           .details = "Nothing is measured, so no GPU is needed. Several runs go side by side, and a folder "
                      "of runs\nstands for all that it holds. A file that `import` reads is a run too, and "
                      "--set takes its keys.\nA run that was measured in parts is joined first.",
           .examples = "  speedlab report reports/matmul --set width=8.5cm --set font=Times,9\n"
                       "  speedlab report reports/matmul --set labels.cuda/tuned=Ours --set baseline=cublas\n"
                       "  speedlab report laptop cluster --out reports/both",
           .options = options, .run = report);
