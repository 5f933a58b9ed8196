// Runs plans into their folders, reports on them, and works out the exit status.
#ifndef SL_CLI_EXECUTE_H
#define SL_CLI_EXECUTE_H

#include "cli/targets.h"

#define SL_RUN_OPTIONS                                                                                       \
    {"out", "DIR", "where to write; by default reports/NAME", 'o'}, SL_ONLY_OPTION, SL_SET_OPTION,           \
        {"resume", NULL, "continue the run in that folder: only what is missing or was not ok"},             \
        {"require", "SELECTOR[,...]", "fail if any of these is skipped"},                                    \
        {"check", NULL, "check the answers at awkward sizes, and time nothing"},                             \
        {"dry-run", NULL, "list the cases, and run nothing"}, {                                              \
        "no-report", NULL, "write the record and the CSV files, but no tables or charts"                     \
    }

// An option that a command may add to its arguments: a published table then stands for the tables of times.
#define SL_BRIEFLY "briefly"

sl_exit sl_execute(const cJSON *plans, const sl_arguments *arguments, sl_error *error);

#endif
